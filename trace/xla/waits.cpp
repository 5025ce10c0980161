#include "trace/xla/waits.hpp"

#include <algorithm>

namespace gpucast::trace {
namespace {

bool waits_for_gpu(std::string_view name, Nanoseconds duration) {
  // The semaphore limits the programs in flight, and is passed at every call.
  if (name.starts_with("ComputeSemaphoreAcquire")) return duration > kShortestWait;
  return name.ends_with("block_until_ready") || contains(name, "BlockHostUntil") ||
         name == "np.asarray(jax.Array)" || (name.starts_with("$array.py") && name.ends_with(" _value"));
}

std::vector<XlaWait> named_waits(const XlaProfile& profile, std::span<const XlaEvent* const> thread) {
  std::vector<XlaWait> waits;
  for (const XlaEvent* const event : thread) {
    if (!waits.empty() && event->span.start < waits.back().span.end) {
      // To fetch a value is to queue a copy and then wait.
      if (event->correlation) waits.back().span.start = std::min(event->span.end, waits.back().span.end);
    } else if (waits_for_gpu(profile.texts[event->name], event->span.duration())) {
      waits.push_back({event->span, true});
    }
  }
  return waits;
}

}  // namespace

std::vector<XlaWait> find_xla_waits(const XlaProfile& profile, std::span<const XlaEvent* const> thread,
                                    std::span<const QueuedWork> launches) {
  std::vector<XlaWait> waits = named_waits(profile, thread);
  std::vector<Span> explained;
  std::vector<Nanoseconds> signs;
  explained.reserve(waits.size());
  for (const XlaWait& wait : waits) explained.push_back(wait.span);
  for (const XlaEvent* const event : thread) {
    signs.insert(signs.end(), {event->span.start, event->span.end});
    if (event->correlation) explained.push_back(event->span);
  }
  for (const Span silence : find_silent_waits(std::move(signs), std::move(explained), launches))
    waits.push_back({silence});
  return waits;
}

}  // namespace gpucast::trace
