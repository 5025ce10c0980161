#pragma once

#include <map>

#include "device/timer.hpp"

struct CUlib_st;
struct CUkern_st;

namespace gpucast::device {

/// Kernels that run until a deadline, in place of those that cannot be run again. Ending takes a little
/// longer. A launch refers to this object and to its `gpu`, which must outlive it.
class StandIns {
 public:
  explicit StandIns(const Gpu& gpu);

  /// Waits on one thread, and leaves the GPU to other streams.
  Launch idle(const Gpu& gpu, Time duration) const;
  /// Copies memory on every SM, so that it draws power and evicts the cache as a real kernel does.
  Launch busy(const Gpu& gpu, Time duration);

 private:
  /// Where a kernel's blocks agree on its deadline. Launches use two words in turn, each clearing the other.
  struct Deadlines {
    explicit Deadlines(const Gpu& gpu);

    Buffer words;
    std::size_t turn = 0;
  };

  std::shared_ptr<CUlib_st> library_;
  CUkern_st* idle_kernel_ = nullptr;
  CUkern_st* busy_kernel_ = nullptr;
  int multiprocessors_ = 0;
  Buffer ballast_;
  std::map<cudaStream_t, Deadlines> deadlines_;
};

/// A point of one stream that others can wait for.
class Milestone {
 public:
  Milestone();

  void reach(const Gpu& gpu) const;
  void await(const Gpu& gpu) const;

 private:
  std::shared_ptr<CUevent_st> event_;
};

}  // namespace gpucast::device
