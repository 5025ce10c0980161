#include "device/nccl_windows.hpp"

#include <algorithm>
#include <exception>

#include "device/nccl_status.hpp"

namespace gpucast::device {
namespace {

[[noreturn]] void refuse_windows() {
  throw Unsupported("symmetric windows are measured from NCCL 2.28 on", "Build and run with such an NCCL");
}

}  // namespace

#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 28, 0)

Buffer window_buffer(const Gpu& gpu, Bytes size) {
  if (nccl_version_code() < NCCL_VERSION(2, 28, 0)) refuse_windows();
  gpu.select();
  void* memory = nullptr;
  check_nccl(ncclMemAlloc(&memory, static_cast<std::size_t>(size.value)));
  return {std::shared_ptr<std::byte>(static_cast<std::byte*>(memory), ncclMemFree), size};
}

ncclConfig_t copy_engine_config() {
  if (nccl_version_code() < NCCL_VERSION(2, 28, 0)) refuse_windows();
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.CTAPolicy = NCCL_CTA_POLICY_ZERO;
  return config;
}

void enqueue_whole_exchange(CollectiveKind kind, const Buffer& sent, const Buffer& received,
                            std::size_t block, ncclDataType_t type, ncclComm_t communicator,
                            cudaStream_t stream) {
  if (kind == CollectiveKind::AllToAll) {
    check_nccl(ncclAlltoAll(sent.data(), received.data(), block, type, communicator, stream));
  } else {
    const auto rooted = kind == CollectiveKind::Gather ? ncclGather : ncclScatter;
    check_nccl(rooted(sent.data(), received.data(), block, type, 0, communicator, stream));
  }
}

struct SymmetricWindows::Window {
  explicit Window(ncclComm_t owner) : communicator(owner) {}
  ~Window() {
    // After an error the communicator is aborted, which frees its windows.
    if (handle != nullptr && std::uncaught_exceptions() == 0) ncclCommWindowDeregister(communicator, handle);
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  ncclComm_t communicator;
  ncclWindow_t handle = nullptr;  ///< NCCL sets it when the group call ends, so it must not move.
};

void SymmetricWindows::add(ncclComm_t communicator, const Buffer& buffer) {
  Window& window = *windows_.emplace_back(std::make_shared<Window>(communicator));
  check_nccl(ncclCommWindowRegister(communicator, buffer.data(), buffer.size(), &window.handle,
                                    NCCL_WIN_COLL_SYMMETRIC));
}

bool SymmetricWindows::are_mapped() const {
  // A window's handle is for kernels, so it lies in GPU memory. A plain buffer's does not.
  return std::ranges::all_of(windows_, [](const std::shared_ptr<Window>& window) {
    if (window->handle == nullptr) return false;
    cudaPointerAttributes place{};
    check(cudaPointerGetAttributes(&place, window->handle), "finding a window");
    return place.type == cudaMemoryTypeDevice;
  });
}

#else

Buffer window_buffer(const Gpu& /*gpu*/, Bytes /*size*/) { refuse_windows(); }
ncclConfig_t copy_engine_config() { refuse_windows(); }
void enqueue_whole_exchange(CollectiveKind /*kind*/, const Buffer& /*sent*/, const Buffer& /*received*/,
                            std::size_t /*block*/, ncclDataType_t /*type*/, ncclComm_t /*communicator*/,
                            cudaStream_t /*stream*/) {
  refuse_windows();
}
void SymmetricWindows::add(ncclComm_t /*communicator*/, const Buffer& /*buffer*/) { refuse_windows(); }
bool SymmetricWindows::are_mapped() const { return windows_.empty(); }

#endif

}  // namespace gpucast::device
