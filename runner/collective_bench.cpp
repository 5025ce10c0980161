#include <cstdlib>

#include "device/collective_data.hpp"
#include "device/nccl_job.hpp"
#include "runner/bench.hpp"
#include "runner/launcher.hpp"
#include "runner/plan.hpp"

namespace gpucast::runner {
namespace {

std::vector<device::Gpu> own_gpus(const Arguments& arguments, const ProcessRank& placement) {
  const int visible = device::gpu_count();
  const int count = arguments.integer("--gpus", 1).value_or(placement.processes > 1 ? 1 : visible);
  // A launcher may show each process only its own GPUs.
  const int first =
      arguments.integer("--device", 0).value_or(count >= visible ? 0 : placement.local_process * count);
  std::vector<device::Gpu> gpus;
  while (std::ssize(gpus) < count) gpus.emplace_back(first + static_cast<int>(gpus.size()));
  if (count == 1 && placement.processes == 1)
    throw InputError("a collective needs two or more ranks",
                     "Use more GPUs with -g, or more processes with mpirun or srun");
  return gpus;
}

GpuSet shape_of(const device::NcclJob& job, const ProcessRank& placement) {
  const int nodes = static_cast<int>(job.total(placement.local_process == 0 ? 1 : 0));
  if (nodes == 0 || placement.processes % nodes != 0 ||
      job.total(placement.local_process >= placement.processes / nodes ? 1 : 0) > 0)
    throw InputError("the nodes have unequal numbers of processes", "Start the same number on each");
  return {nodes, job.ranks() / nodes};
}

/// What was forced, by an option or else by the user's own environment.
template <Named Enum>
std::string method_cell(const std::optional<Enum>& forced, const char* variable) {
  if (forced) return name_of(*forced);
  const char* inherited = std::getenv(variable);
  const std::optional<Enum> named = find_named<Enum>(inherited == nullptr ? "" : inherited);
  return named ? name_of(*named) : "auto";
}

Fields collective_fields(const Collective& collective) {
  const bool chooses = !is_point_to_point(collective.kind) && collective.library == CollectiveLibrary::Nccl;
  return {{"collective", name_of(collective.kind)},
          {"nodes", std::to_string(collective.gpus.nodes)},
          {"gpus_per_node", std::to_string(collective.gpus.gpus_per_node)},
          {"bytes", whole_bytes(collective.size)},
          {"dtype", name_of(collective.dtype)},
          {"algorithm", chooses ? method_cell(collective.algorithm, "NCCL_ALGO") : "auto"},
          {"protocol", chooses ? method_cell(collective.protocol, "NCCL_PROTO") : "auto"}};
}

std::string method_label(const Collective& collective) {
  if (collective.library != CollectiveLibrary::Nccl)
    return name_of(collective.kind) + " by " + name_of(collective.library);
  return name_of(collective.kind) + " by " + method_cell(collective.algorithm, "NCCL_ALGO") + "/" +
         method_cell(collective.protocol, "NCCL_PROTO");
}

}  // namespace

bool bench_collective(const Arguments& arguments, const Console& console) {
  const std::vector<Collective> collectives = planned_collectives(arguments);
  const std::vector<Bytes> sizes = planned_sizes(arguments);
  const int warmup = arguments.integer("--warmup", 0).value_or(5);
  const int calls = arguments.integer("-n", 1).value_or(20);
  const ProcessRank placement = own_process_rank();
  const std::vector<device::Gpu> gpus = own_gpus(arguments, placement);
  const device::Monitor monitor(gpus[0]);
  std::optional<Recorder> recorder;  // Only the first process writes.
  if (placement.process == 0)
    recorder.emplace(arguments, console, gpus[0], collectives.size() * sizes.size());
  device::NcclJob job = join_job(placement, gpus, arguments.text("--rendezvous"));
  const GpuSet shape = shape_of(job, placement);

  bool correct = true;
  const auto measure = [&](Collective collective, Bytes size) {
    collective.gpus = shape;
    collective.size = size;
    collective.size = static_cast<double>(device::counts_of(collective, job.ranks()).whole()) *
                      element_size(collective.dtype);
    if (collective.size == Bytes(0)) {
      if (recorder)
        recorder->skip(whole_bytes(size) + " bytes", {"too few to share among the ranks", "Raise -b"});
      return;
    }
    const device::CollectiveTiming result = job.measure(collective, warmup, calls);
    correct = correct && result.correct;
    if (!recorder) return;
    if (!result.correct)
      console.warn(method_label(collective) + " gave wrong data at " + whole_bytes(size) + " bytes");
    if (result.lacked_windows) {
      recorder->skip(method_label(collective),
                     {"NCCL makes no symmetric windows on these GPUs",
                      "They need peer access, and neither NCCL_WIN_ENABLE nor NCCL_CUMEM_ENABLE at 0"});
      return;
    }
    recorder->add(collective_fields(collective), {result.time, monitor.read()},
                  {{"correct", result.correct ? "1" : "0"},
                   {"regime", "burst"},
                   {"launch", name_of(launch_of(collective))},
                   {"library", name_of(collective.library)},
                   {"library_version", device::nccl_version()}});
  };
  for (const Collective& collective : collectives) {
    std::size_t done = 0;
    try {
      for (; done < sizes.size(); ++done) measure(collective, sizes[done]);
    } catch (const device::Unsupported& reason) {
      if (recorder) recorder->skip(method_label(collective), reason, sizes.size() - done);
    }
  }
  if (recorder) recorder->finish();
  return correct;
}

}  // namespace gpucast::runner
