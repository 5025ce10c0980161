#include "trace/silent_waits.hpp"

#include <algorithm>

namespace gpucast::trace {

std::vector<Span> find_silent_waits(std::vector<Nanoseconds> signs, std::vector<Span> explained,
                                    std::span<const QueuedWork> launches) {
  // A callback on another thread wakes the waiting one, which took 0.1 to 0.7 ms in our traces.
  constexpr Nanoseconds kLongestWakeUp = std::chrono::milliseconds(1);
  std::ranges::sort(signs);
  std::ranges::sort(explained, {}, &Span::start);
  std::vector<Span> waits;
  auto launch = launches.begin();
  auto known = explained.begin();
  Nanoseconds done = Nanoseconds::min();
  Nanoseconds explained_until = Nanoseconds::min();
  for (std::size_t index = 1; index < signs.size(); ++index) {
    Span silence{signs[index - 1], signs[index]};
    // Other threads may launch for this one.
    for (; launch != launches.end() && launch->call.start < silence.end; ++launch) {
      done = std::max(done, launch->done);
      silence.start = std::max(silence.start, launch->call.end);
    }
    for (; known != explained.end() && known->start < silence.end; ++known)
      explained_until = std::max(explained_until, known->end);
    if (explained_until > silence.start || done < silence.start + kShortestWait || done > silence.end)
      continue;
    if (silence.end - done < std::min(kLongestWakeUp, done - silence.start)) waits.push_back(silence);
  }
  return waits;
}

}  // namespace gpucast::trace
