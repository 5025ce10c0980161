#include "tests/fake_cuda/fake_cuda.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

namespace gpucast::fake {
namespace {

constexpr auto kFunctions = std::to_array<const char*>(
    {"INVALID", "cuLaunchKernel", "cuStreamSynchronize", "cuEventRecord", "cuStreamWaitEvent_ptsz",
     "cuGraphLaunch", "cuProfilerStart", "cuProfilerStop", "cuStreamBeginCapture_v2", "cuStreamEndCapture",
     "cuCtxGetCurrent"});
constexpr std::size_t kRecordBytes = 256;

struct FakeState {
  std::recursive_mutex mutex;
  CUpti_CallbackFunc subscriber = nullptr;
  std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> callbacks;
  std::set<CUpti_ActivityKind> kinds;
  CUpti_TimestampCallbackFunc clock = []() -> std::uint64_t {
    return std::chrono::system_clock::now().time_since_epoch().count();
  };
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::uint8_t* buffer = nullptr;
  std::size_t size = 0;
  std::size_t used = 0;
  std::vector<CUpti_ActivityKernel9> unfinished;  ///< They hold the buffer, and show only in a forced flush.
  std::size_t dropped = 0;
  std::uint32_t correlation = 0;
  std::set<std::string> names;
  std::map<std::uint64_t, std::uint64_t> busy_until;
  std::uint32_t device = 0;
  std::vector<CUpti_ActivityKernel9> kernels;
};

FakeState& state() {
  static FakeState* const kState = new FakeState();  // NOLINT: it must outlast the exit handlers.
  return *kState;
}

std::uint32_t& correlation_of_thread() {
  thread_local std::uint32_t correlation = 0;
  return correlation;
}

void hand_back_buffer() {
  FakeState& s = state();
  if (s.buffer != nullptr) s.complete(nullptr, 0, std::exchange(s.buffer, nullptr), s.size, s.used);
}

template <class Record>
void add_record(const Record& record) {
  static_assert(sizeof record <= kRecordBytes);
  FakeState& s = state();
  if (!s.kinds.contains(record.kind)) return;
  if (s.used + kRecordBytes > s.size) hand_back_buffer();
  if (s.buffer == nullptr) {
    std::size_t most_records = 0;
    s.request(&s.buffer, &s.size, &most_records);
    s.used = 0;
  }
  if (s.buffer != nullptr)
    std::memcpy(s.buffer + std::exchange(s.used, s.used + kRecordBytes), &record, sizeof record);
}

bool is_enabled(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  const std::scoped_lock lock(state().mutex);
  return state().callbacks.contains({domain, id});
}

void notify(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (is_enabled(domain, id)) state().subscriber(nullptr, domain, id, data);
}

template <class Change>
CUptiResult locked(const Change& change) {
  const std::scoped_lock lock(state().mutex);
  change(state());
  return CUPTI_SUCCESS;
}

template <class Number, class Value>
CUptiResult answer(Number* out, Value value) {
  *out = static_cast<Number>(value);
  return CUPTI_SUCCESS;
}

}  // namespace

void start_cuda() {
  if (const char* const path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
  CUpti_ActivityDevice4 device{CUPTI_ACTIVITY_KIND_DEVICE};
  device.name = "NVIDIA H100 80GB HBM3";
  locked([&](FakeState& /*state*/) { add_record(device); });
  use_device(0);
}

void use_device(std::uint32_t device) {
  locked([&](FakeState& s) { s.device = device; });
  const CUpti_ResourceData context{};
  notify(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &context);
}

void call(const std::string& name, std::array<std::uint64_t, 2> arguments,
          const std::function<void()>& body) {
  const auto id = static_cast<CUpti_CallbackId>(std::ranges::find(kFunctions, name) - kFunctions.begin());
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{CUPTI_API_ENTER, name.c_str(), arguments.data(), &result};
  locked([&](FakeState& s) { data.correlationId = correlation_of_thread() = ++s.correlation; });
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  body();
  data.callbackSite = CUPTI_API_EXIT;
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
}

void queue_kernel(const std::string& name, std::uint64_t stream, std::uint64_t nanoseconds,
                  std::uint64_t node) {
  locked([&](FakeState& s) {
    CUpti_ActivityKernel9 kernel{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
    kernel.name = s.names.insert(name).first->c_str();
    kernel.streamId = static_cast<std::uint32_t>(stream);
    kernel.deviceId = s.device;
    kernel.correlationId = correlation_of_thread();
    kernel.graphNodeId = node;
    kernel.gridX = 5;
    kernel.gridY = 3;
    kernel.blockX = 32;
    kernel.blockY = 4;
    kernel.staticSharedMemory = 48;
    kernel.dynamicSharedMemory = 4000;
    kernel.gridZ = kernel.blockZ = 2;
    if (nanoseconds > 0) {
      kernel.start = std::max(s.clock(), s.busy_until[stream]) + 1000;
      kernel.end = s.busy_until[stream] = kernel.start + nanoseconds;
    }
    if (nanoseconds == 0) {
      s.unfinished.push_back(kernel);
    } else {
      s.kernels.push_back(kernel);
      add_record(kernel);
    }
  });
}

void wait_for_stream(std::uint64_t stream) {
  while (state().clock() < state().busy_until[stream]) std::this_thread::yield();
}

void tell_of_graph(CUpti_CallbackId change, std::uint64_t node, std::uint64_t other) {
  CUpti_GraphData graph{};
  graph.node = std::bit_cast<CUgraphNode>(node);
  graph.originalNode = graph.dependency = std::bit_cast<CUgraphNode>(other);
  const CUpti_ResourceData data{.resourceDescriptor = &graph};
  notify(CUPTI_CB_DOMAIN_RESOURCE, change, &data);
}

std::atomic<int>& sampling_runs() {
  static std::atomic<int> runs;
  return runs;
}

std::atomic<int>& samplers_held() {
  static std::atomic<int> held;
  return held;
}

std::uint64_t gpu_time() { return state().clock(); }

std::vector<CUpti_ActivityKernel9> kernels_between(std::uint64_t start, std::uint64_t end) {
  std::vector<CUpti_ActivityKernel9> found;
  locked([&](FakeState& s) {
    std::ranges::copy_if(s.kernels, std::back_inserter(found),
                         [&](const auto& kernel) { return kernel.start < end && kernel.end > start; });
  });
  return found;
}

void drop_records(std::size_t count) {
  locked([&](FakeState& s) { s.dropped += count; });
}

int hooks_in_use() {
  const std::scoped_lock lock(state().mutex);
  return static_cast<int>(state().kinds.count(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)) +
         (is_enabled(CUPTI_CB_DOMAIN_DRIVER_API, 1) ? 1 : 0) + (is_logging() ? 1 : 0);
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

CUptiResult cuptiGetVersion(uint32_t* version) { return answer(version, CUPTI_API_VERSION); }
CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** text) {
  return answer(text, "an error");
}
CUptiResult cuptiGetDeviceId(CUcontext /*context*/, uint32_t* device) {
  return answer(device, state().device);
}

CUptiResult cuptiGetStreamIdEx(CUcontext /*context*/, CUstream stream, uint8_t /*per_thread*/, uint32_t* id) {
  return answer(id, std::bit_cast<std::uint64_t>(stream));
}

CUptiResult cuptiGetGraphNodeId(CUgraphNode node, uint64_t* id) {
  return answer(id, std::bit_cast<std::uint64_t>(node));
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback, void* /*user*/) {
  if (state().subscriber != nullptr) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  return answer(&state().subscriber, callback);
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  return locked([&](FakeState& s) {
    s.callbacks.erase({domain, id});
    if (enable != 0) s.callbacks.emplace(domain, id);
  });
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain /*domain*/, uint32_t id, const char** name) {
  return id < kFunctions.size() ? answer(name, kFunctions[id]) : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  return locked([&](FakeState& s) {
    s.request = request;
    s.complete = complete;
  });
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  return answer(&state().clock, clock);
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  return locked([&](FakeState& s) { s.kinds.insert(kind); });
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  return locked([&](FakeState& s) { s.kinds.erase(kind); });
}

CUptiResult cuptiActivityFlushAll(uint32_t forced) {
  return locked([&](FakeState& s) {
    if (forced == 0 && !s.unfinished.empty()) return;
    for (const CUpti_ActivityKernel9& kernel : std::exchange(s.unfinished, {})) add_record(kernel);
    hand_back_buffer();
  });
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, CUpti_Activity** record) {
  std::uint8_t* const next =
      *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + kRecordBytes;
  if (next >= buffer + used) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return (*record)->kind == CUPTI_ACTIVITY_KIND_INVALID ? CUPTI_ERROR_INVALID_KIND : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, uint32_t /*stream*/, size_t* dropped) {
  return locked([&](FakeState& s) { *dropped = std::exchange(s.dropped, 0); });
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace gpucast::fake
