#pragma once

#include <optional>

#include "replay/usage/known_kernels.hpp"
#include "replay/usage/name_likeness.hpp"
#include "trace/kernel_class.hpp"

namespace gpucast::replay {

/// Takes a kernel's usage from the measured launches that are most like it in name, geometry and duration.
class LikeLaunches {
 public:
  /// For kernels that ran on `gpu`.
  LikeLaunches(const KnownKernels& known, const topology::Gpu& gpu,
               const model::UsageCalibration& calibration);

  struct Guess {
    Usage usage;
    double likeness = 0;   ///< Of the names that it comes from.
    bool by_tile = false;  ///< Its own name gives its tile.
  };
  Guess guess(const std::string& name, trace::Geometry geometry, Time time);

 private:
  struct NameTraits {
    trace::KernelClass kernel_class = trace::KernelClass::Other;
    int tile = 0;
  };
  /// Logarithms. The last four are unset where the trace does not say.
  struct Measures {
    double time = 0;
    double short_time = 0;
    std::optional<double> block_time;
    std::optional<double> blocks;
    std::optional<double> threads;
    std::optional<double> shared_memory;

    /// A launch that does not give its threads is taken to have the other's.
    double thread_time_gap(const Measures& other) const;
  };
  struct Launch {
    std::size_t name = 0;
    Measures measures;
    Usage usage;
  };
  struct Compared {
    std::vector<double> likeness;  ///< To each known name, as are `distances`.
    bool has_tile = false;
    std::vector<double> distances;
    std::map<std::pair<trace::Geometry, int>, Guess> guesses;
  };

  Measures measures_of(trace::Geometry geometry, Time time) const;
  Compared compare(const std::string& name) const;
  Guess weigh(const Compared& compared, const Measures& own) const;

  const model::UsageCalibration& calibration_;
  int sms_;
  NameLikeness likeness_;
  std::vector<NameTraits> names_;
  std::vector<Launch> launches_;  ///< As they would run on this GPU.
  std::map<std::string, Compared> compared_;
};

}  // namespace gpucast::replay
