#include <fmt/format.h>

#include <algorithm>

#include "trace/calls/nccl_log.hpp"

namespace gpucast::trace {

/// Joins the ends of each communicator, which a log knows only by their addresses in each process.
class NcclLogReader::HistoryWriter {
 public:
  explicit HistoryWriter(std::deque<Member>& members) {
    std::map<std::tuple<std::string, std::string, int>, std::vector<Member*>> found;
    for (Member& member : members) {
      if (member.group.size > 1) found[{member.host, member.process, member.device}].push_back(&member);
      largest_ = std::max(largest_, member.group.size);
    }
    for (auto& [place, own] : found) gpus_.push_back({.members = std::move(own)});
  }

  CallHistory write() && {
    history_.source = HistorySource::NcclLog;
    number_gpus();
    for (const Gpu& gpu : gpus_) join_communicators(gpu);
    if (history_.groups.empty()) {
      throw InputError("NCCL's log does not say which ranks share a communicator",
                       "Add INIT to NCCL_DEBUG_SUBSYS, and give the logs from the job's start");
    }
    for (std::size_t group = 0; group < places_.size(); ++group) {
      std::vector<int>& ranks = history_.groups[group].group.ranks;
      for (const auto& [place, rank] : places_[group]) ranks.push_back(rank);
      std::ranges::sort(ranks);
    }
    for (const Gpu& gpu : gpus_) add_rank(gpu);
    if (left_out_ > 0) {
      history_.assumptions.push_back(
          fmt::format("the hang is not in {} whose communicator or peer has no line of INIT",
                      count_of(left_out_, "call")));
    }
    return std::move(history_);
  }

 private:
  struct Gpu {
    int rank = 0;
    std::vector<Member*> members;
  };

  /// By the communicator of the whole job, if there is one.
  void number_gpus() {
    std::set<int> taken;
    for (Gpu& gpu : gpus_) {
      const auto world = std::ranges::find_if(
          gpu.members, [&](const Member* member) { return member->group.size == largest_ && member->rank; });
      if (world != gpu.members.end()) taken.insert(gpu.rank = *(*world)->rank);
    }
    history_.world_size = std::max(largest_, static_cast<int>(gpus_.size()));
    if (taken.size() == gpus_.size()) {
      std::ranges::sort(gpus_, {}, &Gpu::rank);
      return;
    }
    std::ranges::stable_sort(gpus_, [](const Gpu& left, const Gpu& right) {
      const Member& one = *left.members.front();
      const Member& other = *right.members.front();
      return one.host == other.host ? one.device < other.device : natural_less(one.host, other.host);
    });
    for (std::size_t index = 0; index < gpus_.size(); ++index) gpus_[index].rank = static_cast<int>(index);
    history_.assumptions.emplace_back(
        "ranks count through the hosts by name, then through their GPUs; no communicator has them all");
  }

  void join_communicators(const Gpu& gpu) {
    int unnamed = 0;
    for (Member* member : gpu.members) {
      // Older versions print no id, but all ranks make their communicators of the whole job in one order.
      if (member->identity.empty() && member->group.size == history_.world_size)
        member->identity = fmt::format("world {}", ++unnamed);
      if (member->identity.empty() || !member->rank) continue;
      const auto [known, added] =
          groups_.try_emplace(member->identity, static_cast<std::uint32_t>(places_.size()));
      if (added) {
        history_.groups.push_back({{member->identity}});
        places_.emplace_back();
      }
      if (!places_[known->second].emplace(*member->rank, gpu.rank).second) {
        throw InputError(fmt::format("two processes are rank {} of communicator {}", *member->rank,
                                     quote(member->identity)),
                         "Give the logs of one run");
      }
    }
  }

  std::optional<Lane> lane_of(const Member& member, Direction direction, int place) const {
    const auto group = groups_.find(member.identity);
    if (group == groups_.end() || !member.rank) return std::nullopt;
    if (direction == Direction::None) return Lane{group->second};
    const auto peer = places_[group->second].find(place);
    if (peer == places_[group->second].end()) return std::nullopt;
    return Lane{group->second, direction, peer->second};
  }

  void add_rank(const Gpu& gpu) {
    const Member& any = *gpu.members.front();
    RankHistory rank{gpu.rank, fmt::format("GPU {} of process {} on {}", any.device, any.process, any.host)};
    std::vector<std::pair<const LatestCall*, Lane>> calls;
    for (const Member* member : gpu.members) {
      if (member->is_being_made) rank.unfollowed = "the making of a communicator";
      rank.lost_a_peer = rank.lost_a_peer || member->lost_a_peer;
      for (const auto& [way, count] : member->made) {
        if (const auto lane = lane_of(*member, way.first, way.second)) {
          rank.reached[*lane] = count;
        } else {
          left_out_ += static_cast<std::size_t>(count);
        }
      }
      for (const LatestCall& call : member->latest) {
        const std::optional<Lane> lane = lane_of(*member, call.direction, call.root);
        if (lane && (call.direction == Direction::None || lane->peer != gpu.rank))
          calls.emplace_back(&call, *lane);
      }
    }
    std::ranges::sort(calls, {}, [](const auto& call) { return call.first->line; });
    if (calls.size() > kCallsOfARank) calls.erase(calls.begin(), calls.end() - kCallsOfARank);
    rank.calls.reserve(calls.size());
    for (const auto& [call, lane] : calls) {
      const bool is_message = lane.direction != Direction::None;
      // The log does not show where a group call begins, so messages in a row are taken for one.
      const bool joins =
          is_message && !rank.calls.empty() && rank.calls.back().lane.direction != Direction::None;
      rank.calls.push_back({.shape = {call->kind, call->size, call->dtype, is_message ? 0 : call->root},
                            .sequence = call->sequence,
                            .lane = lane,
                            .joins_previous = joins});
    }
    for (Member* member : gpu.members) member->latest = {};
    history_.ranks.push_back(std::move(rank));
  }

  static constexpr std::size_t kCallsOfARank = 2048;

  CallHistory history_;
  std::vector<Gpu> gpus_;
  int largest_ = 0;
  std::map<std::string, std::uint32_t> groups_;
  std::vector<std::map<int, int>> places_;  ///< For each group, the job's rank at each place that has a log.
  std::size_t left_out_ = 0;
};

CallHistory NcclLogReader::history() && {
  if (lines_ == 0) return {};
  return HistoryWriter(members_).write();
}

}  // namespace gpucast::trace
