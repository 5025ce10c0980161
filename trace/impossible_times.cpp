#include "trace/impossible_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/quantity_text.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace gpucast::trace {
namespace {

/// No drift between the clocks of a host and its GPU comes near this.
constexpr Nanoseconds kFarFromItsPlace = std::chrono::seconds(1);
/// A dependent launch may overlap its predecessor, and even end a little before it.
constexpr Nanoseconds kLongestOutliving = std::chrono::microseconds(100);
/// A GPU's clock may lag, so only work that outlives a synchronisation by this, and tenfold, is wrong.
constexpr Nanoseconds kLongestPastSync = std::chrono::milliseconds(1);

/// When the first synchronisation of the whole device after its launch returned.
std::optional<Nanoseconds> synchronised_at(const Trace& trace, const Activity& activity) {
  const bool one_device = std::ranges::all_of(trace.streams, [&](const Stream& stream) {
    return stream.device == trace.streams[activity.stream].device;
  });
  if (!activity.launch || !one_device) return std::nullopt;
  const Nanoseconds launched = trace.calls[*activity.launch].span.end;
  for (auto call = trace.calls.begin() + static_cast<std::ptrdiff_t>(*activity.launch);
       call != trace.calls.end(); ++call) {
    if (call->kind == CallKind::DeviceSync && call->span.start >= launched &&
        contains(trace.names[call->name], "Synchronize"))
      return call->span.end;
  }
  return std::nullopt;
}

}  // namespace

std::vector<bool> find_misplaced(std::span<const Activity> activities,
                                 const IdTable<CallId, HostCall>& calls) {
  std::vector<bool> misplaced(activities.size());
  const auto delay_of = [&](const Activity& activity) {
    return activity.span.start - calls[*activity.launch].span.start;
  };
  std::vector<std::size_t> launched;
  std::vector<Nanoseconds> delays;
  for (std::size_t index = 0; index < activities.size(); ++index) {
    if (!activities[index].launch) continue;
    launched.push_back(index);
    delays.push_back(delay_of(activities[index]));
  }
  if (delays.empty()) return misplaced;
  const auto [least, most] = std::ranges::minmax(delays);
  if (most - least < kFarFromItsPlace) return misplaced;

  const Nanoseconds earliest = std::min(Nanoseconds(0), quantile(std::move(delays), 0.5)) - kFarFromItsPlace;
  std::ranges::stable_sort(launched, std::greater(),
                           [&](std::size_t index) { return activities[index].launch; });
  std::map<StreamId, const Activity*> next_on_stream;
  for (const std::size_t index : launched) {
    const Activity& activity = activities[index];
    const Activity*& next = next_on_stream[activity.stream];
    const bool overtaken = next != nullptr &&
                           calls[*activity.launch].span.end <= calls[*next->launch].span.start &&
                           activity.span.start > next->span.start + kFarFromItsPlace;
    misplaced[index] = delay_of(activity) < earliest || overtaken;
    if (!misplaced[index]) next = &activity;
  }
  return misplaced;
}

void cut_impossible_durations(Trace& trace, const Warn& warn) {
  std::size_t count = 0;
  std::string first;
  const auto cut = [&](Activity& activity, Nanoseconds end) {
    if (count++ == 0)
      first = fmt::format("{}, from {} to {}", quote(trace.names[activity.name]),
                          to_string(to_time(activity.span.duration())),
                          to_string(to_time(end - activity.span.start)));
    activity.span.end = end;
  };

  IdTable<StreamId, Activity*> last(trace.streams.size());
  for (Activity& activity : trace.activities) {
    Activity* const before = std::exchange(last[activity.stream], &activity);
    // The branches of one graph may be reported on one stream.
    if (before != nullptr && before->launch != activity.launch &&
        before->span.end > activity.span.end + kLongestOutliving)
      cut(*before, activity.span.start);
  }
  for (Activity* const activity : last) {
    const std::optional<Nanoseconds> done =
        activity != nullptr ? synchronised_at(trace, *activity) : std::nullopt;
    if (done && *done > activity->span.start && activity->span.end - *done > kLongestPastSync &&
        (activity->span.end - *done) / 10 > *done - activity->span.start)
      cut(*activity, *done);
  }
  if (count > 0) {
    warn(fmt::format(
        "{}: shortened {} that outlasted later work on its stream, or a synchronisation; the first is {}",
        trace.source, count_of(count, "GPU event"), first));
  }
}

}  // namespace gpucast::trace
