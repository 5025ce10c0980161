#pragma once

#include <string>
#include <vector>

#include "core/settings/configs.hpp"
#include "replay/usage/usage.hpp"
#include "topology/describe/gpu.hpp"
#include "trace/kernel_facts.hpp"

namespace gpucast::replay {

/// A launch whose counters were measured.
struct KnownLaunch {
  std::size_t name = 0;
  std::size_t gpu = 0;
  trace::Geometry geometry;
  Time time;
  Usage usage;
};

struct KnownKernels {
  std::vector<std::string> names;
  std::vector<topology::Gpu> gpus;
  std::vector<KnownLaunch> launches;
};

/// Reads calibration/usage/kernels.txt. Each line "kernel NAME" is followed by that kernel's launches, as
/// "PROGRAM GPU BLOCKS THREADS SHARED_BYTES MICROSECONDS MEMORY TENSOR ISSUE".
KnownKernels read_known_kernels(const Configs& configs);

}  // namespace gpucast::replay
