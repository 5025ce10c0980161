#include "trace/calls/nccl_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_file.hpp"
#include "trace/kineto/json_splitter.hpp"

namespace gpucast::trace {
namespace {

/// NCCL's own lines end within 1 KiB. What comes before one on its line is another program's.
constexpr std::size_t kLongestLogLine = 1U << 12;

/// For each rank and communicator. CUDA lets a host run about 1,000 launches ahead of its GPU.
constexpr std::size_t kLatestCallsKept = 1024;

template <class Visit>
void for_each_log_line(InputFile& file, const Visit& visit) {
  std::string text;
  while (file.append_to(text)) {
    std::ranges::replace(text, '\r', '\n');
    std::string_view rest = text;
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1))
      visit(rest.substr(0, end));
    text.erase(0, text.size() - std::min(rest.size(), kLongestLogLine));
  }
  visit(text);
}

/// Either may have another program's last word before it.
bool is_same_host(std::string_view first, std::string_view second) {
  return first.ends_with(second) || second.ends_with(first);
}

}  // namespace

void NcclLogReader::Member::end_exchange() {
  const auto& [sends, receives] = exchange;
  // With two ranks, only a send to itself tells an all-to-all from a pipeline's messages.
  if (std::min(std::ssize(sends), std::ssize(receives)) >= std::max(2, group.size - 1)) {
    LoggedCall whole{.group = group, .kind = CollectiveKind::AllToAll, .dtype = sends.begin()->second.dtype};
    for (const auto& [peer, send] : sends) whole.size += send.size;
    whole.size = Bytes(std::round(whole.size.value * group.size / static_cast<double>(sends.size())));
    ++counts[whole];
  } else {
    for (auto [peer, send] : sends) {
      if (peer == rank) continue;
      send.group = {2};
      if (group.nodes && rank) {
        const int on_a_node = (group.size + *group.nodes - 1) / *group.nodes;
        send.group.nodes = peer / on_a_node == *rank / on_a_node ? 1 : 2;
      }
      ++counts[send];
    }
  }
  exchange = {};
}

void NcclLogReader::Member::keep(const CollLine& logged, std::size_t line) {
  Direction direction = Direction::None;
  if (logged.kind == CollectiveKind::SendRecv)
    direction = logged.receives ? Direction::Receive : Direction::Send;
  // `opCount` is no sequence number, so the lines are counted.
  const std::int64_t sequence = ++made[{direction, direction == Direction::None ? 0 : logged.root}];
  latest.push_back({line, sequence, logged.counted * (has_shares(logged.kind) ? logged.ranks : 1),
                    logged.kind, logged.dtype, logged.root, direction});
  if (latest.size() > kLatestCallsKept) latest.pop_front();
  is_being_made = false;
}

void NcclLogReader::read(const std::filesystem::path& path, const Warn& warn) {
  InputFile file(path);
  bool from_nccl = false;
  std::size_t damaged = 0;
  for_each_log_line(file, [&](std::string_view text) {
    // Older versions print this without the prefix.
    if (const std::string_view version = NcclLine{.text = text}.word_after("NCCL version"); !version.empty())
      log_.nccl_version = version.substr(0, version.find('+'));
    const std::optional<NcclLine> line = parse_nccl_line(text);
    from_nccl = from_nccl || line;
    if (line && !read_line(*line)) ++damaged;
  });
  if (std::error_code unknown; !from_nccl && std::filesystem::file_size(path, unknown) == 0)
    throw NotATrace({path.string()}, "is empty", "Check that what should have written it ran");
  if (!from_nccl) {
    throw NotATrace({path.string()}, "is no trace, log of NCCL or flight-recorder dump",
                    "For a log, run the job with NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV,COLL,TUNING");
  }
  if (file.cut_short()) warn(path.string() + ": its gzip data is cut short, so the last calls are missing");
  if (damaged > 0)
    warn(fmt::format("{}: left out {} of calls that could not be read", path.string(),
                     count_of(damaged, "line")));
}

bool NcclLogReader::read_line(const NcclLine& line) {
  constexpr std::string_view kSetTo = " set by environment to ";
  const std::string_view text = line.text;
  if (contains(text, ": opCount ")) {
    const std::optional<CollLine> logged = parse_coll_line(line);
    if (logged) add_call(line, *logged);
    return logged.has_value();
  }
  if (contains(text, " Bytes -> ")) {
    if (const std::optional<TuningLine> tuning = parse_tuning_line(line)) add_pick(line, *tuning);
  } else if (text.ends_with("Init START") || text.ends_with("Init COMPLETE") ||
             contains(text, " localRanks ")) {
    describe_member(line);
  } else if (traces_remote_error(line)) {
    mark_lost_peer(line, true);
  } else if (const std::size_t at = text.find(kSetTo);
             text.starts_with("NCCL_") && at != std::string_view::npos) {
    // A number is followed by a full stop.
    log_.variables[std::string(text.substr(0, at))] =
        text.substr(at + kSetTo.size(), text.size() - at - kSetTo.size() - (text.ends_with('.') ? 1 : 0));
  }
  return true;
}

NcclLogReader::Member& NcclLogReader::member_of(const NcclLine& line, std::string_view address,
                                                bool starts_anew) {
  auto& known = processes_[std::string(line.process)].members;
  for (auto [entry, end] = known.equal_range(address); entry != end; ++entry) {
    Member& member = *entry->second;
    if (!is_same_host(member.host, line.host)) continue;
    // A new communicator may get the address of one that was destroyed.
    if (starts_anew && !member.latest.empty()) {
      known.erase(entry);
      break;
    }
    if (line.host.size() < member.host.size()) member.host = line.host;
    return member;
  }
  Member& member =
      members_.emplace_back(Member{std::string(line.host), std::string(line.process), line.device});
  known.emplace(address, &member);
  return member;
}

void NcclLogReader::mark_lost_peer(const NcclLine& line, bool lost) {
  for (const auto& [address, member] : processes_[std::string(line.process)].members) {
    if (is_same_host(member->host, line.host)) member->lost_a_peer = lost;
  }
}

void NcclLogReader::describe_member(const NcclLine& line) {
  const auto size = std::max(line.number_after("nranks", kMaxGpus), line.number_after("nRanks", kMaxGpus));
  if (size < 1) return;
  Member& member = member_of(line, line.word_after("comm"), true);
  member.group.size = static_cast<int>(*size);
  if (const auto rank = line.number_after("rank", *size - 1)) member.rank = static_cast<int>(*rank);
  if (const auto nodes = line.number_after("nNodes", *size); nodes > 0)
    member.group.nodes = static_cast<int>(*nodes);
  if (const auto device = line.number_after("cudaDev", kMaxGpus)) member.device = static_cast<int>(*device);
  if (contains(line.text, " localRanks ")) return;
  member.is_being_made = line.text.ends_with("Init START");
  // A process that has made a new communicator has recovered.
  if (!member.is_being_made) mark_lost_peer(line, false);
  member.identity = line.word_after("commId");
  if (const std::string_view parent = line.word_after("parent"); !parent.empty()) {
    const std::string lineage = member_of(line, parent, false).identity;
    const std::string split =
        fmt::format("{}{}{}", member.identity, line.word_after("splitCount"), line.word_after("childCount"));
    member.identity = lineage.empty() || split.empty()
                          ? ""
                          : fmt::format("{}/{}:{}", lineage, split, line.word_after("color"));
  }
}

void NcclLogReader::add_call(const NcclLine& line, const CollLine& logged) {
  if (logged.ranks < 2) return;
  Member* member = &member_of(line, logged.communicator, false);
  if (member->group.size != logged.ranks) {
    member = &member_of(line, logged.communicator, true);
    member->group = {logged.ranks};
    member->rank.reset();
    member->identity.clear();
  }
  member->keep(logged, ++lines_);
  if (logged.counted == Bytes()) return;
  const LoggedCall call{member->group, logged.kind,
                        logged.counted * (has_shares(logged.kind) ? logged.ranks : 1), logged.dtype,
                        logged.reduction};
  Exchange& exchange = member->exchange;
  if (logged.kind == CollectiveKind::SendRecv) {
    if (logged.receives ? exchange.receives.contains(logged.root) : exchange.sends.contains(logged.root))
      member->end_exchange();
    if (logged.receives) {
      exchange.receives.insert(logged.root);
    } else {
      exchange.sends[logged.root] = call;
    }
    return;
  }
  member->end_exchange();
  ++member->counts[call];
  Process& process = processes_.find(line.process)->second;
  process.last = process.recent[{logged.kind, logged.counted}] = call;
}

void NcclLogReader::add_pick(const NcclLine& line, const TuningLine& tuning) {
  const Process& process = processes_[std::string(line.process)];
  if (!tuning.is_share && process.last) {
    if (process.last->size == tuning.size) picks_[*process.last] = tuning;
  } else if (tuning.kind && process.last) {
    const auto call = process.recent.find({*tuning.kind, tuning.size});
    if (call != process.recent.end()) picks_[call->second] = tuning;
  } else if (tuning.kind) {
    auto& [pick, count] =
        lone_picks_[{std::string(line.process), *tuning.kind, tuning.size, tuning.is_share}];
    pick = tuning;
    ++count;
  }
}

/// Without COLL, the picks are the calls, if it is plain which communicator made them.
void NcclLogReader::count_picks_as_calls() {
  for (const auto& [key, counted] : lone_picks_) {
    const auto& [tuning, count] = counted;
    Member* first = nullptr;
    for (const auto& [address, member] : processes_.at(std::get<0>(key)).members) {
      if (member->rank != 0 || member->group.size < 2) continue;
      if (first != nullptr && first->group != member->group) {
        throw InputError("NCCL's lines of TUNING do not say which of the job's communicators made a call",
                         "Add COLL to NCCL_DEBUG_SUBSYS");
      }
      first = member;
    }
    if (first == nullptr) continue;
    const int shares = tuning.is_share && has_shares(*tuning.kind) ? first->group.size : 1;
    first->counts[{first->group, *tuning.kind, tuning.size * shares, DataType::Fp32, Reduction::Sum,
                   tuning.method, tuning.library}] += count;
    log_.assumptions = {"the calls are sums in fp32; NCCL_DEBUG_SUBSYS=COLL would say"};
  }
}

std::vector<RankCalls> NcclLogReader::calls_by_rank() {
  std::map<std::tuple<std::string, std::string, int>, std::vector<const Member*>> gpus;
  std::set<std::string> hosts;
  int largest = 0;
  for (const Member& member : members_) {
    if (member.group.size == 0) continue;
    gpus[{member.host, member.process, member.device}].push_back(&member);
    hosts.insert(member.host);
    largest = std::max(largest, member.group.size);
  }
  if (std::ssize(gpus) > largest) {
    log_.assumptions.push_back(
        fmt::format("the logs are of one job, though they have {} GPUs and no communicator of over {}",
                    gpus.size(), largest));
  }
  std::vector<RankCalls> ranks;
  for (const auto& [gpu, members] : gpus) {
    const Member* world =
        std::ranges::max(members, {}, [](const Member* member) { return member->group.size; });
    RankCalls rank{world->rank.value_or(static_cast<int>(ranks.size()))};
    for (const Member* member : members) {
      for (const auto& [logged, count] : member->counts) {
        LoggedCall call = logged;
        if (const auto pick = picks_.find(call); pick != picks_.end()) {
          call.method = pick->second.method;
          call.library = pick->second.library;
        }
        if (!call.group.nodes && call.group.size == std::ssize(gpus))
          call.group.nodes = static_cast<int>(hosts.size());
        rank.counts[call] += count;
      }
    }
    if (!rank.counts.empty()) ranks.push_back(std::move(rank));
  }
  std::ranges::stable_sort(ranks, {}, &RankCalls::rank);
  return ranks;
}

CallLog NcclLogReader::finish() && {
  for (Member& member : members_) member.end_exchange();
  if (std::ranges::all_of(members_, [](const Member& member) { return member.counts.empty(); }))
    count_picks_as_calls();
  log_.ranks = calls_by_rank();
  return std::move(log_);
}

}  // namespace gpucast::trace
