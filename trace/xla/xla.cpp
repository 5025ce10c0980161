#include "trace/xla/xla.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "trace/api_names.hpp"
#include "trace/kineto/builder.hpp"
#include "trace/repeating_steps.hpp"
#include "trace/xla/waits.hpp"

// XLA's profiler stores CUPTI's records too, so its events are restated as Kineto's and joined by its
// builder.
namespace gpucast::trace {
namespace {

/// XLA keeps the earliest.
constexpr std::size_t kMostXlaEvents = 5'000'000;

/// The lines of a GPU that repeat its streams' time by module, operator or step.
constexpr std::string_view kSummaryLines = "XLA TensorFlow Framework Steps Source Launch";

/// What follows `key` in details such as "grid:2,1,1 block:128,1,1".
std::string_view detail(std::string_view details, std::string_view key) {
  const std::size_t at = details.find(key);
  if (at == std::string_view::npos) return {};
  details.remove_prefix(at + key.size());
  return details.substr(0, details.find(' '));
}

std::int64_t detailed_count(std::string_view details, std::string_view key) {
  std::vector<std::int64_t> sizes;
  for (const std::string& size : split(detail(details, key), ','))
    sizes.push_back(whole_number(size).value_or(0));
  return launch_count(sizes);
}

/// From "MemcpyH2D" and its details, in the words of the other readers.
std::string xla_copy_name(std::string_view name, std::string_view details) {
  const auto memory = [&](std::string_view key) {
    const std::string_view kind = detail(details, key);
    if (kind == "pageable") return "Pageable";
    if (kind == "pinned") return "Pinned";
    return kind.starts_with("device") ? "Device" : "Unknown";
  };
  name.remove_prefix(std::string_view("Memcpy").size());
  const std::string direction =
      name.size() == 3 && name[1] == '2' ? fmt::format("{}to{}", name[0], name[2]) : "Unknown";
  return fmt::format("Memcpy {} ({} -> {})", direction, memory("kind_src:"), memory("kind_dst:"));
}

/// NCCL's SendRecv and generic kernels serve several collectives. JAX names an instruction after its own
/// call.
std::string_view hlo_collective(std::string_view kernel, std::string_view operation) {
  if (!contains(kernel, "nccl") || kernel_collective(kernel) != CollectiveKind::SendRecv) return {};
  if (operation.starts_with("psum_scatter")) return "reduce_scatter";
  if (operation.starts_with("psum")) return "all_reduce";
  return contains(operation, "fusion") ? "" : operation;
}

/// The driver's function behind a host event that has a correlation id.
std::string_view driver_function(std::string_view name, std::string_view details) {
  if (name.starts_with("cuGraphLaunch")) return "cuGraphLaunch";
  if (name.starts_with("Memcpy")) return detail(details, "async:") == "0" ? "cuMemcpy" : "cuMemcpyAsync";
  if (name.starts_with("Memset")) return "cuMemsetAsync";
  const bool is_function = name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z';
  return is_function ? name : "cuLaunchKernel";
}

void add_at(KinetoBuilder& builder, Span span, KinetoEvent event) {
  const std::string start = fmt::format("{}e-3", span.start.count());
  const std::string duration = fmt::format("{}e-3", span.duration().count());
  event.start = start;
  event.duration = duration;
  builder.add(event);
}

std::optional<XlaLineId> busiest(const std::map<XlaLineId, std::size_t>& counts) {
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? std::nullopt : std::optional(most->first);
}

class XlaJoiner {
 public:
  using Events = std::vector<const XlaEvent*>;

  explicit XlaJoiner(const XlaProfile& profile) : profile_(profile) {
    sort_by_place();
    find_program_thread();
    find_waits();
  }

  const std::map<int, Events>& gpus() const { return gpus_; }

  Trace trace_of(int gpu, const std::string& source, const Warn& warn) const {
    KinetoBuilder builder(source);
    std::unordered_set<std::int64_t> launched;
    for (const XlaEvent* const event : gpus_.at(gpu)) {
      add_work(builder, gpu, *event);
      if (event->correlation) launched.insert(*event->correlation);
    }
    add_host(builder, launched);
    Trace trace = std::move(builder).finish({}, warn);
    trace.recorder = Recorder::XlaProfiler;
    if (trace.steps.empty()) infer_steps(trace);
    return trace;
  }

 private:
  void sort_by_place() {
    IdTable<XlaLineId, std::optional<int>> places;
    for (const XlaLineId line : profile_.lines.ids()) places.add(profile_.gpu_of(line));
    for (const XlaEvent& event : profile_.events) {
      const std::string& line = profile_.lines[event.line].name;
      if (!places[event.line]) {
        threads_[event.line].push_back(&event);
      } else if (event.correlation && !has_any_part(line, kSummaryLines)) {
        gpus_[*places[event.line]].push_back(&event);
        Nanoseconds& done = done_.try_emplace(*event.correlation, event.span.end).first->second;
        done = std::max(done, event.span.end);
      }
    }
  }

  void find_program_thread() {
    std::map<XlaLineId, std::size_t> steps;
    std::map<XlaLineId, std::size_t> dispatches;
    std::map<XlaLineId, std::size_t> calls;
    for (const auto& [thread, events] : threads_) {
      for (const XlaEvent* const event : events) {
        if (event->step) ++steps[thread];
        if (profile_.texts[event->name].starts_with("PjitFunction")) ++dispatches[thread];
        if (event->correlation) ++calls[thread];
      }
    }
    program_ = busiest(!steps.empty() ? steps : !dispatches.empty() ? dispatches : calls);
  }

  void find_waits() {
    if (!program_) return;
    std::vector<QueuedWork> launches;
    for (const auto& [thread, events] : threads_) {
      for (const XlaEvent* const event : events) {
        const auto work = event->correlation ? done_.find(*event->correlation) : done_.end();
        if (work != done_.end()) launches.push_back({event->span, work->second});
      }
    }
    std::ranges::sort(launches, {}, [](const QueuedWork& launch) { return launch.call.start; });
    waits_ = find_xla_waits(profile_, threads_.at(*program_), launches);
  }

  void add_work(KinetoBuilder& builder, int gpu, const XlaEvent& event) const {
    const std::string& name = profile_.texts[event.name];
    const std::string& details = profile_.texts[event.details];
    const std::string device = std::to_string(gpu);
    const std::string correlation = std::to_string(event.correlation.value_or(0));
    KinetoEvent work{.category = KinetoCategory::Kernel,
                     .name = name,
                     .device = device,
                     .stream = profile_.lines[event.line].id,
                     .correlation = correlation};
    std::string copy;
    if (name.starts_with("Memcpy")) {
      work.category = KinetoCategory::Copy;
      work.name = copy = xla_copy_name(name, details);
      work.bytes = detail(details, "size:");
    } else if (name.starts_with("Memset")) {
      work.category = KinetoCategory::Memset;
      work.name = "Memset (Device)";
      work.bytes = detail(details, "num_bytes:");
    } else {
      work.geometry =
          geometry_of(detailed_count(details, "grid:"), detailed_count(details, "block:"),
                      detailed_count(details, "static_shared:") + detailed_count(details, "dynamic_shared:"));
      work.collective = hlo_collective(name, profile_.texts[event.operation]);
    }
    add_at(builder, event.span, work);
  }

  /// With several GPUs the program hands each one's launches to a thread of its own, and waits meanwhile. For
  /// one GPU's trace, that thread and the program's are one.
  void add_host(KinetoBuilder& builder, const std::unordered_set<std::int64_t>& launched) const {
    const auto launches = [&](const XlaEvent* event) {
      return event->correlation && launched.contains(*event->correlation);
    };
    std::map<XlaLineId, std::size_t> launchers;
    for (const auto& [thread, events] : threads_) {
      const auto count = std::ranges::count_if(events, [&](const XlaEvent* event) {
        return launches(event) && !profile_.texts[event->name].starts_with("Memcpy");
      });
      if (count > 0) launchers[thread] = static_cast<std::size_t>(count);
    }
    for (const auto& [thread, events] : threads_) {
      if (thread != program_ && std::ranges::none_of(events, launches)) continue;
      const std::string& label = profile_.lines[thread == busiest(launchers) ? *program_ : thread].id;
      for (const XlaEvent* const event : events) {
        const bool for_another_gpu =
            event->correlation && done_.contains(*event->correlation) && !launches(event);
        if (!for_another_gpu) add_host_event(builder, *event, label);
      }
    }
    for (const XlaWait& wait : waits_) {
      add_at(builder, wait.span,
             {.category = wait.named ? KinetoCategory::Wait : KinetoCategory::SupposedWait,
              .name = kWaitForAResult,
              .thread = profile_.lines[*program_].id});
    }
  }

  void add_host_event(KinetoBuilder& builder, const XlaEvent& event, std::string_view thread) const {
    using enum KinetoCategory;
    const std::string& name = profile_.texts[event.name];
    if (event.correlation) {
      add_at(builder, event.span,
             {.category = Call,
              .name = driver_function(name, profile_.texts[event.details]),
              .thread = thread,
              .correlation = std::to_string(*event.correlation)});
    } else if (event.step && event.line == program_) {
      add_at(builder, event.span,
             {.category = StepRange, .name = fmt::format("{} {}", name, *event.step), .thread = thread});
    } else {
      add_at(builder, event.span,
             {.category = name.starts_with('$') ? PythonCall : HostRange, .thread = thread});
    }
  }

  const XlaProfile& profile_;
  std::map<int, Events> gpus_;
  std::map<XlaLineId, Events> threads_;
  std::unordered_map<std::int64_t, Nanoseconds> done_;  ///< By correlation id, when its work had ended.
  std::optional<XlaLineId> program_;                    ///< The thread that calls the compiled functions.
  std::vector<XlaWait> waits_;
};

}  // namespace

std::vector<Trace> xla_traces(XlaProfile profile, const std::string& source, const Warn& warn) {
  if (profile.untimed > 0)
    warn(fmt::format("{}: left out {} without a possible time", source, count_of(profile.untimed, "event")));
  if (profile.events.size() == kMostXlaEvents)
    warn(fmt::format("{}: XLA cut it at {} events, so its end is missing", source, kMostXlaEvents));
  std::ranges::stable_sort(
      profile.events, {}, [](const XlaEvent& event) { return std::pair(event.span.start, -event.span.end); });
  const XlaJoiner joiner(profile);
  if (joiner.gpus().empty()) {
    throw NotATrace({source}, "is a trace of XLA's profiler, as JAX writes it, with no GPU work",
                    "Check that the program ran on a GPU, and that JAX found CUPTI");
  }
  if (const std::size_t strays = profile.strays(); strays > 0) {
    warn(fmt::format("{}: left out the work of {} whose 'pid' is named as neither the host nor a GPU", source,
                     count_of(strays, "event")));
  }
  std::vector<Trace> traces;
  traces.reserve(joiner.gpus().size());
  for (const auto& [gpu, work] : joiner.gpus()) traces.push_back(joiner.trace_of(gpu, source, warn));
  return traces;
}

}  // namespace gpucast::trace
