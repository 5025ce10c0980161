#pragma once

#include <nccl.h>

#include <vector>

#include "core/collective.hpp"
#include "device/gpu.hpp"

// What NCCL's symmetric kernels and copy-engine collectives need. With an NCCL before 2.28, each throws
// Unsupported.
namespace gpucast::device {

/// Memory that can be registered as a window.
Buffer window_buffer(const Gpu& gpu, Bytes size);

/// For a communicator that prefers the copy engines.
ncclConfig_t copy_engine_config();

/// An all-to-all, gather or scatter as one call, since NCCL gives no sends and receives to the copy engines.
void enqueue_whole_exchange(CollectiveKind kind, const Buffer& sent, const Buffer& received,
                            std::size_t block, ncclDataType_t type, ncclComm_t communicator,
                            cudaStream_t stream);

/// Keeps buffers registered while it lives. They and their communicators must outlive it.
class SymmetricWindows {
 public:
  /// Every rank adds a buffer of the same size, and a process does so for all of its ranks in one group call.
  void add(ncclComm_t communicator, const Buffer& buffer);

  /// Where GPUs cannot map each other's memory, NCCL registers a plain buffer instead, and says nothing.
  bool are_mapped() const;

 private:
  struct Window;
  std::vector<std::shared_ptr<Window>> windows_;
};

}  // namespace gpucast::device
