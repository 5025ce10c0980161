#include "trace/kineto/kineto.hpp"

#include "trace/kineto/builder.hpp"
#include "trace/kineto/event_pipeline.hpp"
#include "trace/kineto/timestamp.hpp"
#include "trace/torch/readers.hpp"
#include "trace/xla/xla.hpp"

namespace gpucast::trace {
namespace {

KinetoCategory category_named(std::string_view name) {
  using enum KinetoCategory;
  if (name == "cpu_op" || name == "user_annotation" || name == "Operator") return HostRange;
  if (name == "cuda_runtime" || name == "cuda_driver" || name == "Runtime" || name == "runtime") return Call;
  if (name == "kernel" || name == "Kernel") return Kernel;
  if (name == "gpu_memcpy" || name == "Memcpy" || name == "memcpy") return Copy;
  if (name == "gpu_memset" || name == "Memset" || name == "memset") return Memset;
  if (name == "python_function") return PythonCall;
  return name == "cuda_sync" ? Sync : Other;
}

constexpr auto kEventFields = std::to_array<EventField<KinetoEvent>>({
    {"name", &KinetoEvent::name},
    {"pid", &KinetoEvent::process},
    {"tid", &KinetoEvent::thread},
    {"ts", &KinetoEvent::start},
    {"dur", &KinetoEvent::duration},
});

constexpr auto kArgumentFields = std::to_array<EventField<KinetoEvent>>({
    {"correlation", &KinetoEvent::correlation},
    {"device", &KinetoEvent::device},
    {"stream", &KinetoEvent::stream},
    {"bytes", &KinetoEvent::bytes},
    {"wait_on_stream", &KinetoEvent::recorded_stream},
    {"wait_on_cuda_event_record_corr_id", &KinetoEvent::record_correlation},
    {"Collective name", &KinetoEvent::collective},
    {"In msg nelems", &KinetoEvent::elements_in},
    {"Out msg nelems", &KinetoEvent::elements_out},
    {"dtype", &KinetoEvent::dtype},
    {"Process Group Name", &KinetoEvent::group_name},
    {"Process Group Ranks", &KinetoEvent::group_ranks},
    {"Group size", &KinetoEvent::group_size},
    {"Global rank start", &KinetoEvent::group_start},
    {"Global rank stride", &KinetoEvent::group_stride},
    {"Seq", &KinetoEvent::sequence},
    {"Dst Rank", &KinetoEvent::peer},
    {"Src Rank", &KinetoEvent::peer},
    {"copy kind", &KinetoEvent::copy_kind},
    {"src kind", &KinetoEvent::source_kind},
    {"dst kind", &KinetoEvent::target_kind},
    {"kernel_flop", &KinetoEvent::stated_flops},
    {"kernel_num_gb", &KinetoEvent::stated_gigabytes},
});

constexpr auto kInputLists = std::to_array<EventField<KinetoEvent>>({
    {"Input Dims", &KinetoEvent::input_dims},
    {"Input dims", &KinetoEvent::input_dims},
    {"Input Strides", &KinetoEvent::input_strides},
    {"Input type", &KinetoEvent::input_types},
    {"Concrete Inputs", &KinetoEvent::input_values},
});

bool store_inputs(json::raw_json_string key, json::value& list, KinetoEvent& event) {
#pragma GCC unroll 8
  for (const EventField<KinetoEvent>& field : kInputLists) {
    if (!named(key, field.key) || !is(list, json::json_type::array)) continue;
    // Its end may have white space.
    json::array array = list.get_array();
    const std::string_view text = array.raw_json().value();
    event.*field.text = text.substr(0, text.rfind(']') + 1);
    return true;
  }
  return false;
}

void parse_arguments(json::value& arguments, KinetoEvent& event) {
  const bool is_range = event.category == KinetoCategory::HostRange;
  if (event.category == KinetoCategory::PythonCall) return;
  if (is_range && !event.name.empty() && reader_of(event.name) == nullptr && !names_a_collective(event.name))
    return;
  // With sorted keys the arguments come before the category.
  const bool may_have_inputs = is_range || event.category == KinetoCategory::Other;
  std::int64_t blocks = 0;
  std::int64_t threads = 0;
  std::int64_t shared_bytes = 0;
  while_members(arguments, [&](json::raw_json_string key, json::value& value) {
    if (named(key, "grid")) blocks = launch_count(parse_sizes(value));
    if (named(key, "block")) threads = launch_count(parse_sizes(value));
    if (named(key, "shared memory")) shared_bytes = whole_number(scalar_text(value)).value_or(0);
    return (may_have_inputs && store_inputs(key, value, event)) ||
           store_field(kArgumentFields, key, value, event);
  });
  event.geometry = geometry_of(blocks, threads, shared_bytes);
}

/// Stops at the first field that shows the event to be of no use, which is most of a trace.
KinetoEvent parse_event(json::value& object) {
  KinetoEvent event;
  bool is_span = true;
  while_members(object, [&](json::raw_json_string key, json::value& value) {
    if (named(key, "ph")) return is_span = scalar_text(value) == "X";
    if (named(key, "cat")) {
      event.category = category_named(scalar_text(value));
      return event.category != KinetoCategory::Other;
    }
    if (!named(key, "args")) return store_field(kEventFields, key, value, event);
    parse_arguments(value, event);
    return true;
  });
  if (!is_span) event.category = KinetoCategory::Other;
  return event;
}

/// PyTorch writes -1 for a process that is in no group.
std::optional<int> header_count(std::string_view key, json::value& value) {
  const std::string_view text = scalar_text(value);
  if (text.empty() || text == "-1") return std::nullopt;
  const std::int64_t number = whole_number(text).value_or(-1);
  if (number < 0 || number > kMaxGpus) {
    throw InputError(quote(key) + " is " + quote(text),
                     "Give a whole number from 0 to " + std::to_string(kMaxGpus));
  }
  return static_cast<int>(number);
}

void parse_group(json::value& object, KinetoHeader& header) {
  std::string name;
  std::vector<int> ranks;
  while_members(object, [&](json::raw_json_string key, json::value& value) {
    if (named(key, "pg_name")) name = scalar_text(value);
    if (!named(key, "ranks")) return true;
    // On-demand traces have the list as a string.
    if (is(value, json::json_type::string)) {
      ranks = listed_ranks(scalar_text(value));
      return true;
    }
    std::vector<std::string> items;
    for_elements(value, [&](json::value& rank) { items.emplace_back(scalar_text(rank)); });
    ranks = listed_ranks("[" + join(items, ",") + "]");
    return true;
  });
  header.group_ranks[name] = std::move(ranks);
}

void parse_distributed(json::value& object, KinetoHeader& header) {
  while_members(object, [&](json::raw_json_string key, json::value& value) {
    if (named(key, "rank")) header.rank = header_count("rank", value);
    if (named(key, "world_size")) header.world_size = header_count("world_size", value);
    if (named(key, "nccl_version")) header.nccl_version = scalar_text(value);
    if (named(key, "pg_config")) for_elements(value, [&](json::value& group) { parse_group(group, header); });
    return true;
  });
}

void parse_device(json::value& object, KinetoHeader& header) {
  std::optional<int> id;
  KinetoDevice device;
  while_members(object, [&](json::raw_json_string key, json::value& value) {
    if (named(key, "id")) id = header_count("id", value);
    if (named(key, "name")) device.name = scalar_text(value);
    if (named(key, "numSms"))
      device.sms = static_cast<int>(
          std::clamp<std::int64_t>(whole_number(scalar_text(value)).value_or(0), 0, kMaxGpus));
    if (named(key, "totalGlobalMem"))
      device.memory = Bytes(static_cast<double>(whole_number(scalar_text(value)).value_or(0)));
    return true;
  });
  if (id) header.devices[*id] = device;
}

Nanoseconds parse_base_time(json::value& value) {
  const std::string_view text = scalar_text(value);
  if (text.empty()) return {};
  const auto base = parse_nanoseconds(text);
  if (!base) throw InputError("'baseTimeNanoseconds' is " + quote(text), "Give nanoseconds since 1970");
  return *base;
}

/// A smaller trace is read before threads would have started.
constexpr std::size_t kBatchesReadAlone = 4;
/// More would only wait for the one thread that inflates and cuts the file.
constexpr std::size_t kMostParsingThreads = 8;

class ChromeTraceParser {
 public:
  ChromeTraceParser(const std::string& source, std::size_t cores)
      : source_(source), cores_(cores), parser_(source), builder_(source) {}

  void read_member(const std::string& key, JsonBatch& batch) {
    if (key == "distributedInfo") {
      parser_.each_element(batch, [&](json::value& value) { parse_distributed(value, header_); });
    } else if (key == "baseTimeNanoseconds") {
      parser_.each_element(batch, [&](json::value& value) { header_.base_time = parse_base_time(value); });
    } else if (key == "deviceProperties") {
      parser_.each_element(batch, [&](json::value& devices) {
        for_elements(devices, [&](json::value& device) { parse_device(device, header_); });
      });
    }
  }

  void read_events(JsonBatch& batch) {
    if (batches_++ == 0 && XlaProfile::begins_with(batch)) xla_.emplace();
    if (xla_) {
      xla_->read_events(parser_, batch);
    } else if (cores_ < 2 || batches_ <= kBatchesReadAlone) {
      parser_.each_element(batch, [&](json::value& value) { builder_.add(parse_event(value)); });
    } else {
      if (!pipeline_) {
        pipeline_.emplace(source_, std::min(cores_, kMostParsingThreads), parse_event,
                          [this](const KinetoEvent& event) { builder_.add(event); });
      }
      pipeline_->push(batch);
    }
  }

  /// Throws the first error among the events that were handed over.
  void catch_up() {
    if (pipeline_) pipeline_->wait_until_consumed();
  }

  std::vector<Trace> finish(const Warn& warn) && {
    if (xla_) return xla_traces(std::move(*xla_), source_, warn);
    std::vector<Trace> traces;
    traces.push_back(std::move(builder_).finish(header_, warn));
    traces.back().recorder = Recorder::PyTorchProfiler;
    return traces;
  }

 private:
  std::string source_;
  std::size_t cores_;
  BatchParser parser_;
  KinetoHeader header_;
  KinetoBuilder builder_;
  std::optional<XlaProfile> xla_;
  std::size_t batches_ = 0;
  std::optional<EventPipeline> pipeline_;
};

}  // namespace

std::vector<Trace> read_chrome_trace(const std::filesystem::path& path, const Warn& warn, std::size_t cores) {
  ChromeTraceParser parser(path.string(), cores);
  const JsonHandlers handlers{
      .member = [&](const std::string& key, JsonBatch& batch) { parser.read_member(key, batch); },
      .events = [&](JsonBatch& batch) { parser.read_events(batch); }};
  std::vector<std::string> warnings;
  try {
    split_trace_json(path, handlers, [&](const std::string& warning) { warnings.push_back(warning); });
  } catch (const InputError&) {
    parser.catch_up();  // An error among the events lies earlier in the file.
    throw;
  }
  parser.catch_up();
  std::ranges::for_each(warnings, warn);
  return std::move(parser).finish(warn);
}

}  // namespace gpucast::trace
