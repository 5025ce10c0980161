#include "trace/nsight/nsight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <unordered_map>

#include "trace/kineto/builder.hpp"
#include "trace/kineto/json_splitter.hpp"
#include "trace/kineto/timestamp.hpp"
#include "trace/nsight/database.hpp"
#include "trace/nsight/names.hpp"

// Nsight Systems and the PyTorch profiler store the same CUPTI records, so rows are restated as Kineto's
// events and joined by its builder.
namespace gpucast::trace {
namespace {

/// A global id holds the host, the process and, in its low 24 bits, the thread.
constexpr int kThreadBits = 24;
constexpr std::int64_t kIdMask = (1 << kThreadBits) - 1;

/// Every query of timed rows begins with these columns, and one of GPU work with all of them.
enum NsightColumn { kStart, kEnd, kOwner, kCorrelation, kDevice, kStream, kDetail };

struct StepRange {
  Span span;
  std::string name;
  std::string thread;
};

struct NsightProcess {
  KinetoBuilder builder;
  std::optional<std::int64_t> first_device;  ///< The lowest that it ran a kernel on.
  /// For an event and the correlation id of a call that recorded it, the stream.
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> records;
  std::map<std::string, std::vector<StepRange>> steps_by_word;
  std::map<std::int64_t, std::string> stream_devices;
};

std::optional<Span> span_of(const DatabaseRow& row) {
  const auto start = row.number(kStart);
  const auto end = row.number(kEnd);
  const std::int64_t latest = kLatestTime.count();
  if (!start || !end || *start < -latest || *end > latest || *end < *start) return std::nullopt;
  if (*end - *start > kLongestTrace.count()) return std::nullopt;
  return Span{Nanoseconds(*start), Nanoseconds(*end)};
}

/// A program may mark both its iterations and its optimizer's "step"; the iterations cover more.
void add_longest_steps(const NsightProcess& process, Nanoseconds base_time, Trace& trace) {
  if (process.steps_by_word.empty()) return;
  const auto longest = std::ranges::max_element(process.steps_by_word, {}, [](const auto& entry) {
    Time covered;
    for (const StepRange& range : entry.second) covered += to_time(range.span.duration());
    return covered;
  });
  const Span whole = trace.whole_span();
  for (const StepRange& range : longest->second) {
    const Span span{range.span.start + base_time, range.span.end + base_time};
    if (span.end < whole.start || span.start > whole.end) continue;
    const auto known = std::ranges::find(trace.threads, range.thread);
    const ThreadId thread = known == trace.threads.end()
                                ? trace.threads.add(range.thread)
                                : static_cast<ThreadId>(known - trace.threads.begin());
    trace.steps.push_back({span, trace.names.add(range.name), thread});
  }
  std::ranges::sort(trace.steps, {}, [](const Step& step) { return step.span.start; });
}

class NsightReader {
 public:
  explicit NsightReader(const std::filesystem::path& path) : source_(path.string()), database_(path) {}

  std::vector<Trace> read(const Warn& warn) && {
    if (!database_.has_table("StringIds")) {
      throw NotATrace({source_},
                      database_.has_table("StringTable")
                          ? "is an nvprof file, not an Nsight Systems export"
                          : "is an SQLite database, but not from Nsight Systems",
                      "Give a file written by 'nsys export --type sqlite'");
    }
    database_.for_rows("StringIds", {"id", "value"}, [&](const DatabaseRow& row) {
      if (const auto id = row.number(0)) strings_.emplace(*id, row.text(1));
    });
    read_gpu_work();
    read_calls();
    read_ranges();
    if (untimed_ > 0)
      warn(fmt::format("{}: left out {} without a possible time", source_, count_of(untimed_, "row")));
    if (whole_graphs_ > 0) {
      warn(fmt::format(
          "{}: {} recorded without their kernels; profile with --cuda-graph-trace=node to see those", source_,
          count_of(whole_graphs_, "CUDA graph run")));
    }
    return finish(warn);
  }

 private:
  std::string_view string_at(const DatabaseRow& row, int column) const {
    const auto id = row.number(column);
    if (!id) return row.text(column);
    const auto found = strings_.find(*id);
    return found == strings_.end() ? std::string_view() : found->second;
  }

  /// Correlation ids repeat between processes, so each has a builder of its own.
  NsightProcess& process_of(const DatabaseRow& row) {
    const std::int64_t id = row.number(kOwner).value_or(0) >> kThreadBits;
    auto found = processes_.find(id);
    if (found == processes_.end())
      found = processes_.emplace(id, NsightProcess{KinetoBuilder(source_)}).first;
    return found->second;
  }

  static std::string thread_of(const DatabaseRow& row) {
    return std::to_string(row.number(kOwner).value_or(0) & kIdMask);
  }

  /// Gives the event the row's times, thread and correlation id. False if the row has no usable time.
  bool add_event(const DatabaseRow& row, KinetoEvent event) {
    const auto span = span_of(row);
    if (!span) {
      ++untimed_;
      return false;
    }
    const std::string start = fmt::format("{}e-3", span->start.count());
    const std::string duration = fmt::format("{}e-3", span->duration().count());
    const std::string thread = thread_of(row);
    event.start = start;
    event.duration = duration;
    event.thread = thread;
    event.correlation = row.text(kCorrelation);
    process_of(row).builder.add(event);
    return true;
  }

  void add_gpu_work(const DatabaseRow& row, KinetoEvent event) {
    const std::int64_t device = row.number(kDevice).value_or(0);
    // A sync's row may give device 0 for a stream of another. Stream ids are unique within a process.
    event.device = process_of(row)
                       .stream_devices.try_emplace(row.number(kStream).value_or(0), row.text(kDevice))
                       .first->second;
    event.stream = row.text(kStream);
    if (!add_event(row, event) || event.category != KinetoCategory::Kernel) return;
    std::optional<std::int64_t>& first = process_of(row).first_device;
    first = std::min(first.value_or(device), device);
  }

  void add_kernel(const DatabaseRow& row) {
    const auto count_from = [&](int column) {
      return launch_count(std::array{row.number(column).value_or(0), row.number(column + 1).value_or(0),
                                     row.number(column + 2).value_or(0)});
    };
    const auto bytes_at = [&](int column) {
      return launch_count(std::array{row.number(column).value_or(0)});
    };
    const std::string_view name = string_at(row, kDetail);
    add_gpu_work(row, {.category = KinetoCategory::Kernel,
                       .name = name.empty() ? string_at(row, kDetail + 1) : name,
                       .geometry = geometry_of(count_from(kDetail + 2), count_from(kDetail + 5),
                                               bytes_at(kDetail + 8) + bytes_at(kDetail + 9))});
  }

  void read_gpu_work() {
    const auto read_table = [&](std::string_view table, std::array<std::string_view, 4> details,
                                const std::function<void(const DatabaseRow&)>& visit) {
      database_.for_rows(fmt::format("CUPTI_ACTIVITY_KIND_{}", table),
                         {"start", "end", "globalPid", "correlationId", "deviceId", "streamId", details[0],
                          details[1], details[2], details[3]},
                         visit);
    };
    using enum KinetoCategory;
    database_.for_rows("CUPTI_ACTIVITY_KIND_KERNEL",
                       {"start", "end", "globalPid", "correlationId", "deviceId", "streamId", "demangledName",
                        "shortName", "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ",
                        "staticSharedMemory", "dynamicSharedMemory"},
                       [&](const DatabaseRow& row) { add_kernel(row); });
    read_table("GRAPH_TRACE", {"graphId"}, [&](const DatabaseRow& row) {
      add_gpu_work(row, {.category = Kernel, .name = fmt::format("CUDA graph {}", row.text(kDetail))});
      ++whole_graphs_;
    });
    read_table("MEMCPY", {"bytes", "copyKind", "srcKind", "dstKind"}, [&](const DatabaseRow& row) {
      add_gpu_work(row, {.category = Copy,
                         .name = nsight_copy_name(row.number(kDetail + 1), row.number(kDetail + 2),
                                                  row.number(kDetail + 3)),
                         .bytes = row.text(kDetail)});
    });
    read_table("MEMSET", {"bytes"}, [&](const DatabaseRow& row) {
      add_gpu_work(row, {.category = Memset, .name = "Memset (Device)", .bytes = row.text(kDetail)});
    });
    read_table("CUDA_EVENT", {"eventId"}, [&](const DatabaseRow& row) {
      const auto event = row.number(kDetail);
      const auto call = row.number(kCorrelation);
      if (event && call) process_of(row).records[{*event, *call}] = row.text(kStream);
    });
    read_table("SYNCHRONIZATION", {"eventId"}, [&](const DatabaseRow& row) { add_sync(row); });
  }

  /// A wait is for the last record of its event before it. Records are there with --cuda-event-trace=true.
  void add_sync(const DatabaseRow& row) {
    KinetoEvent sync{.category = KinetoCategory::Sync};
    const auto& records = process_of(row).records;
    const std::int64_t event = row.number(kDetail).value_or(-1);
    const auto later = records.lower_bound({event, row.number(kCorrelation).value_or(0)});
    const auto record = later == records.begin() ? records.end() : std::prev(later);
    std::string recording_call;
    if (record != records.end() && record->first.first == event) {
      recording_call = std::to_string(record->first.second);
      sync.record_correlation = recording_call;
      sync.recorded_stream = record->second;
    }
    add_gpu_work(row, sync);
  }

  void read_calls() {
    for (const char* const table : {"CUPTI_ACTIVITY_KIND_RUNTIME", "CUPTI_ACTIVITY_KIND_DRIVER"}) {
      database_.for_rows(table, {"start", "end", "globalTid", "correlationId", "nameId"},
                         [&](const DatabaseRow& row) {
                           add_event(row, {.category = KinetoCategory::Call,
                                           .name = without_api_version(string_at(row, kCorrelation + 1))});
                         });
    }
  }

  void read_ranges() {
    const auto add_range = [&](const DatabaseRow& row) {
      // Marks, and ranges that were still open, have no end.
      const auto span = span_of(row);
      if (!span) return;
      const std::string_view text = row.text(kCorrelation + 1);
      const std::string_view name =
          without_range_details(text.empty() ? string_at(row, kCorrelation + 2) : text);
      if (const auto word = step_word(name)) {
        process_of(row).steps_by_word[*word].push_back({*span, std::string(name), thread_of(row)});
      } else if (name.starts_with("nccl:")) {
        add_event(row, {.category = KinetoCategory::HostRange, .name = name});
      }
    };
    database_.for_rows("NVTX_EVENTS", {"start", "end", "globalTid", "", "text", "textId"}, add_range);
  }

  KinetoHeader read_header() const {
    KinetoHeader header;
    // Times count from the session's start, which puts the files of several hosts on one clock.
    database_.for_rows("TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"}, [&](const DatabaseRow& row) {
      header.base_time = std::clamp(Nanoseconds(row.number(0).value_or(0)), Nanoseconds(0), kLatestTime);
    });
    database_.for_rows("TARGET_INFO_GPU", {"id", "name"}, [&](const DatabaseRow& row) {
      header.devices[static_cast<int>(row.number(0).value_or(0))].name = row.text(1);
    });
    return header;
  }

  std::vector<Trace> finish(const Warn& warn) {
    std::vector<std::pair<std::int64_t, std::int64_t>> devices_and_ids;
    for (const auto& [id, process] : processes_) {
      if (process.first_device) devices_and_ids.emplace_back(*process.first_device, id);
    }
    if (devices_and_ids.empty())
      throw NotATrace({source_}, "has no GPU kernels", "Record it with 'nsys profile --trace=cuda,nvtx'");
    std::ranges::sort(devices_and_ids);
    const KinetoHeader header = read_header();
    std::vector<Trace> traces;
    for (const auto& [device, id] : devices_and_ids) {
      NsightProcess& process = processes_.at(id);
      traces.push_back(std::move(process.builder).finish(header, warn));
      // The builder takes the host cost of recording for that of the PyTorch profiler.
      traces.back().recorder = Recorder::Other;
      traces.back().probes.clear();
      add_longest_steps(process, header.base_time, traces.back());
    }
    return traces;
  }

  std::string source_;
  NsightDatabase database_;
  std::unordered_map<std::int64_t, std::string> strings_;
  std::map<std::int64_t, NsightProcess> processes_;
  std::size_t untimed_ = 0;
  std::size_t whole_graphs_ = 0;
};

}  // namespace

std::vector<Trace> read_nsight(const std::filesystem::path& path, const Warn& warn) {
  return NsightReader(path).read(warn);
}

}  // namespace gpucast::trace
