#include <fmt/format.h>

#include <algorithm>

#include "core/input_file.hpp"
#include "trace/calls/ras_report.hpp"

namespace gpucast::trace {
namespace {

/// The kinds of collective in which members are ahead of the slowest.
class RasLeads {
 public:
  explicit RasLeads(const RasCommunicator& communicator) {
    for (const auto& [place, member] : communicator.members) {
      if (member.is_missing) continue;
      for (const auto& [kind, count] : member.counts)
        least_[kind] = std::min(least_.try_emplace(kind, count).first->second, count);
    }
    for (const auto& [place, member] : communicator.members) {
      for (const auto& [kind, count] : member.counts) ahead_[kind] += count > least_[kind] ? 1 : 0;
    }
  }

  /// Of several, that in which most members are ahead.
  std::optional<CollectiveKind> of(const RasMember& member) const {
    if (member.is_missing) return std::nullopt;
    std::optional<CollectiveKind> first;
    for (const auto& [kind, count] : member.counts) {
      if (count > least_.at(kind) && (!first || ahead_.at(kind) > ahead_.at(*first))) first = kind;
    }
    return first;
  }

 private:
  std::map<CollectiveKind, std::int64_t> least_;
  std::map<CollectiveKind, int> ahead_;
};

class RasHistory {
 public:
  explicit RasHistory(const RasReport& report) : report_(report) {
    std::map<std::string, int> processes;
    history_.source = HistorySource::RasReport;
    history_.world_size = report.gpus;
    for (const RasCommunicator& communicator : report.communicators) {
      history_.world_size = std::max(history_.world_size, communicator.size);
      for (const auto& [place, member] : communicator.members) {
        if (!member.process.empty()) processes.emplace(member.process, place);
        any_missing_ = any_missing_ || member.is_missing;
      }
    }
    unnumbered_ = history_.world_size = std::max(history_.world_size, static_cast<int>(processes.size()));
  }

  CallHistory write() && {
    // A place in a communicator of the whole job is a rank, so those come first.
    for (const bool of_world : {true, false}) {
      for (const RasCommunicator& communicator : report_.communicators) {
        if ((communicator.size == history_.world_size) == of_world) add(communicator, of_world);
      }
    }
    for (auto& [number, rank] : ranks_) history_.ranks.push_back(std::move(rank));
    return std::move(history_);
  }

 private:
  RankHistory& rank_of(const RasMember& member, int place, bool of_world, const std::string& hash) {
    const auto known = numbers_.find(member.process);
    int number = place;
    if (known != numbers_.end()) {
      number = known->second;
    } else if (!of_world || place >= history_.world_size) {
      number = unnumbered_++;
    }
    RankHistory& rank = ranks_[number];
    rank.rank = number;
    if (!member.process.empty()) {
      numbers_.emplace(member.process, number);
      rank.source = member.process;
    } else if (!of_world && rank.source.empty()) {
      rank.source = fmt::format("place {} in communicator {}", place, hash);
    }
    return rank;
  }

  /// A member that is ahead of the slowest is in the first call that the slowest has not launched.
  void add(const RasCommunicator& communicator, bool of_world) {
    const RasLeads leads(communicator);
    const Lane lane{static_cast<std::uint32_t>(history_.groups.size())};
    std::vector<int>& members = history_.groups.emplace_back(HistoryGroup{{communicator.hash}}).group.ranks;
    for (const auto& [place, member] : communicator.members) {
      RankHistory& rank = rank_of(member, place, of_world, communicator.hash);
      members.push_back(rank.rank);
      if (member.is_missing) rank.failure = "does not answer NCCL's RAS";
      // The peers of a dead process report errors too.
      if (!member.error.empty() && !any_missing_) rank.failure = "reported " + member.error;
      if (!member.error.empty() && any_missing_) rank.lost_a_peer = true;
      const std::optional<CollectiveKind> first = leads.of(member);
      if (!first) continue;
      // The report has no order, so each of a rank's calls may be the one that blocks it.
      rank.calls.push_back({.shape = {*first},
                            .sequence = 1,
                            .lane = lane,
                            .progress = Progress::Unfinished,
                            .joins_previous = !rank.calls.empty()});
    }
    std::ranges::sort(members);
    members.erase(std::ranges::unique(members).begin(), members.end());
  }

  const RasReport& report_;
  CallHistory history_;
  std::map<int, RankHistory> ranks_;
  std::map<std::string, int> numbers_;  ///< By process.
  int unnumbered_ = 0;
  bool any_missing_ = false;
};

}  // namespace

CallHistory read_ras_report(const std::filesystem::path& path) {
  return at_location({path.string()}, [&] {
    const RasReport report = parse_ras_report(read_text_file(path, mebibytes(256)));
    return RasHistory(report).write();
  });
}

}  // namespace gpucast::trace
