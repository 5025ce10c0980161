#include <fmt/format.h>

#include "core/mention.hpp"
#include "core/statistics.hpp"
#include "replay/changes/changes.hpp"

namespace gpucast::replay {
namespace {

using trace::ThreadId;

/// The profiler's cost up to each moment, for threads that take turns.
class CostCurve {
 public:
  void add(Nanoseconds time, Time cost) { points_.emplace_back(time, cost); }

  void accumulate() {
    std::ranges::stable_sort(points_, {}, &Point::first);
    for (std::size_t index = 1; index < points_.size(); ++index)
      points_[index].second += points_[index - 1].second;
  }

  Time within(Span span) const { return up_to(span.end) - up_to(span.start); }

 private:
  using Point = std::pair<Nanoseconds, Time>;

  Time up_to(Nanoseconds time) const {
    const auto later = std::ranges::upper_bound(points_, time, {}, &Point::first);
    return later == points_.begin() ? Time() : later[-1].second;
  }

  std::vector<Point> points_;
};

/// The tracer of version 0.1 logged every GEMM. Its records lack the threads of a block.
bool is_of_first_tracer(const trace::Trace& trace) {
  return trace.recorder == trace::Recorder::Tracer &&
         std::ranges::none_of(trace.activities,
                              [](const trace::Activity& it) { return it.geometry.threads > 0; });
}

class ProfilerCost {
 public:
  ProfilerCost(const trace::Trace& trace, const RankTasks& tasks, const model::ProfilerCalibration& costs,
               Time longest_dispatch)
      : costs_(costs),
        longest_dispatch_(longest_dispatch),
        teams_(tasks.teams),
        curves_(trace.threads.size()),
        reaches_(trace.threads.size()) {
    IdTable<CallId, int> launched(trace.calls.size());
    for (const trace::Activity& activity : trace.activities) {
      if (activity.launch) ++launched[*activity.launch];
    }
    pace_ = host_pace(trace, launched);
    const double generation = is_of_first_tracer(trace) ? costs.first_tracer : 1;
    if (trace.recorder == trace::Recorder::XlaProfiler) share_of_all_ = costs.xla_share;
    if (trace.recorder == trace::Recorder::Tracer) share_of_launching_ = costs.tracer_share * generation;
    for (const trace::Step& range : trace.ranges)
      curves_[teams_[range.thread]].add(range.span.start, costs.range * pace_ * generation);
    add_probes(trace);
    add_launches(trace, launched, costs.launch * pace_ * generation);
    if (trace.recorder == trace::Recorder::PyTorchProfiler) add_step_changes(trace.steps);
    for (CostCurve& curve : curves_) curve.accumulate();
    for (CostCurve& curve : reaches_) curve.accumulate();
  }

  /// The share of the work that is left when the profiler costs `scale` times the estimate.
  double share_left(const HostWork& work, double scale) const {
    const Time whole = trace::to_time(work.span.duration());
    if (whole <= Time()) return 1;
    Time in_graphs;
    Time saved;
    auto launch = std::ranges::partition_point(
        graph_launches_, [&](const auto& it) { return it.first.end <= work.span.start; });
    for (; launch != graph_launches_.end() && launch->first.start < work.span.end; ++launch) {
      const Nanoseconds overlap =
          std::min(launch->first.end, work.span.end) - std::max(launch->first.start, work.span.start);
      in_graphs += trace::to_time(overlap);
      saved += trace::to_time(overlap) * launch->second * std::min(scale, 1.0);
    }
    const ThreadId team = teams_[work.thread];
    const Time slowed = std::min(whole - in_graphs, reaches_[team].within(work.span));
    const bool launches = work.role == HostRole::FirstLaunch || work.role == HostRole::BetweenLaunches;
    const Time launching = launches ? std::min(whole - in_graphs, longest_dispatch_) : Time();
    saved += scale * std::min(curves_[team].within(work.span) + slowed * costs_.share +
                                  launching * share_of_launching_,
                              (whole - in_graphs) * costs_.largest_share);
    saved += scale * share_of_all_ * std::min(whole - saved, costs_.xla_reach);
    return std::clamp(1 - saved / whole, 0.0, 1.0);
  }

 private:
  void add_probes(const trace::Trace& trace) {
    const Time for_operator = operator_cost(trace);
    for (const trace::Probe& probe : trace.probes) {
      const Time for_call = probe.kind == trace::ProbeKind::PythonCall ? costs_.python_call : costs_.api_call;
      curves_[teams_[probe.thread]].add(
          probe.time, probe.kind == trace::ProbeKind::Operator ? for_operator : for_call * pace_);
      if (trace.recorder == trace::Recorder::PyTorchProfiler && probe.kind != trace::ProbeKind::PythonCall)
        reaches_[teams_[probe.thread]].add(probe.time, costs_.reach * pace_);
    }
  }

  void add_launches(const trace::Trace& trace, const IdTable<CallId, int>& launched, Time for_launch) {
    for (const CallId id : trace.calls.ids()) {
      const trace::HostCall& call = trace.calls[id];
      if (launched[id] == 0) continue;
      if (call.kind != trace::CallKind::GraphLaunch) {
        // The PyTorch profiler's cost of a launch is part of what it adds to all the work round it.
        if (trace.recorder != trace::Recorder::PyTorchProfiler)
          curves_[teams_[call.thread]].add(call.span.start, for_launch);
      } else if (const Time whole = trace::to_time(call.span.duration()); whole > costs_.graph_launch) {
        graph_launches_.emplace_back(
            call.span, std::min(whole - costs_.graph_launch, costs_.graph_node * launched[id]) / whole);
      }
    }
  }

  /// An operator that calls another at once has only the profiler between the two starts.
  Time operator_cost(const trace::Trace& trace) const {
    constexpr double kQuickest = 0.05;
    IdTable<ThreadId, std::optional<Nanoseconds>> last(trace.threads.size());
    std::vector<Nanoseconds> gaps;
    for (const trace::Probe& probe : trace.probes) {
      if (probe.kind != trace::ProbeKind::Operator) continue;
      if (const auto before = std::exchange(last[probe.thread], probe.time))
        gaps.push_back(probe.time - *before);
    }
    const Time gap = gaps.empty() ? Time() : trace::to_time(quantile(std::move(gaps), kQuickest));
    // Old traces count whole microseconds, and some have no operator inside another.
    return costs_.operator_gaps * std::clamp(gap, costs_.usual_gap * pace_ / 2, costs_.usual_gap * pace_ * 2);
  }

  /// Only the profiler runs between two of its steps, and closing a step takes it about as long again.
  void add_step_changes(const std::vector<trace::Step>& steps) {
    std::vector<Nanoseconds> gaps;
    for (std::size_t index = 1; index < steps.size(); ++index)
      gaps.push_back(std::max(Nanoseconds(0), steps[index].span.start - steps[index - 1].span.end));
    if (gaps.empty()) return;
    const Time cost = std::min(trace::to_time(quantile(std::move(gaps), 0.5)), costs_.longest_step_change);
    for (const trace::Step& step : steps) {
      curves_[teams_[step.thread]].add(step.span.start, cost);
      curves_[teams_[step.thread]].add(step.span.end, cost);
    }
  }

  /// A host that launches more slowly also records more slowly.
  double host_pace(const trace::Trace& trace, const IdTable<CallId, int>& launched) const {
    std::vector<Nanoseconds> launches;
    for (const CallId id : trace.calls.ids()) {
      if (launched[id] > 0 && trace.calls[id].kind == trace::CallKind::Launch)
        launches.push_back(trace.calls[id].span.duration());
    }
    if (launches.empty()) return 1;
    return std::clamp(
        trace::to_time(quantile(std::move(launches), 0.5)) / std::max(costs_.reference_launch, Time(1e-9)),
        0.3, 2.0);
  }

  const model::ProfilerCalibration& costs_;
  Time longest_dispatch_;
  const IdTable<ThreadId, ThreadId>& teams_;
  IdTable<ThreadId, CostCurve> curves_;
  IdTable<ThreadId, CostCurve> reaches_;  ///< The work that runs slower after each event, with colder caches.
  std::vector<std::pair<Span, double>> graph_launches_;  ///< And the profiler's share of each.
  double pace_ = 1;
  double share_of_launching_ = 0;  ///< Of the work that leads to a launch, which finds its caches colder.
  double share_of_all_ = 0;
};

/// A kernel reports its own start and end, which takes the GPU time.
void shorten_kernels(Changes& changes, std::size_t rank) {
  const model::ProfilerCalibration& costs = changes.calibration.profiler;
  const trace::Trace& trace = changes.job.ranks[rank];
  for (const ActivityId id : trace.activities.ids()) {
    const trace::Activity& activity = trace.activities[id];
    const TaskId task = changes.built.ranks[rank].activities[id].work;
    changes.effect.factors[task] *= Factor::within(costs.between_runs);
    const Time time = changes.built.graph.tasks[task].duration;
    if (time <= Time() || activity.kernel_class == trace::KernelClass::Communication) continue;
    const bool in_graph =
        activity.launch && trace.calls[*activity.launch].kind == trace::CallKind::GraphLaunch;
    Time cost = in_graph ? costs.graph_kernel : costs.stream_kernel;
    if (trace.recorder != trace::Recorder::PyTorchProfiler) cost = costs.tracer_kernel;
    const auto left = [&](double scale) { return 1 - std::min(0.5, scale * cost / time); };
    changes.effect.factors[task] *= {left(1.5), left(1), left(0.5)};
  }
}

}  // namespace

void remove_profiler_cost(Changes& changes) {
  const model::ProfilerCalibration& costs = changes.calibration.profiler;
  for (std::size_t rank = 0; rank < changes.job.ranks.size(); ++rank) {
    const trace::Trace& trace = changes.job.ranks[rank];
    if (trace.recorder == trace::Recorder::Other) {
      changes.warn(
          fmt::format("{} leaves the host's times in {} as they are: it does not know that profiler's cost",
                      mention("unprofiled"), trace.source));
      continue;
    }
    changes.assume("the profiler's cost is estimated from the events that it recorded, at this host's pace");
    shorten_kernels(changes, rank);
    const ProfilerCost cost(trace, changes.built.ranks[rank], costs,
                            changes.calibration.host.longest_dispatch);
    for (const HostWork& work : changes.built.ranks[rank].host) {
      changes.effect.factors[work.task] *= {cost.share_left(work, 1 + costs.doubt), cost.share_left(work, 1),
                                            cost.share_left(work, 1 - costs.doubt)};
      changes.effect.factors[work.task] *= Factor::within(costs.host_between_runs);
    }
  }
}

}  // namespace gpucast::replay
