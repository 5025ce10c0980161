#include "replay/usage/like_launches.hpp"

#include <algorithm>
#include <cmath>

#include "replay/equivalent_size.hpp"

namespace gpucast::replay {
namespace {

/// Below this a kernel's data may lie in L2, and its start and end count.
constexpr Time kShortKernel = microseconds(30);
/// More blocks for each SM make a GPU no fuller.
constexpr std::int64_t kFillingBlocks = 4;
/// Less than this only holds a reduction's partial results. More holds tiles, and tells how large they are.
constexpr double kLittleSharedBytes = 16 * 1024;

/// Launches whose times differ by more than this, in logarithms, are just different. The name must then
/// decide.
constexpr double kWidestGap = 1.5;

double gap(std::optional<double> one, std::optional<double> other) {
  return one && other ? std::min(kWidestGap, std::abs(*one - *other)) : 0;
}

double tile_gap(int one, int other) {
  if (one == 0 || other == 0) return one == other ? 0 : 0.5;
  return std::abs(std::log(static_cast<double>(one) / other));
}

}  // namespace

LikeLaunches::LikeLaunches(const KnownKernels& known, const topology::Gpu& gpu,
                           const model::UsageCalibration& calibration)
    : calibration_(calibration), sms_(gpu.sms), likeness_(known.names) {
  for (const std::string& name : known.names) names_.push_back({trace::kernel_class(name), tile_width(name)});
  for (const KnownLaunch& launch : known.launches) {
    const Slowdowns to_here = slowdowns_between(known.gpus[launch.gpu], gpu);
    const Balance balance(launch.usage, calibration);
    launches_.push_back({launch.name, measures_of(launch.geometry, launch.time * balance.slowdown(to_here)),
                         balance.usage_after(to_here)});
  }
}

LikeLaunches::Measures LikeLaunches::measures_of(trace::Geometry geometry, Time time) const {
  Measures measures{std::log(time.value), std::log(std::min(time, kShortKernel).value)};
  if (geometry.blocks > 0) {
    measures.blocks = std::log(static_cast<double>(std::min(geometry.blocks, kFillingBlocks * sms_)) / sms_);
    measures.block_time = measures.time - std::log(static_cast<double>(geometry.blocks));
  }
  if (geometry.threads > 0) measures.threads = std::log(geometry.threads);
  if (geometry.shared_bytes > 0)
    measures.shared_memory = std::log(geometry.shared_bytes + kLittleSharedBytes);
  return measures;
}

double LikeLaunches::Measures::thread_time_gap(const Measures& other) const {
  if (!block_time || !other.block_time) return 0;
  return gap(block_time, *other.block_time + (threads && other.threads ? *threads - *other.threads : 0));
}

LikeLaunches::Compared LikeLaunches::compare(const std::string& name) const {
  const NameTraits own{trace::kernel_class(name), tile_width(name)};
  Compared compared{likeness_.to(name), own.tile > 0};
  for (std::size_t index = 0; index < names_.size(); ++index) {
    compared.distances.push_back(
        calibration_.by_name * (1 - compared.likeness[index]) +
        (names_[index].kernel_class == own.kernel_class ? 0 : calibration_.by_class) +
        calibration_.by_tile * tile_gap(names_[index].tile, own.tile));
  }
  return compared;
}

LikeLaunches::Guess LikeLaunches::weigh(const Compared& compared, const Measures& own) const {
  constexpr double kNegligible = 8;
  std::vector<double> distances;
  distances.reserve(launches_.size());
  for (const Launch& launch : launches_) {
    const Measures& other = launch.measures;
    distances.push_back(
        compared.distances[launch.name] + calibration_.by_time * gap(own.time, other.time) +
        calibration_.by_short_time * gap(own.short_time, other.short_time) +
        calibration_.by_thread_time * own.thread_time_gap(other) +
        calibration_.by_blocks * gap(own.blocks, other.blocks) +
        calibration_.by_shared_memory *
            gap(own.shared_memory, other.shared_memory.value_or(std::log(kLittleSharedBytes))));
  }
  const double nearest = std::ranges::min(distances);
  Guess sum;
  double weights = 0;
  for (std::size_t index = 0; index < launches_.size(); ++index) {
    if (distances[index] > nearest + kNegligible) continue;
    const double weight = std::exp(nearest - distances[index]);
    const Launch& launch = launches_[index];
    weights += weight;
    // A time follows this power of the memory's share, so that is what is averaged.
    sum.usage.memory += weight * std::pow(launch.usage.memory, calibration_.overlap);
    sum.usage.tensor += weight * launch.usage.tensor;
    sum.usage.issue += weight * launch.usage.issue;
    sum.likeness += weight * compared.likeness[launch.name];
  }
  return {{std::pow(sum.usage.memory / weights, 1 / calibration_.overlap), sum.usage.tensor / weights,
           sum.usage.issue / weights},
          sum.likeness / weights,
          compared.has_tile};
}

LikeLaunches::Guess LikeLaunches::guess(const std::string& name, trace::Geometry geometry, Time time) {
  auto compared = compared_.find(name);
  if (compared == compared_.end()) compared = compared_.emplace(name, compare(name)).first;
  const int band = duration_band(time);
  const auto [entry, added] = compared->second.guesses.try_emplace({geometry, band});
  if (added) entry->second = weigh(compared->second, measures_of(geometry, band_duration(band)));
  return entry->second;
}

}  // namespace gpucast::replay
