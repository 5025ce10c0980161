#include "trace/calls/nccl_lines.hpp"

#include "trace/api_names.hpp"
#include "trace/kineto/event.hpp"

// The formats are facts of NCCL's src/enqueue.cc, from 2.8 to 2.30.
namespace gpucast::trace {
namespace {

constexpr std::int64_t kLargestLoggedSize = std::int64_t{1} << 40;

/// Removes what follows the last of `separators` from `text`, with that separator, and returns it.
std::string_view take_last(std::string_view& text, std::string_view separators) {
  const std::size_t at = text.find_last_of(separators);
  const std::string_view last = text.substr(at + 1);
  text = text.substr(0, at == std::string_view::npos ? 0 : at);
  return last;
}

std::optional<std::int64_t> number_up_to(std::string_view word, std::int64_t most) {
  const std::optional<std::int64_t> number = whole_number(word);
  return number >= 0 && number <= most ? number : std::nullopt;
}

/// By its name, or by its number, which is the same in NCCL.
template <Named Enum>
std::optional<Enum> logged_choice(std::string_view word, Enum last) {
  if (const auto number = number_up_to(word, static_cast<int>(last))) return static_cast<Enum>(*number);
  return find_named<Enum>(word);
}

}  // namespace

std::string_view NcclLine::word_after(std::string_view key) const {
  for (std::size_t at = 0; (at = text.find(key, at)) != std::string_view::npos; ++at) {
    const std::string_view rest = text.substr(at + key.size());
    const bool starts_a_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == '[';
    if (starts_a_word && (rest.starts_with(' ') || rest.starts_with('=')))
      return rest.substr(1, rest.find_first_of(" ]", 1) - 1);
  }
  return {};
}

std::optional<std::int64_t> NcclLine::number_after(std::string_view key, std::int64_t most) const {
  return number_up_to(word_after(key), most);
}

std::optional<NcclLine> parse_nccl_line(std::string_view line) {
  const std::size_t mark = line.find(kNcclInfo);
  if (mark == std::string_view::npos) return std::nullopt;
  std::string_view head = line.substr(0, mark);
  take_last(head, "]");
  const std::optional<std::int64_t> device = number_up_to(take_last(head, "["), kMaxGpus);
  take_last(head, ":");
  const std::string_view process = take_last(head, ":");
  if (!whole_number(process)) return std::nullopt;
  return NcclLine{take_last(head, " \t:]>|"), process, static_cast<int>(device.value_or(0)),
                  trim(line.substr(mark + kNcclInfo.size()))};
}

bool traces_remote_error(const NcclLine& line) {
  const std::string_view place = line.text.substr(0, line.text.find(' '));
  return (contains(place, ".cc:") || contains(place, ".h:")) && line.word_after("->") == "6";
}

std::optional<CollLine> parse_coll_line(const NcclLine& line) {
  using enum DataType;
  using enum Reduction;
  constexpr std::array kTypes{Int8, Int8, Int32, Int32, Int64, Int64, Fp16, Fp32, Fp64, Bf16, Fp8, Fp8};
  constexpr std::array kReductions{Sum, Prod, Max, Min, Avg};
  const std::string_view name = line.text.substr(0, line.text.find(':'));
  const auto kind = named_collective(name);
  const auto count = line.number_after("count", kLargestLoggedSize);
  const auto type = line.number_after("datatype", std::ssize(kTypes) - 1);
  const auto reduction = line.number_after("op", std::numeric_limits<int>::max());
  const auto ranks = line.number_after("nranks", kMaxGpus);
  if (!kind || !count || !type || !reduction || ranks < 1 || line.word_after("stream").empty())
    return std::nullopt;
  // An operator beyond NCCL's own is a scaled sum, as the average is.
  const Reduction applied = *reduction < std::ssize(kReductions) ? kReductions[*reduction] : Avg;
  return CollLine{.kind = *kind,
                  .receives = name == "Recv",
                  .counted = element_size(kTypes[*type]) * static_cast<double>(*count),
                  .dtype = kTypes[*type],
                  .reduction = reduces(*kind) ? applied : Sum,
                  .root = static_cast<int>(line.number_after("root", kMaxGpus).value_or(0)),
                  .ranks = static_cast<int>(*ranks),
                  .communicator = line.word_after("comm")};
}

std::optional<TuningLine> parse_tuning_line(const NcclLine& line) {
  std::string_view head = line.text.substr(0, line.text.find(" Bytes -> "));
  const auto size = number_up_to(take_last(head, " "), kLargestLoggedSize);
  if (!size) return std::nullopt;
  TuningLine tuning{named_collective(head), Bytes(static_cast<double>(*size)),
                    line.word_after("time").empty()};
  if (has_any_part(head, "Engine] CE]")) {
    tuning.library = CollectiveLibrary::NcclCopyEngine;
  } else if (contains(head, "[Symmetric]")) {
    tuning.library = CollectiveLibrary::NcclSymmetric;
  } else {
    const auto algorithm = logged_choice(line.word_after("Algo"), Algorithm::Pat);
    const auto protocol = logged_choice(line.word_after("proto"), Protocol::Simple);
    if (!algorithm || !protocol) return std::nullopt;
    tuning.method = {*algorithm, *protocol};
  }
  return tuning;
}

}  // namespace gpucast::trace
