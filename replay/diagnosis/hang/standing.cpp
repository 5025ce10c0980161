#include "replay/diagnosis/hang/standing.hpp"

#include <algorithm>

namespace gpucast::replay::diagnosis {
namespace {

/// CUDA blocks a host that is about this many launches ahead of its GPU, so earlier calls are over.
constexpr std::size_t kMostQueuedCalls = 1024;

trace::Lane lane_of_peer(trace::Lane lane, int caller) {
  using enum trace::Direction;
  if (lane.direction == None) return lane;
  return {lane.group, lane.direction == Send ? Receive : Send, caller};
}

}  // namespace

Standing::Standing(const CallHistory& history, std::span<const GroupCalls> groups,
                   std::span<const GroupRounds> walks)
    : history_(&history), groups_(groups), walks_(walks), ranks_(history.ranks.size()) {
  for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
    const std::vector<RecordedCall>& calls = history.ranks[rank].calls;
    for (std::uint32_t index = 0; index < calls.size(); ++index) {
      ranks_[rank].lanes[calls[index].lane].indices.push_back(index);
      ranks_[rank].finished.push_back(calls[index].progress == trace::Progress::Finished);
    }
  }
  for (std::uint32_t group = 0; group < groups.size(); ++group) take_walk(group);
  if (history.source == trace::HistorySource::NcclLog) infer_progress();
  for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
    Rank& own = ranks_[rank];
    for (std::size_t index = 0; index < own.finished.size(); ++index) {
      if (!own.finished[index]) own.unfinished.push_back(index);
    }
    if (!own.unfinished.empty()) own.blocked_until = end_of_batch({rank, own.unfinished.front()});
  }
}

void Standing::take_walk(std::uint32_t group) {
  const GroupRounds& walk = walks_[group];
  const std::vector<MemberCalls>& members = groups_[group].members;
  for (std::size_t rank = 0; members.empty() && history_->groups[group].assumed && rank < ranks_.size();
       ++rank)
    ranks_[rank].lanes[{group}].numbered = false;
  const Parting* const absence = walk.parting && walk.parting->instead.empty() ? &*walk.parting : nullptr;
  const bool held = absence != nullptr && std::ranges::all_of(absence->agreeing, [](const auto& caller) {
                      return is_stuck(*caller.second);
                    });
  for (std::size_t member = 0; member < members.size(); ++member) {
    LaneCalls& lane = ranks_[members[member].rank].lanes[{group}];
    lane.numbered = walk.numbered;
    if (walk.offsets.empty()) continue;
    // If the others completed the call, then the profiler lost this member's record of it.
    const bool lost = absence != nullptr && !held && absence->fault == Fault::Missed &&
                      std::ranges::binary_search(absence->culprits, members[member].rank);
    lane.offset = walk.offsets[member] + (lost ? 1 : 0);
  }
  if (!held) return;
  // A kernel that a timeout ended was waiting until then.
  for (const auto& [rank, call] : absence->agreeing) ranks_[rank].finished[ref(rank, call).index] = false;
}

std::size_t Standing::end_of_batch(CallRef first) const {
  const std::vector<RecordedCall>& calls = history_->ranks[first.rank].calls;
  std::size_t end = std::min(first.index + 1, calls.size());
  while (end < calls.size() && calls[end].joins_previous) ++end;
  return end;
}

std::optional<std::int64_t> Standing::turn(CallRef call) const {
  const LaneCalls& lane = ranks_[call.rank].lanes.at((*this)[call].lane);
  if (lane.numbered) return (*this)[call].sequence;
  if (!lane.offset) return std::nullopt;
  return (std::ranges::lower_bound(lane.indices, call.index) - lane.indices.begin()) + *lane.offset;
}

const Parting* Standing::parting_before(CallRef call) const {
  const trace::Lane lane = (*this)[call].lane;
  const std::optional<Parting>& parting = walks_[lane.group].parting;
  if (lane.direction != trace::Direction::None || !parting || parting->instead.empty()) return nullptr;
  const auto& [rank, first] = parting->agreeing.front();
  return turn(call) >= turn(ref(rank, first)) ? &*parting : nullptr;
}

/// Messages between two ranks run in order, so with no numbers the unfinished ones pair off from the oldest.
std::ptrdiff_t Standing::unfinished_before(CallRef call) const {
  const Rank& own = ranks_[call.rank];
  const std::vector<std::uint32_t>& indices = own.lanes.at((*this)[call].lane).indices;
  const auto oldest =
      std::ranges::partition_point(indices, [&](std::size_t index) -> bool { return own.finished[index]; });
  return std::ranges::lower_bound(oldest, indices.end(), call.index) - oldest;
}

Counterpart Standing::counterpart(CallRef call, std::size_t peer) const {
  const Rank& other = ranks_[peer];
  const trace::Lane lane = lane_of_peer((*this)[call].lane, history_->ranks[call.rank].rank);
  const std::optional<std::int64_t> wanted = turn(call);
  if (const auto found = other.lanes.find(lane); found != other.lanes.end()) {
    const std::vector<std::uint32_t>& indices = found->second.indices;
    auto place = std::ranges::partition_point(indices, [&](std::size_t index) -> bool {
      return wanted ? turn({peer, index}) < wanted : other.finished[index];
    });
    if (!wanted) std::ranges::advance(place, unfinished_before(call), indices.end());
    if (place != indices.end()) {
      const CallRef same{peer, *place};
      if (wanted && turn(same) != wanted) return {Presence::Finished};
      if (other.finished[same.index]) return {Presence::Finished, same};
      const bool is_in = blocks(same) || (*this)[same].progress == trace::Progress::Running;
      return {is_in ? Presence::Present : Presence::Queued, same};
    }
  }
  const std::map<trace::Lane, std::int64_t>& reached = history_->ranks[peer].reached;
  const auto last = reached.find(lane);
  return {wanted && last != reached.end() && last->second >= *wanted ? Presence::Finished
                                                                     : Presence::NotCalled};
}

bool Standing::can_finish(CallRef call, std::vector<Arrivals>& arrivals) const {
  const RecordedCall& own = (*this)[call];
  const auto has_come = [&](std::size_t peer) {
    const auto [presence, same] = counterpart(call, peer);
    // The waiting is followed past a rank that a lost peer stopped, so as to reach that peer.
    return presence == Presence::Finished || history_->ranks[peer].lost_a_peer ||
           (presence == Presence::Present && (*this)[*same].shape.agrees_with(own.shape));
  };
  if (own.lane.direction != trace::Direction::None) {
    const std::optional<std::size_t> peer = history_->find(own.lane.peer);
    return !peer || has_come(*peer);
  }
  if (parting_before(call) != nullptr) return false;
  // Every member asks, again and again, so the check goes on from the member that was last found missing.
  Arrivals& known = arrivals[own.lane.group];
  const std::int64_t number = own.sequence.value_or(0);
  if (number <= known.complete) return true;
  if (known.turn != number) known = {known.complete, number};
  const std::vector<MemberCalls>& members = group_of(call).members;
  while (known.members < members.size() && has_come(members[known.members].rank)) ++known.members;
  if (known.members == members.size()) known.complete = number;
  return known.complete == number;
}

/// A log has only launches. Runs each rank's calls in order, for as long as their peers come.
void Standing::infer_progress() {
  std::vector<std::size_t> next(ranks_.size());
  const auto advance = [&](std::size_t rank, std::size_t to) {
    while (next[rank] < to) ranks_[rank].finished[next[rank]++] = true;
    ranks_[rank].blocked_until = end_of_batch({rank, to});
  };
  for (std::size_t rank = 0; rank < ranks_.size(); ++rank)
    advance(rank, std::max(ranks_[rank].finished.size(), kMostQueuedCalls) - kMostQueuedCalls);
  std::vector<Arrivals> arrivals(groups_.size());
  for (bool moved = true; moved;) {
    moved = false;
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
      while (next[rank] < ranks_[rank].finished.size() && can_finish({rank, next[rank]}, arrivals)) {
        advance(rank, next[rank] + 1);
        moved = true;
      }
    }
  }
}

}  // namespace gpucast::replay::diagnosis
