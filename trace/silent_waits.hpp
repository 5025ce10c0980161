#pragma once

#include <span>

#include "trace/trace.hpp"

// JAX waits for the GPU on a future, so no CUDA call shows it.
namespace gpucast::trace {

inline constexpr Nanoseconds kShortestWait = std::chrono::microseconds(100);
inline constexpr std::string_view kWaitForAResult = "(wait for a result)";

/// A call, and when the last of the work that it queued ended.
struct QueuedWork {
  Span call;
  Nanoseconds done{};
};

/// A thread's silences that end just after all that had been queued. `signs` are the moments at which it was
/// seen, `explained` its calls and known waits, and `launches` those of all threads, in order of start.
std::vector<Span> find_silent_waits(std::vector<Nanoseconds> signs, std::vector<Span> explained,
                                    std::span<const QueuedWork> launches);

}  // namespace gpucast::trace
