#include "trace/native/native.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <unordered_set>
#include <utility>

#include "trace/impossible_times.hpp"
#include "trace/kineto/json_splitter.hpp"
#include "trace/kineto/timestamp.hpp"
#include "trace/native/counters.hpp"
#include "trace/native/gemms.hpp"
#include "trace/native/graphs.hpp"
#include "trace/native/waits.hpp"
#include "trace/native/xla_waits.hpp"
#include "trace/nsight/names.hpp"
#include "trace/operations.hpp"
#include "trace/repeating_steps.hpp"
#include "trace/silent_waits.hpp"

namespace gpucast::trace {
namespace {

using native::Field;

std::string demangled(std::string_view name) {
  const std::string mangled(name);
  if (!mangled.starts_with("_Z")) return mangled.empty() ? "(unnamed)" : mangled;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : mangled;
}

ActivityKind kind_of_work(native::WorkKind kind) {
  switch (kind) {
    case native::WorkKind::Kernel: return ActivityKind::Kernel;
    case native::WorkKind::Memset: return ActivityKind::Memset;
    case native::WorkKind::CopyToPageable: return ActivityKind::CopyToPageable;
    default: return ActivityKind::Copy;
  }
}

CallKind kind_of_call(native::CallType type) {
  using enum CallKind;
  constexpr std::array kKinds{Launch,     GraphLaunch, BlockingCopy, EventRecord, StreamWait,  EventSync,
                              StreamSync, DeviceSync,  EventRecord,  StreamWait,  EventRecord, ValueWait};
  return static_cast<Field>(type) < kKinds.size() ? kKinds[static_cast<Field>(type)] : Launch;
}

int small_number(Field value) { return static_cast<int>(std::min<Field>(value, kMaxGpus)); }

/// CUPTI has no record of a kernel until it ends, so a file that is cut short has only the launch of one that
/// hung.
std::vector<native::Work> unfinished_kernels(const NativeRecords& records) {
  if (!records.all<native::End>().empty()) return {};
  std::unordered_set<Field> recorded;
  for (const native::Work& work : records.all<native::Work>()) recorded.insert(work.correlation);
  std::set<CallSite> captures;
  for (const native::Node& node : records.all<native::Node>()) captures.insert({node.thread, node.time});
  std::vector<native::Work> kernels;
  for (const native::Call& call : records.all<native::Call>()) {
    if (recorded.contains(call.correlation) || !records.text(call.name).starts_with("cuLaunch")) continue;
    if (captures.lower_bound({call.thread, call.time}) ==
        captures.upper_bound({call.thread, call.time + call.duration}))
      kernels.push_back({.correlation = call.correlation});
  }
  return kernels;
}

/// One record of each piece of work, in order of start; the unfinished come first.
std::vector<const native::Work*> final_work(const std::vector<native::Work>& records,
                                            const std::vector<native::Work>& unfinished) {
  std::map<std::pair<Field, Field>, const native::Work*> provisional;
  for (const native::Work& work : records) {
    if (work.provisional != 0) provisional[{work.correlation, work.node}] = &work;
  }
  std::vector<const native::Work*> kept;
  for (const native::Work& work : records) {
    if (work.provisional != 0) continue;
    provisional.erase({work.correlation, work.node});
    kept.push_back(&work);
  }
  for (const auto& [key, work] : provisional) kept.push_back(work);
  for (const native::Work& work : unfinished) kept.push_back(&work);
  std::ranges::stable_sort(kept, {},
                           [](const auto* work) { return std::pair(work->time, work->correlation); });
  return kept;
}

class NativeBuilder {
 public:
  NativeBuilder(const NativeRecords& records, const std::string& source)
      : records_(records), graphs_(records) {
    trace_.source = source;
    trace_.recorder = Recorder::Tracer;
  }

  NativeTrace build(const Warn& warn) && {
    const std::vector<native::Work> unfinished = unfinished_kernels(records_);
    const std::vector<const native::Work*> work = final_work(records_.all<native::Work>(), unfinished);
    add_calls(work);
    for (const native::Work* const item : work) add_work(*item);
    if (trace_.activities.empty()) {
      throw NotATrace({trace_.source}, "has no GPU work",
                      "Check that the program used a GPU while the window was open");
    }
    report_losses(warn);
    cut_impossible_durations(trace_, warn);
    describe_process();
    classify_activities(trace_);
    attach_gemms(records_, launched_, trace_, operations_);
    attach_counters(records_, trace_, warn);
    graphs_.add_edges(launched_, trace_);
    add_marked_steps();
    if (trace_.steps.empty()) {
      if (!step_range_.empty())
        warn(fmt::format("{}: has no whole range {} to take for a step", trace_.source, quote(step_range_)));
      infer_steps(trace_);
    }
    if (trace_.whole_span().duration() > kLongestTrace) refuse_times();
    NativeCollectives collectives = find_collectives(records_, launched_, trace_);
    return {std::move(trace_), std::move(collectives)};
  }

 private:
  struct KnownCall {
    CallId id;
    const native::Call* record;
  };

  [[noreturn]] void refuse_times() const {
    throw InputError({trace_.source}, "its events are more than 30 days apart, or lie after the year 2096",
                     "Record it again");
  }

  Span span_of(Field start, Field duration) const {
    if (start > static_cast<Field>(kLatestTime.count()) ||
        duration > static_cast<Field>(kLongestTrace.count()))
      refuse_times();
    return {Nanoseconds(start), Nanoseconds(start + duration)};
  }

  NameId name_of_text(native::TextId text) {
    const auto [entry, added] = names_.try_emplace(text);
    if (added) entry->second = trace_.names.add(demangled(records_.text(text)));
    return entry->second;
  }

  ThreadId thread_of(Field thread) {
    const auto [entry, added] = threads_.try_emplace(thread);
    if (added) entry->second = trace_.threads.add(std::to_string(thread));
    return entry->second;
  }

  StreamId stream_of(Field device, Field stream) {
    const auto [entry, added] = streams_.try_emplace({device, stream});
    if (added) entry->second = trace_.streams.add({small_number(device), std::to_string(stream)});
    return entry->second;
  }

  void add_calls(const std::vector<const native::Work*>& work) {
    std::unordered_set<Field> launching;
    for (const native::Work* const item : work) launching.insert(item->correlation);
    std::vector<const native::Call*> calls;
    for (const native::Call& call : records_.all<native::Call>()) {
      // A launch into a stream that is being captured runs nothing.
      if (kind_of_call(call.type) != CallKind::Launch || launching.contains(call.correlation))
        calls.push_back(&call);
    }
    const std::vector<native::Call> supposed = supposed_xla_waits(records_);
    for (const native::Call& wait : supposed) calls.push_back(&wait);
    const NameId wait_name = supposed.empty() ? NameId() : trace_.names.add(std::string(kWaitForAResult));
    std::ranges::stable_sort(calls, {}, &native::Call::time);
    for (const native::Call* const record : calls) {
      const bool is_supposed = !supposed.empty() && record->correlation == 0;
      HostCall call{span_of(record->time, record->duration),
                    is_supposed ? wait_name : name_of_text(record->name), thread_of(record->thread),
                    kind_of_call(record->type)};
      if (record->stream != 0) call.stream = stream_of(record->device, record->stream);
      call.whole_context =
          record->type == native::CallType::ContextRecord || record->type == native::CallType::ContextWait;
      const CallId id = trace_.calls.add(call);
      if (!is_supposed) calls_[record->correlation] = {id, record};
    }
    join_waits(calls, trace_.calls);
  }

  void add_work(const native::Work& work) {
    const auto call = calls_.find(work.correlation);
    NativeLaunch launch{.work = &work, .call = call == calls_.end() ? nullptr : call->second.record};
    if (work.node != 0) {
      launch.site = graphs_.site_of(work.node, launch.call == nullptr ? work.time : launch.call->time);
    } else if (launch.call != nullptr) {
      launch.site = {launch.call->thread, launch.call->time};
    }
    const NameId name = name_of_text(work.name);
    launch.name = name;
    if (work.time != 0) {
      Activity activity{span_of(work.time, work.duration), name, stream_of(work.device, work.stream),
                        kind_of_work(work.kind)};
      if (launch.call != nullptr) activity.launch = call->second.id;
      if (activity.kind == ActivityKind::Kernel) {
        activity.geometry =
            geometry_of(static_cast<std::int64_t>(work.blocks), static_cast<std::int64_t>(work.threads),
                        static_cast<std::int64_t>(work.shared_bytes));
      } else {
        if (const auto copy = copy_operation(trace_.names[name], Bytes(static_cast<double>(work.bytes))))
          activity.operation = operations_.add(trace_, *copy);
      }
      launch.activity = trace_.activities.add(activity);
    }
    launched_.push_back(launch);
  }

  void report_losses(const Warn& warn) const {
    Field dropped = 0;
    for (const native::Loss& loss : records_.all<native::Loss>()) dropped += loss.records;
    if (dropped > 0) {
      warn(fmt::format("{}: the tracer dropped {}, so work is missing; use a shorter window or a faster disk",
                       trace_.source, count_of(dropped, "record")));
    }
    if (const std::size_t unfinished = launched_.size() - trace_.activities.size(); unfinished > 0)
      warn(fmt::format("{}: left out {} that had not finished", trace_.source,
                       count_of(unfinished, "GPU event")));
  }

  void describe_process() {
    const int device = trace_.streams[trace_.activities.begin()->stream].device;
    for (const native::Device& listed : records_.all<native::Device>()) {
      if (small_number(listed.device) != device) continue;
      trace_.device_name = records_.text(listed.name);
      trace_.sms = small_number(listed.sms);
      trace_.device_memory = Bytes(static_cast<double>(listed.memory));
    }
    for (const native::Process& process : records_.all<native::Process>()) {
      step_range_ = records_.text(process.step_range);
      // One task of srun or mpirun may start all the ranks itself.
      if (process.world_size < 2 || process.rank >= process.world_size || process.world_size > kMaxGpus)
        continue;
      trace_.rank = small_number(process.rank);
      trace_.world_size = small_number(process.world_size);
    }
  }

  void add_marked_steps() {
    std::map<std::pair<Field, Field>, const native::Range*> open;
    std::map<std::string, std::vector<Step>> steps_by_word;
    for (const native::Range& edge : records_.all<native::Range>()) {
      const std::pair key(edge.key, edge.key % 2 == 0 ? edge.thread : 0);
      if (edge.begins != 0) open[key] = &edge;
      const auto start = open.find(key);
      if (edge.begins != 0 || start == open.end()) continue;
      const native::Range& first = *start->second;
      open.erase(start);
      const Step range{span_of(first.time, std::max(first.time, edge.time) - first.time),
                       name_of_text(first.name), thread_of(first.thread)};
      trace_.ranges.push_back(range);
      const std::string& name = trace_.names[range.name];
      if (native::is_range_named(name, step_range_)) steps_by_word[""].push_back(range);
      if (const auto word = step_word(name); word && step_range_.empty())
        steps_by_word[*word].push_back(range);
    }
    // An optimizer's "step" may lie inside each "iteration".
    Nanoseconds longest{};
    for (auto& [word, steps] : steps_by_word) {
      if (steps[0].span.duration() < longest) continue;
      longest = steps[0].span.duration();
      trace_.steps = std::move(steps);
    }
    for (std::vector<Step>* const list : {&trace_.ranges, &trace_.steps})
      std::ranges::stable_sort(*list, {}, [](const Step& step) { return step.span.start; });
  }

  const NativeRecords& records_;
  NativeGraphs graphs_;
  Trace trace_;
  OperationIndex operations_;
  std::vector<NativeLaunch> launched_;  ///< The unfinished first, then in the order of the activities.
  std::string step_range_;
  std::unordered_map<native::TextId, NameId> names_;
  std::unordered_map<Field, ThreadId> threads_;
  std::map<std::pair<Field, Field>, StreamId> streams_;
  std::unordered_map<Field, KnownCall> calls_;  ///< By correlation.
};

}  // namespace

NativeTrace read_native(const std::filesystem::path& path, const Warn& warn) {
  const NativeRecords records = read_native_records(path, warn);
  return NativeBuilder(records, path.string()).build(warn);
}

}  // namespace gpucast::trace
