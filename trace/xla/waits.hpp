#pragma once

#include <span>

#include "trace/silent_waits.hpp"
#include "trace/xla/profile.hpp"

namespace gpucast::trace {

struct XlaWait {
  Span span;
  bool named = false;  ///< By an event, and not only by the thread's silence.
};

/// The events that are known to wait for the GPU, and the silences that seem to. Both inputs are in order of
/// start.
std::vector<XlaWait> find_xla_waits(const XlaProfile& profile, std::span<const XlaEvent* const> thread,
                                    std::span<const QueuedWork> launches);

}  // namespace gpucast::trace
