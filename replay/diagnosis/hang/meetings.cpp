#include "replay/diagnosis/hang/meetings.hpp"

namespace gpucast::replay::diagnosis {
namespace {

Meeting meeting_of(const Standing& standing, CallRef call) {
  Meeting meeting{.call = call, .parting = standing.parting_before(call)};
  const auto add = [&](std::size_t peer) {
    const auto [presence, same] = standing.counterpart(call, peer);
    switch (presence) {
      case Presence::NotCalled: return meeting.not_called.push_back(peer);
      case Presence::Queued: return meeting.queued.push_back(*same);
      case Presence::Present: return meeting.present.push_back(*same);
      case Presence::Finished: return meeting.finished.push_back(peer);
    }
  };
  const trace::Lane lane = standing[call].lane;
  if (lane.direction == trace::Direction::None) {
    for (const MemberCalls& member : standing.group_of(call).members) add(member.rank);
    meeting.unrecorded = standing.group_of(call).unrecorded;
    return meeting;
  }
  (standing.blocks(call) ? meeting.present : meeting.queued).push_back(call);
  if (const std::optional<std::size_t> peer = standing.history().find(lane.peer)) {
    add(*peer);
  } else {
    meeting.unrecorded = {lane.peer};
  }
  return meeting;
}

}  // namespace

Meetings find_meetings(const Standing& standing) {
  Meetings meetings;
  std::map<std::pair<std::uint32_t, std::int64_t>, std::size_t> collectives;
  for (std::size_t rank = 0; rank < standing.history().ranks.size(); ++rank) {
    meetings.blocking.emplace_back();
    const trace::RankHistory& own = standing.history().ranks[rank];
    meetings.unfollowed.push_back(own.lost_a_peer ? "an error from a peer or network that went away"
                                                  : own.unfollowed);
    for (const std::size_t index : standing.unfinished(rank)) {
      const CallRef call{rank, index};
      std::size_t meeting = meetings.all.size();
      if (standing[call].lane.direction == trace::Direction::None) {
        const std::optional<std::int64_t> turn = standing.turn(call);
        if (!turn) {
          meetings.unfollowed[rank] =
              name_of(standing[call].shape.kind) + ", which matches no call of its peers";
          continue;
        }
        meeting = collectives.try_emplace({standing[call].lane.group, *turn}, meeting).first->second;
      }
      if (meeting == meetings.all.size()) meetings.all.push_back(meeting_of(standing, call));
      if (!standing.blocks(call)) continue;
      meetings.all[meeting].blocked.push_back(rank);
      meetings.blocking[rank].push_back(meeting);
    }
  }
  return meetings;
}

}  // namespace gpucast::replay::diagnosis
