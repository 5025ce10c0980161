#include "device/nccl_job.hpp"

#include <cuda_runtime_api.h>
#include <nccl.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "core/mention.hpp"
#include "device/captured_work.hpp"
#include "device/collective_data.hpp"
#include "device/elements.hpp"
#include "device/nccl_status.hpp"
#include "device/nccl_windows.hpp"

namespace gpucast::device {
namespace {

struct RankData {
  int rank;
  Buffer sent;
  Buffer received;
};

ncclDataType_t nccl_type(DataType type) {
  using enum DataType;
  switch (type) {
    case Fp64: return ncclFloat64;
    case Fp32: return ncclFloat32;
    case Bf16: return ncclBfloat16;
    case Fp16: return ncclFloat16;
    case Int8: return ncclInt8;
    case Int32: return ncclInt32;
    case Int64: return ncclInt64;
    default:
      throw InputError("collectives are not measured in " + name_of(type),
                       "Use fp64, fp32, bf16, fp16, int8, int32 or int64");
  }
}

/// The collectives that are made of sends and receives.
void enqueue_messages(const Collective& collective, std::size_t block, const RankData& data, int ranks,
                      ncclComm_t communicator, cudaStream_t stream) {
  using enum CollectiveKind;
  const CollectiveKind kind = collective.kind;
  const auto stride = block * static_cast<std::size_t>(element_size(collective.dtype).value);
  const auto send = [&](int peer, int share) {
    check_nccl(ncclSend(data.sent.data() + share * stride, block, nccl_type(collective.dtype), peer,
                        communicator, stream));
  };
  const auto receive = [&](int peer, int share) {
    check_nccl(ncclRecv(data.received.data() + share * stride, block, nccl_type(collective.dtype), peer,
                        communicator, stream));
  };
  if (kind == SendRecv) {
    send((data.rank + 1) % ranks, 0);
    receive((data.rank + ranks - 1) % ranks, 0);
    return;
  }
  if (kind == Gather) send(0, 0);
  if (kind == Scatter) receive(0, 0);
  if (kind != AllToAll && data.rank != 0) return;
  for (int peer = 0; peer < ranks; ++peer) {
    if (kind != Gather) send(peer, peer);
    if (kind != Scatter) receive(peer, peer);
  }
}

ncclResult_t enqueue_native(const Collective& collective, std::size_t block, const RankData& data,
                            ncclComm_t communicator, cudaStream_t stream) {
  using enum CollectiveKind;
  const ncclDataType_t type = nccl_type(collective.dtype);
  const std::byte* in = data.sent.data();
  std::byte* out = data.received.data();
  switch (collective.kind) {
    case AllGather: return ncclAllGather(in, out, block, type, communicator, stream);
    case ReduceScatter: return ncclReduceScatter(in, out, block, type, ncclSum, communicator, stream);
    case Broadcast: return ncclBroadcast(in, out, block, type, 0, communicator, stream);
    case Reduce: return ncclReduce(in, out, block, type, ncclSum, 0, communicator, stream);
    default: return ncclAllReduce(in, out, block, type, ncclSum, communicator, stream);
  }
}

void enqueue_collective(const Collective& collective, std::size_t block, const RankData& data, int ranks,
                        ncclComm_t communicator, cudaStream_t stream) {
  if (is_point_to_point(collective.kind) && collective.library == CollectiveLibrary::NcclCopyEngine)
    enqueue_whole_exchange(collective.kind, data.sent, data.received, block, nccl_type(collective.dtype),
                           communicator, stream);
  else if (is_point_to_point(collective.kind))
    enqueue_messages(collective, block, data, ranks, communicator, stream);
  else
    check_nccl(enqueue_native(collective, block, data, communicator, stream));
}

bool holds_expected(const Collective& collective, std::size_t block, const RankData& data, int ranks) {
  std::vector<std::byte> got(block * static_cast<std::size_t>(element_size(collective.dtype).value));
  const std::byte* next = data.received.data();
  for (const std::vector<float>& values : expected_blocks(collective.kind, block, data.rank, ranks)) {
    check(cudaMemcpy(got.data(), next, got.size(), cudaMemcpyDefault), "reading a result");
    next += got.size();
    const std::vector<std::byte> period = encode(values, collective.dtype);
    for (std::size_t at = 0; at < got.size(); at += period.size()) {
      if (std::memcmp(&got[at], period.data(), std::min(period.size(), got.size() - at)) != 0) return false;
    }
  }
  return true;
}

/// Sets an environment variable for a while. An empty value leaves it alone.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    if (!value.empty()) setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// After an error the other ranks cannot be waited for. Otherwise they may still need our last sends.
void release(ncclComm_t communicator) {
  if (std::uncaught_exceptions() > 0)
    ncclCommAbort(communicator);
  else
    ncclCommDestroy(communicator);
}
std::vector<std::shared_ptr<ncclComm>> own_all(const std::vector<ncclComm_t>& communicators) {
  std::vector<std::shared_ptr<ncclComm>> owned;
  owned.reserve(communicators.size());
  for (ncclComm_t communicator : communicators) owned.emplace_back(communicator, release);
  return owned;
}

}  // namespace

std::string nccl_version() {
  const int code = nccl_version_code();
  return std::to_string(code / 10000) + "." + std::to_string(code / 100 % 100) + "." +
         std::to_string(code % 100);
}

std::string new_nccl_token() {
  ncclUniqueId id{};
  check_nccl(ncclGetUniqueId(&id));
  return {id.internal, sizeof id.internal};
}

NcclJob::NcclJob(std::vector<Gpu> gpus, int process, int processes, const std::string& token)
    : gpus_(std::move(gpus)),
      first_rank_(process * static_cast<int>(gpus_.size())),
      ranks_(processes * static_cast<int>(gpus_.size())) {
  ncclUniqueId id{};
  if (token.size() != sizeof id.internal)
    throw InputError("the rendezvous file is not this job's",
                     "Give " + mention("rendezvous") + " a path that does not exist yet");
  token.copy(id.internal, sizeof id.internal);
  for (const Gpu& gpu : gpus_) totals_.emplace_back(gpu, Bytes(sizeof(double)));
  std::vector<ncclComm_t> made(gpus_.size());
  for_each_rank([&](std::size_t local) {
    check_nccl(ncclCommInitRank(&made[local], ranks_, id, first_rank_ + static_cast<int>(local)));
  });
  world_ = own_all(made);
}

void NcclJob::for_each_rank(const std::function<void(std::size_t)>& enqueue) const {
  check_nccl(ncclGroupStart());
  try {
    for (std::size_t local = 0; local < gpus_.size(); ++local) {
      gpus_[local].select();
      enqueue(local);
    }
  } catch (const InputError&) {
    ncclGroupEnd();
    throw;
  }
  check_nccl(ncclGroupEnd());
}

void NcclJob::wait() const {
  for (const Gpu& gpu : gpus_) gpu.wait();
}

double NcclJob::total(double value) const {
  for (std::size_t local = 0; local < gpus_.size(); ++local) {
    const double share = local == 0 ? value : 0;
    gpus_[local].select();
    totals_[local].fill(std::as_bytes(std::span(&share, 1)));
  }
  for_each_rank([&](std::size_t local) {
    std::byte* cell = totals_[local].data();
    check_nccl(
        ncclAllReduce(cell, cell, 1, ncclFloat64, ncclSum, world_[local].get(), gpus_[local].stream()));
  });
  wait();
  check(cudaMemcpy(&value, totals_[0].data(), sizeof value, cudaMemcpyDefault), "reading a result");
  return value;
}

/// NCCL reads NCCL_ALGO, NCCL_PROTO and its policy when it makes a communicator, so each method needs its
/// own.
const NcclJob::Communicators& NcclJob::communicators_for(const Collective& collective) {
  const std::string algorithm = collective.algorithm ? fold(name_of(*collective.algorithm)) : "";
  const std::string protocol = collective.protocol ? name_of(*collective.protocol) : "";
  const bool copies = collective.library == CollectiveLibrary::NcclCopyEngine;
  const std::string method = copies ? name_of(collective.library) : algorithm + protocol;
  if (method.empty()) return world_;
  if (method == forced_method_) return forced_;
  std::optional<ncclConfig_t> config;
  if (copies) config = copy_engine_config();
  if (nccl_version_code() < 22400) {
    throw InputError("NCCL " + nccl_version() + " may silently run another algorithm than the one asked for",
                     "Use NCCL 2.24 or later");
  }
  forced_method_.clear();
  forced_.clear();
  const ScopedVariable forced_algorithm("NCCL_ALGO", algorithm);
  const ScopedVariable forced_protocol("NCCL_PROTO", protocol);
  std::vector<ncclComm_t> made(gpus_.size());
  for_each_rank([&](std::size_t local) {
    check_nccl(ncclCommSplit(world_[local].get(), 0, first_rank_ + static_cast<int>(local), &made[local],
                             config ? &*config : nullptr));
  });
  forced_ = own_all(made);
  forced_method_ = method;
  return forced_;
}

void NcclJob::add_group(const std::vector<int>& members) {
  const bool member = std::ranges::count(members, first_rank_) > 0;
  ncclComm_t made = nullptr;
  check_nccl(
      ncclCommSplit(world_.front().get(), member ? 0 : NCCL_SPLIT_NOCOLOR, first_rank_, &made, nullptr));
  groups_.push_back(member ? own_all({made}).front() : nullptr);
}

Launch NcclJob::prepare(const Collective& collective, std::size_t group, const Gpu& gpu) const {
  const std::shared_ptr<ncclComm> communicator = groups_.at(group);
  int rank = 0;
  int ranks = 0;
  check_nccl(ncclCommUserRank(communicator.get(), &rank));
  check_nccl(ncclCommCount(communicator.get(), &ranks));
  Collective padded = collective;  // A smaller share would round down to nothing.
  padded.size = std::max(collective.size, Bytes(16.0 * ranks));
  const CollectiveCounts counts = counts_of(padded, ranks);
  const Bytes element = element_size(collective.dtype);
  const RankData data{rank, Buffer(gpu, static_cast<double>(counts.sent) * element),
                      Buffer(gpu, static_cast<double>(counts.received) * element)};
  data.sent.fill(encode(sent_values(collective.kind, rank, ranks), collective.dtype));
  return [padded, counts, data, ranks, communicator, gpu] {
    check_nccl(ncclGroupStart());
    enqueue_collective(padded, counts.block, data, ranks, communicator.get(), gpu.stream());
    check_nccl(ncclGroupEnd());
  };
}

CollectiveTiming NcclJob::measure(const Collective& collective, int warmup, int calls) {
  const Communicators& communicators = communicators_for(collective);
  const CollectiveCounts counts = counts_of(collective, ranks_);
  const Bytes element = element_size(collective.dtype);
  std::vector<RankData> data;
  std::vector<Stopwatch> stopwatches;
  const bool in_windows = collective.library != CollectiveLibrary::Nccl;
  const auto buffer = [&](const Gpu& gpu, std::size_t count) {
    const Bytes size = static_cast<double>(count) * element;
    return in_windows ? window_buffer(gpu, size) : Buffer(gpu, size);
  };
  try {
    for (const Gpu& gpu : gpus_) {
      const int rank = first_rank_ + static_cast<int>(data.size());
      data.push_back({rank, buffer(gpu, counts.sent), buffer(gpu, counts.received)});
      data.back().sent.fill(encode(sent_values(collective.kind, rank, ranks_), collective.dtype));
      data.back().received.fill(std::vector(4096, std::byte{0xff}));
      stopwatches.emplace_back(gpu);
    }
  } catch (const Unsupported& error) {
    // Other processes may have had the room, so this one cannot just go on to the next measurement.
    throw InputError(error.problem(), error.remedy());
  }
  SymmetricWindows windows;
  if (in_windows) {
    for_each_rank([&](std::size_t local) {
      windows.add(communicators[local].get(), data[local].sent);
      windows.add(communicators[local].get(), data[local].received);
    });
  }
  const auto run = [&](int times) {
    for (int call = 0; call < times; ++call) {
      for_each_rank([&](std::size_t local) {
        enqueue_collective(collective, counts.block, data[local], ranks_, communicators[local].get(),
                           gpus_[local].stream());
      });
    }
  };
  run(1);
  wait();
  const bool right = std::ranges::all_of(
      data, [&](const RankData& own) { return holds_expected(collective, counts.block, own, ranks_); });
  run(warmup);
  std::optional<CapturedWork> graph;
  if (launch_of(collective) == LaunchMode::Graph) {
    wait();
    graph.emplace(gpus_, [&] { run(calls); });
    graph->launch();  // The first launch also uploads it.
  }
  wait();
  const bool correct = total(right ? 0 : 1) == 0;  // Also lines the ranks up for the timed calls.
  for (const Stopwatch& stopwatch : stopwatches) stopwatch.start();
  graph ? graph->launch() : run(calls);
  for (const Stopwatch& stopwatch : stopwatches) stopwatch.stop();
  Time sum;
  for (const Stopwatch& stopwatch : stopwatches) sum += stopwatch.elapsed();
  return {Time(total(sum.value)) / ranks_ / calls, correct, !windows.are_mapped()};
}

}  // namespace gpucast::device
