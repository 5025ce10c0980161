#include "replay/diagnosis/hang/blame.hpp"

#include <algorithm>
#include <set>

#include "replay/diagnosis/hang/knot.hpp"
#include "replay/graph/collectives.hpp"

namespace gpucast::replay::diagnosis {
namespace {

/// Each costs another reading of a dump.
constexpr int kMostStacks = 128;

HangCause cause_of(Fault fault, const CallShape& own, const CallShape& usual) {
  if (fault == Fault::Missed) return HangCause::Skipped;
  if (fault == Fault::Extra) return HangCause::ExtraCall;
  if (fault == Fault::Swapped) return HangCause::OtherOrder;
  return own.kind == usual.kind ? HangCause::OtherSize : HangCause::OtherCall;
}

/// A root is a rank at which the waiting ends: a culprit, or one of an undecided set. The steps go from the
/// firmest evidence to the weakest, and a rank keeps the first cause that it is given.
class RootFinder {
 public:
  explicit RootFinder(const Standing& standing)
      : standing_(standing),
        history_(standing.history()),
        meetings_(find_meetings(standing)),
        graph_(meetings_),
        is_root_(history_.ranks.size()) {}

  Blame find() && {
    blame_failures();
    blame_partings();
    blame_overtaken();
    blame_messages();
    add_waits();
    blame_ends();
    blame_idle();
    blame_knots();
    excuse_unrecorded();
    write_chain();
    for (auto& [number, culprit] : culprits_) blame_.culprits.push_back(std::move(culprit));
    // Such ranks most likely wait for a culprit too.
    if (!culprits_.empty())
      std::erase_if(blame_.undecided, [](const Undecided& set) { return set.doubt == Doubt::Unfollowed; });
    return std::move(blame_);
  }

 private:
  int number(std::size_t rank) const { return history_.ranks[rank].rank; }
  bool is_idle(std::size_t rank) const { return standing_.unfinished(rank).empty(); }
  bool has_order() const { return history_.source != trace::HistorySource::RasReport; }
  CollectiveName name(CallRef call) const { return name_call(history_, call.rank, standing_[call]); }

  /// The rank is one of those that it blocks.
  static CallRef call_of(std::size_t rank, const Meeting& meeting) {
    const auto own = std::ranges::find(meeting.present, rank, &CallRef::rank);
    return own == meeting.present.end() ? meeting.call : *own;
  }

  /// Then a call waits for it even though it has launched it.
  bool has_halted(std::size_t rank) const {
    const auto culprit = culprits_.find(number(rank));
    return culprit != culprits_.end() &&
           (culprit->second.cause == HangCause::StuckOnGpu || culprit->second.cause == HangCause::Failed);
  }

  const Habits& habits() { return habits_ ? *habits_ : habits_.emplace(history_); }

  CallSite site(CallRef call) {
    CallSite found{number(call.rank), name(call)};
    if (stacks_++ < kMostStacks) found.stack = stack_of(history_, history_.ranks[call.rank], standing_[call]);
    return found;
  }

  void blame(std::size_t rank, HangCause cause, std::optional<CallRef> call,
             std::optional<CallRef> expected) {
    is_root_[rank] = true;
    const auto [entry, added] = culprits_.try_emplace(
        number(rank),
        Culprit{number(rank), cause, history_.ranks[rank].source, history_.ranks[rank].failure});
    if (added && call) entry->second.call = site(*call);
    if (added && expected) entry->second.expected = site(*expected);
  }

  Undecided& leave_undecided(Doubt doubt, const std::vector<std::size_t>& ranks,
                             const std::vector<CallRef>& calls) {
    Undecided& set = blame_.undecided.emplace_back(Undecided{doubt});
    for (const std::size_t rank : ranks) {
      is_root_[rank] = true;
      set.ranks.push_back(number(rank));
    }
    std::ranges::sort(set.ranks);
    for (const CallRef call : calls) set.calls.push_back(site(call));
    return set;
  }

  void blame_failures() {
    for (std::size_t rank = 0; rank < history_.ranks.size(); ++rank) {
      if (!history_.ranks[rank].failure.empty()) blame(rank, HangCause::Failed, {}, {});
    }
  }

  void blame_partings() {
    for (const GroupRounds& walk : standing_.walks()) {
      if (!walk.parting || walk.parting->instead.empty()) continue;
      const Parting& parting = *walk.parting;
      const auto ref = [&](const auto& caller) { return standing_.ref(caller.first, caller.second); };
      const CallRef usual = ref(parting.agreeing.front());
      if (parting.tied) {
        std::vector<std::size_t> ranks = parting.culprits;
        for (const auto& [rank, call] : parting.agreeing) ranks.push_back(rank);
        leave_undecided(Doubt::EvenSplit, ranks, {usual, ref(parting.instead.front())});
        continue;
      }
      for (const auto& odd : parting.instead)
        blame(odd.first, cause_of(parting.fault, odd.second->shape, standing_[usual].shape), ref(odd), usual);
    }
  }

  /// A rank that finished an all-reduce had every member's data. One that still has it unfinished has a GPU
  /// that no longer reports, whatever else it seems to wait for. A single such call may also be a transfer
  /// that broke off, which leaves most members unfinished, or one of them dead.
  void blame_overtaken() {
    if (history_.source == trace::HistorySource::NcclLog) return;
    std::map<std::size_t, int> evidence;
    for (const Meeting& meeting : meetings_.all) {
      if (meeting.finished.empty() || meeting.parting != nullptr ||
          !is_barrier(standing_[meeting.call].shape.kind))
        continue;
      const bool is_plain = meeting.unrecorded.empty() &&
                            meeting.present.size() + meeting.queued.size() <= meeting.finished.size();
      for (const auto* calls : {&meeting.present, &meeting.queued}) {
        for (const CallRef call : *calls) evidence[call.rank] += is_plain ? 2 : 1;
      }
    }
    for (const auto& [rank, weight] : evidence) {
      if (weight >= 2) blame(rank, HangCause::StuckOnGpu, standing_.oldest_unfinished(rank), {});
    }
  }

  void add_waits() {
    for (std::size_t index = 0; index < meetings_.all.size(); ++index) {
      const Meeting& meeting = meetings_.all[index];
      if (meeting.blocked.empty()) continue;
      if (meeting.parting != nullptr) {
        for (const std::size_t rank : meeting.parting->culprits) graph_.add(index, rank);
        continue;
      }
      for (const std::size_t rank : meeting.not_called) graph_.add(index, rank);
      for (const CallRef call : meeting.queued) graph_.add(index, call.rank);
      for (const CallRef call : meeting.present) {
        if (has_halted(call.rank)) graph_.add(index, call.rank);
      }
    }
  }

  /// Calls that wait for no rank which has a record.
  void blame_ends() {
    const auto lacks_a_rank = [&](std::size_t index) { return !meetings_.all[index].unrecorded.empty(); };
    for (std::size_t index = 0; index < meetings_.all.size(); ++index) {
      const Meeting& meeting = meetings_.all[index];
      if (meeting.blocked.empty() || !graph_.awaited(index).empty()) continue;
      if (lacks_a_rank(index)) {
        blame_unrecorded(index);
        continue;
      }
      // A batch of messages ends only when all its parts do.
      for (const CallRef call : meeting.present) {
        if (is_root_[call.rank] || graph_.waits(call.rank) ||
            std::ranges::any_of(meetings_.blocking[call.rank], lacks_a_rank))
          graph_.add(index, call.rank);
      }
      if (graph_.awaited(index).empty()) blame_within(index);
    }
  }

  void blame_unrecorded(std::size_t index) {
    const Meeting& meeting = meetings_.all[index];
    awaits_unrecorded_.insert(index);
    for (const int rank : meeting.unrecorded) {
      const auto [entry, added] = culprits_.try_emplace(rank, Culprit{rank, HangCause::NoDump});
      if (added) entry->second.expected = site(meeting.call);
    }
  }

  /// Everyone has come to the call.
  void blame_within(std::size_t index) {
    const Meeting& meeting = meetings_.all[index];
    const std::vector<CallRef>& present = meeting.present;
    std::vector<std::size_t> ranks;
    std::vector<CallRef> not_begun;
    for (const CallRef call : present) {
      ranks.push_back(call.rank);
      if (standing_[call].progress != trace::Progress::Running) not_begun.push_back(call);
    }
    if (!not_begun.empty() && not_begun.size() < present.size()) {
      for (const CallRef call : not_begun) blame(call.rank, HangCause::StuckOnGpu, call, {});
    } else if (present.size() <= meeting.finished.size()) {
      for (const CallRef call : present) blame(call.rank, HangCause::StuckOnGpu, call, {});
    } else {
      leave_undecided(Doubt::AllEntered, ranks, {meeting.call});
    }
    for (const std::size_t rank : ranks) {
      if (is_root_[rank]) graph_.add(index, rank);
    }
  }

  void blame_messages() {
    for (const Meeting& meeting : meetings_.all) {
      const std::vector<CallRef>& ends = meeting.present;
      if (standing_[meeting.call].lane.direction == trace::Direction::Send && ends.size() == 2 &&
          !is_root_[ends[0].rank] && !is_root_[ends[1].rank] &&
          !standing_[ends[0]].shape.agrees_with(standing_[ends[1]].shape))
        blame_message(ends[0], ends[1]);
    }
  }

  /// The ends of a message differ in size. The one that has passed its size this way before is right.
  void blame_message(CallRef one, CallRef other) {
    const auto has_precedent = [&](CallRef call) {
      const auto earlier = std::span(history_.ranks[call.rank].calls).first(call.index);
      return std::ranges::any_of(earlier, [&](const RecordedCall& made) {
        return made.lane == standing_[call].lane && made.shape.agrees_with(standing_[call].shape);
      });
    };
    if (has_precedent(one) == has_precedent(other)) {
      leave_undecided(Doubt::EvenSplit, {one.rank, other.rank}, {one, other});
      return;
    }
    if (has_precedent(one)) std::swap(one, other);
    blame(one.rank, HangCause::OtherSize, one, other);
  }

  /// That one rank makes a call of its own is likelier than that all its peers stop at once.
  bool is_lone_call(const Meeting& meeting) {
    return meeting.blocked.size() == 1 && meeting.present.size() == 1 && meeting.queued.empty() &&
           meeting.finished.empty() && meeting.not_called.size() > 1 && !is_root_[meeting.blocked[0]] &&
           std::ranges::all_of(meeting.not_called,
                               [&](std::size_t rank) { return is_idle(rank) && !is_root_[rank]; }) &&
           !(has_order() && habits().is_usual(meeting.present[0]));
  }

  /// Calls that block a rank come first, since they are the ones to report.
  void blame_idle() {
    std::set<std::size_t> lone;
    for (const bool blocking : {true, false}) {
      for (const Meeting& meeting : meetings_.all) {
        if (meeting.blocked.empty() == blocking || meeting.parting != nullptr) continue;
        if (is_lone_call(meeting)) {
          blame(meeting.call.rank, HangCause::ExtraCall, meeting.call, {});
          lone.insert(meeting.call.rank);
        }
        const bool is_culprits_alone =
            meeting.present.size() + meeting.queued.size() == 1 && lone.contains(meeting.call.rank);
        for (const std::size_t rank : meeting.not_called) {
          if (!is_culprits_alone && !is_root_[rank] && is_idle(rank)) blame_host(rank, meeting.call);
        }
      }
    }
  }

  void blame_host(std::size_t rank, CallRef awaited) {
    if (!meetings_.unfollowed[rank].empty()) return note_unfollowed(rank);
    const std::size_t calls = history_.ranks[rank].calls.size();
    blame(rank, HangCause::StuckOnHost, calls > 0 ? std::optional(CallRef{rank, calls - 1}) : std::nullopt,
          awaited);
  }

  void note_unfollowed(std::size_t rank) {
    const auto same = std::ranges::find(blame_.undecided, meetings_.unfollowed[rank], &Undecided::unfollowed);
    if (same == blame_.undecided.end()) {
      leave_undecided(Doubt::Unfollowed, {rank}, {}).unfollowed = meetings_.unfollowed[rank];
      return;
    }
    same->ranks.insert(std::ranges::upper_bound(same->ranks, number(rank)), number(rank));
    is_root_[rank] = true;
  }

  std::vector<std::size_t> roots() const {
    std::vector<std::size_t> ranks;
    for (std::size_t rank = 0; rank < is_root_.size(); ++rank) {
      if (is_root_[rank]) ranks.push_back(rank);
    }
    for (const std::size_t index : awaits_unrecorded_) {
      const std::vector<std::size_t>& blocked = meetings_.all[index].blocked;
      ranks.insert(ranks.end(), blocked.begin(), blocked.end());
    }
    return ranks;
  }

  /// The ranks whose waiting leads to a root. A rank's oldest call need not be the one that holds it: a
  /// receive may be posted early. So a later call counts too, if such a rank has not even launched it.
  WaitGraph::Distances explained() const {
    std::vector<std::size_t> known = roots();
    while (true) {
      WaitGraph::Distances distances = graph_.distances_to(known);
      const std::size_t before = known.size();
      for (const Meeting& meeting : meetings_.all) {
        if (std::ranges::none_of(meeting.not_called,
                                 [&](std::size_t rank) { return distances[rank].has_value(); }))
          continue;
        for (const CallRef call : meeting.queued) {
          if (!distances[call.rank]) known.push_back(call.rank);
        }
      }
      if (known.size() == before) return distances;
    }
  }

  void blame_knots() {
    WaitGraph::Distances known = explained();
    for (std::size_t rank = 0; rank < known.size(); ++rank) {
      if (known[rank] || !graph_.waits(rank)) continue;
      const std::vector<std::size_t> knot = graph_.knot_behind(rank);
      if (knot.size() > 1) {
        blame_knot(knot);
      } else if (!meetings_.unfollowed[knot[0]].empty()) {
        note_unfollowed(knot[0]);
      }
      const WaitGraph::Distances behind = graph_.distances_to(knot);
      for (std::size_t other = 0; other < known.size(); ++other)
        known[other] = std::max(known[other], behind[other]);
    }
  }

  void blame_knot(const std::vector<std::size_t>& knot) {
    for (const KnotCulprit& culprit : untie({standing_, meetings_, graph_, habits()}, knot)) {
      const Meeting& awaiting = *culprit.awaiting;
      blame(culprit.call.rank, culprit.cause, culprit.call, call_of(awaiting.blocked[0], awaiting));
    }
    if (!blame_.cycle.empty()) return;
    for (const auto& [meeting, rank] : graph_.cycle_through(knot[0]))
      blame_.cycle.push_back({name(meetings_.all[meeting].call), number(rank)});
  }

  /// A rank with no dump is most likely just waiting, if one of its calls holds a culprit or a rank that
  /// waits for one.
  void excuse_unrecorded() {
    std::vector<std::size_t> recorded;
    for (std::size_t rank = 0; rank < is_root_.size(); ++rank) {
      if (culprits_.contains(number(rank))) recorded.push_back(rank);
    }
    const WaitGraph::Distances distances = graph_.distances_to(recorded);
    for (const Meeting& meeting : meetings_.all) {
      if (std::ranges::any_of(meeting.blocked,
                              [&](std::size_t rank) { return distances[rank].has_value(); })) {
        for (const int rank : meeting.unrecorded) culprits_.erase(rank);
      }
    }
  }

  /// Each rank that is no root stands once, in the call through which it is nearest to one.
  void write_chain() {
    const WaitGraph::Distances distances = graph_.distances_to(roots());
    const auto distance = [&](std::size_t rank) {
      return is_root_[rank] ? -1 : distances[rank].value_or(kMaxGpus);
    };
    std::multimap<int, std::size_t> nearest_first;
    for (std::size_t index = 0; index < meetings_.all.size(); ++index) {
      const std::vector<std::size_t>& awaited = graph_.awaited(index);
      if (awaits_unrecorded_.contains(index)) nearest_first.emplace(-1, index);
      if (!awaited.empty()) nearest_first.emplace(distance(std::ranges::min(awaited, {}, distance)), index);
    }
    std::vector<bool> written = is_root_;
    for (const auto& [nearest, index] : nearest_first) {
      const Meeting& meeting = meetings_.all[index];
      Wait wait;
      for (const std::size_t rank : meeting.blocked) {
        if (written[rank]) continue;
        written[rank] = true;
        if (wait.ranks.empty()) wait.call = name(call_of(rank, meeting));
        wait.ranks.push_back(number(rank));
      }
      if (awaits_unrecorded_.contains(index)) wait.awaited = meeting.unrecorded;
      for (const std::size_t rank : graph_.awaited(index)) wait.awaited.push_back(number(rank));
      std::ranges::sort(wait.awaited);
      if (!wait.ranks.empty()) blame_.chain.push_back(std::move(wait));
    }
  }

  const Standing& standing_;
  const CallHistory& history_;
  Meetings meetings_;
  WaitGraph graph_;
  std::optional<Habits> habits_;
  std::vector<bool> is_root_;
  std::set<std::size_t> awaits_unrecorded_;  ///< Meetings.
  std::map<int, Culprit> culprits_;
  int stacks_ = 0;
  Blame blame_;
};

}  // namespace

Blame find_blame(const Standing& standing) { return RootFinder(standing).find(); }

}  // namespace gpucast::replay::diagnosis
