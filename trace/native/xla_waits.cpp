#include "trace/native/xla_waits.hpp"

#include <algorithm>
#include <map>

#include "trace/kineto/timestamp.hpp"
#include "trace/silent_waits.hpp"

namespace gpucast::trace {
namespace {

/// Impossible times are refused later.
Span bounded_span(native::Field start, native::Field duration) {
  const Nanoseconds first(std::min(start, static_cast<native::Field>(kLatestTime.count())));
  return {first, first + Nanoseconds(std::min(duration, static_cast<native::Field>(kLongestTrace.count())))};
}

std::vector<QueuedWork> queued_work(const NativeRecords& records) {
  std::unordered_map<native::Field, Nanoseconds> done;
  for (const native::Work& work : records.all<native::Work>())
    done[work.correlation] = std::max(done[work.correlation], bounded_span(work.time, work.duration).end);
  std::vector<QueuedWork> queued;
  for (const native::Call& call : records.all<native::Call>()) {
    if (const auto work = done.find(call.correlation); work != done.end())
      queued.push_back({bounded_span(call.time, call.duration), work->second});
  }
  std::ranges::sort(queued, {}, [](const QueuedWork& work) { return work.call.start; });
  return queued;
}

}  // namespace

std::vector<native::Call> supposed_xla_waits(const NativeRecords& records) {
  const std::vector<native::Range>& edges = records.all<native::Range>();
  if (std::ranges::none_of(
          edges, [&](const auto& edge) { return records.text(edge.name).starts_with("XlaModule"); }))
    return {};
  struct Seen {
    std::vector<Nanoseconds> signs;
    std::vector<Span> calls;
  };
  std::map<native::Field, Seen> threads;
  for (const native::Range& edge : edges)
    threads[edge.thread].signs.push_back(bounded_span(edge.time, 0).start);
  for (const native::Call& call : records.all<native::Call>()) {
    const auto thread = threads.find(call.thread);
    if (thread == threads.end()) continue;
    const Span span = thread->second.calls.emplace_back(bounded_span(call.time, call.duration));
    thread->second.signs.insert(thread->second.signs.end(), {span.start, span.end});
  }
  const std::vector<QueuedWork> queued = queued_work(records);
  std::vector<native::Call> waits;
  for (auto& [thread, seen] : threads) {
    for (const Span silence : find_silent_waits(std::move(seen.signs), std::move(seen.calls), queued)) {
      waits.push_back({.time = static_cast<native::Field>(silence.start.count()),
                       .duration = static_cast<native::Field>(silence.duration().count()),
                       .type = native::CallType::StreamSync,
                       .thread = thread});
    }
  }
  return waits;
}

}  // namespace gpucast::trace
