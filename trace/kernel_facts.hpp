#pragma once

#include <compare>
#include <cstdint>

#include "core/data_type.hpp"

// What a trace may say of a kernel, beside the operation that it ran.
namespace gpucast::trace {

/// How it was launched. Each is zero where the trace does not say.
struct Geometry {
  std::int64_t blocks = 0;
  int threads = 0;  ///< Of one block, as is its shared memory.
  int shared_bytes = 0;

  auto operator<=>(const Geometry&) const = default;
};

inline constexpr std::int64_t kMostBlocks = std::int64_t{1} << 40;

/// From the counts in a file, of which any that no GPU could launch is left at zero.
constexpr Geometry geometry_of(std::int64_t blocks, std::int64_t threads, std::int64_t shared_bytes) {
  constexpr std::int64_t kMostThreads = 1024;
  constexpr std::int64_t kMostSharedBytes = 1 << 24;
  const auto within = [](std::int64_t count, std::int64_t most) {
    return count > 0 && count <= most ? count : 0;
  };
  return {within(blocks, kMostBlocks), static_cast<int>(within(threads, kMostThreads)),
          static_cast<int>(within(shared_bytes, kMostSharedBytes))};
}

/// What its operator's tensors amount to, where the model has no time for that operator. It covers the
/// activities that are part of it.
struct Footprint {
  Bytes read;
  Bytes written;
  Flops tensor_work;
  DataType dtype = DataType::Bf16;  ///< Of that work.

  auto operator<=>(const Footprint&) const = default;
};

/// What the GPU counted while it ran.
struct Counters {
  Bytes read;  ///< From GPU memory, past the caches.
  Bytes written;
  double tensor_active = 0;  ///< The share of the cycles in which the tensor cores worked.
  double issue_active = 0;   ///< The share of the instructions that the SMs could have issued.
};

}  // namespace gpucast::trace
