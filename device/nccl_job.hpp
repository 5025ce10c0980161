#pragma once

#include <functional>
#include <vector>

#include "core/collective.hpp"
#include "device/timer.hpp"

struct ncclComm;

namespace gpucast::device {

/// Such as "2.28.9".
std::string nccl_version();

/// The token by which the processes of a job find each other. The first process makes it.
std::string new_nccl_token();

struct CollectiveTiming {
  Time time;            ///< Of one call, averaged over the ranks as nccl-tests does.
  bool correct;         ///< Every element on every rank.
  bool lacked_windows;  ///< The library needs them, so NCCL ran its ordinary collective instead.
};

/// This process's ranks in an NCCL job. Every process must make the same calls in the same order.
class NcclJob {
 public:
  /// Each process brings the same number of GPUs.
  NcclJob(std::vector<Gpu> gpus, int process, int processes, const std::string& token);

  int ranks() const { return ranks_; }

  /// The sum of `value` over the processes.
  double total(double value) const;

  /// Checks one out-of-place call, then times `calls` of them. Throws Unsupported if NCCL cannot run it with
  /// the algorithm and protocol that it names.
  CollectiveTiming measure(const Collective& collective, int warmup, int calls);

  /// Adds a group of processes that have one GPU each. Every process calls it, whether a member or not.
  void add_group(const std::vector<int>& members);

  /// A collective among the members of the `group`-th group, on the stream of `gpu`.
  Launch prepare(const Collective& collective, std::size_t group, const Gpu& gpu) const;

 private:
  using Communicators = std::vector<std::shared_ptr<ncclComm>>;

  const Communicators& communicators_for(const Collective& collective);
  void for_each_rank(const std::function<void(std::size_t)>& enqueue) const;
  void wait() const;

  std::vector<Gpu> gpus_;
  int first_rank_;
  int ranks_;
  std::vector<Buffer> totals_;
  Communicators world_;
  Communicators groups_;  ///< Null where this process is no member.
  Communicators forced_;
  std::string forced_method_;
};

}  // namespace gpucast::device
