#include "validation/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/quantity_text.hpp"
#include "validation/table/columns.hpp"
#include "validation/table/number_marks.hpp"

namespace gpucast::validation {
namespace {

std::optional<std::size_t> place_of(const Field& field, const Cells& folded_header) {
  auto found = std::ranges::find(folded_header, fold(field.name));
  for (const std::string& alias : field.aliases) {
    if (found == folded_header.end()) found = std::ranges::find(folded_header, fold(alias));
  }
  if (found == folded_header.end()) return std::nullopt;
  return found - folded_header.begin();
}

Cells fold_all(Cells names) {
  for (std::string& name : names) name = fold(name);
  return names;
}

/// The first whose required columns are all there, or nulls.
std::pair<const OperationKind*, const TableForm*> form_of(const Cells& folded_header,
                                                          std::span<const CsvRow> rows = {}) {
  const auto is_met = [&](const Field& field) {
    return !field.marks_table() || place_of(field, folded_header);
  };
  // Either table may have the other's columns as labels, so its first row tells them apart.
  const auto named =
      static_cast<std::size_t>(std::ranges::find(folded_header, "collective") - folded_header.begin());
  const bool of_experts = named < folded_header.size() && !rows.empty() &&
                          find_named<ExchangePhase>(rows.front().cell(named)).has_value();
  for (const OperationKind& kind : operation_kinds()) {
    if (of_experts && std::holds_alternative<Collective>(kind.blank)) continue;
    for (const TableForm& form : kind.tables) {
      if (std::ranges::all_of(form.columns, is_met)) return {&kind, &form};
    }
  }
  return {};
}

/// Empty unless the cells read back as the same operation.
NamedCells cells_in(const TableForm& form, const Operation& operation) {
  const Operation& blank = kind_of(operation).blank;
  NamedCells cells{{"kind", form.name}};
  Operation read_back = blank;
  for (const std::string& name : split(form.header, ',')) {
    const Field& field = *std::ranges::find(form.columns, name, &Field::name);
    const bool usual = field.format(operation) == field.format(blank);
    cells.emplace_back(name, field.format(operation));
    if (!usual || field.marks_table()) field.parse(read_back, cells.back().second);
  }
  return key_of(read_back) == key_of(operation) ? cells : NamedCells();
}

[[noreturn]] void refuse_header(const std::string& source) {
  throw InputError({source, 1}, "no header of a measurement table is here",
                   "Start with one such as dtype,batch,m,n,k,layout or collective,nodes,gpus_per_node,bytes "
                   "or collective,tokens,hidden,experts,top_k or from,to,bytes");
}

Csv read_measurement_csv(const std::filesystem::path& path) {
  std::optional<Csv> csv =
      read_csv(path, [](const Cells& header) { return form_of(fold_all(header)).second != nullptr; });
  if (!csv) refuse_header(path.string());
  return std::move(*csv);
}

/// Whether `parse` takes its input.
template <class Parse>
bool is_accepted(const Parse& parse) {
  try {
    parse();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// `count` GPUs, spread as the row's `nodes` or `gpus_per_node` say, or else taken node by node.
GpuSet counted_gpus(int count, std::optional<int> nodes, std::optional<int> per_node) {
  if (!nodes && !per_node) return {.ranks = parse_ranks("0:" + std::to_string(count))};
  const GpuSet gpus{nodes ? *nodes : count / *per_node, per_node ? *per_node : count / *nodes};
  if (std::int64_t{gpus.nodes} * gpus.gpus_per_node != count) {
    throw InputError(count_of(count, "GPU") + " on all nodes together cannot be spread as this row says",
                     "Correct it, or keep only 'nodes' and 'gpus_per_node'");
  }
  return gpus;
}

int parse_gpu_count(std::string_view text) { return static_cast<int>(parse_integer(text, 1, kMaxGpus)); }

}  // namespace

MeasurementTable::MeasurementTable(const std::filesystem::path& path)
    : MeasurementTable(read_measurement_csv(path)) {}

MeasurementTable::MeasurementTable(Csv csv) : csv_(std::move(csv)) {
  const Cells folded_header = fold_all(csv_.header.cells);
  const auto [kind, form] = form_of(folded_header, csv_.rows);
  if (form == nullptr) refuse_header(csv_.source);
  kind_ = kind;
  find_columns(*form, folded_header);
  const std::vector<std::size_t> read = columns_read();
  if (std::ranges::count(read, 0) > 0 || folded_header[0] == "system") drop_commented_rows(csv_);
  if (csv_.rows.empty())
    throw InputError(csv_.where(csv_.header), "no rows follow this header", "Add one for each operation");

  std::vector<NumberColumn> numbers(read.size());
  std::ranges::transform(read, numbers.begin(), [](std::size_t column) { return NumberColumn{column}; });
  // Their commas, spaces and points part a list or a version.
  for (const char* name : {"group_rows", "library", "library_version"}) {
    if (const auto text = csv_.column(name))
      std::erase_if(numbers, [&](const NumberColumn& number) { return number.index == *text; });
  }
  for (const char* name : {"time_us", "alone_us", "weight"}) {
    if (const auto column = csv_.column(name)) numbers.push_back({*column, true});
  }
  settle_number_marks(csv_, numbers);
}

void MeasurementTable::find_columns(const TableForm& form, const Cells& folded_header) {
  fields_ = form.columns;
  std::ranges::copy_if(kind_->fields, std::back_inserter(fields_),
                       [](const Field& field) { return field.place == Field::Place::Option; });
  csv_.stand_ins.clear();
  for (const Field& field : fields_) {
    const std::optional<std::size_t> place = place_of(field, folded_header);
    if (place && !csv_.column(field.name)) csv_.stand_ins.push_back({field.name, *place, true});
    Operation scratch = kind_->blank;
    places_.push_back(find_or_adopt(csv_, field.name, [&](const std::string& text) {
      return is_accepted([&] { field.parse(scratch, text); });
    }));
  }
  if (has_gpus(kind_->blank)) find_gpu_count();
  for (std::size_t column = 0; column < folded_header.size(); ++column)
    by_name_[folded_header[column]] = column;
  for (const StandIn& stand_in : csv_.stand_ins) by_name_[fold(stand_in.name)] = stand_in.column;
}

void MeasurementTable::find_gpu_count() {
  const auto is_count = [](const std::string& text) { return is_accepted([&] { parse_gpu_count(text); }); };
  gpu_count_ = find_or_adopt(csv_, "ranks", is_count);
  const auto is_counted = [&](const CsvRow& row) {
    return row.cell(*gpu_count_).empty() || is_count(row.cell(*gpu_count_));
  };
  if (gpu_count_ && !std::ranges::all_of(csv_.rows, is_counted)) gpu_count_.reset();
  // Beside both of these it is only checked, so it does not tell cases apart.
  if (csv_.column("nodes") && csv_.column("gpus_per_node"))
    std::erase_if(csv_.stand_ins, [](const StandIn& stand_in) { return stand_in.name == "ranks"; });
}

std::vector<std::size_t> MeasurementTable::columns_read() const {
  std::vector<std::size_t> read;
  for (const std::optional<std::size_t>& place : places_) {
    if (place) read.push_back(*place);
  }
  if (gpu_count_) read.push_back(*gpu_count_);
  return read;
}

void MeasurementTable::warn_of_columns(const Warn& warn) const {
  Cells defaults;
  for (const Field& field : fields_) {
    const bool is_spread = field.name == "nodes" || field.name == "gpus_per_node";
    if (places_[&field - fields_.data()] || !field.is_column() || field.rare || (is_spread && gpu_count_))
      continue;
    std::string value = field.same_as.empty() ? field.format(kind_->blank) : field.same_as;
    if (field.name == "gpus_per_node") value = "all";
    defaults.push_back(field.name + "=" + (value.empty() ? "auto" : value));
  }
  warn_of_stand_ins(csv_, warn);
  warn_of_unread(csv_, columns_read(), defaults, warn);
  if (std::holds_alternative<Collective>(kind_->blank)) warn_of_labels(warn);
}

void MeasurementTable::warn_of_labels(const Warn& warn) const {
  std::set<std::string> messages;
  for (const CsvRow& row : csv_.rows) {
    const std::string& library = cell(row, "library");
    const std::string& launch = cell(row, "launch");
    const std::string& version = cell(row, "library_version");
    const auto known = find_named<CollectiveLibrary>(library);
    // OSU's benchmarks call NCCL, and an algorithm outside NCCL is a model of its own.
    const auto algorithm = find_named<Algorithm>(cell(row, "algorithm"));
    const bool is_nccls = library.empty() || library == "osu-nccl";
    if (!known && !is_nccls && (!algorithm || is_nccl(*algorithm)) && cell(row, "modelled") != "no") {
      messages.insert(
          fmt::format("the library {} has no model, so its rows are timed as NCCL's; these have one: {}",
                      quote(library), join(names_of<CollectiveLibrary>(), ", ")));
    }
    if (!launch.empty() && !find_named<LaunchMode>(launch))
      messages.insert("the launch " + quote(launch) + " is neither stream nor graph, so it is not used");
    if (known && is_inference_engine(*known) && !version.empty() && !find_library_version(version))
      messages.insert(quote(version) + " is no version of " + name_of(*known) + ", so it is not used");
  }
  for (const std::string& message : messages) warn(csv_.source + ": " + message);
}

void MeasurementTable::keep_where(std::string_view condition) { csv_.keep_where(condition); }

const std::string& MeasurementTable::cell(const CsvRow& row, std::string_view column) const {
  const auto found = by_name_.find(fold(column));
  return row.cell(found == by_name_.end() ? row.cells.size() : found->second);
}

template <class Parser>
auto MeasurementTable::read(const CsvRow& row, std::size_t column, const Parser& parse) const {
  const std::string& name = csv_.header.cells[column];
  if (row.cell(column).empty())
    throw InputError(csv_.where(row), "this row has no " + quote(name), "Fill it in, or remove the row");
  try {
    return parse(row.cell(column));
  } catch (const InputError& error) {
    throw InputError(csv_.where(row), "in " + quote(name) + ", " + error.problem(), error.remedy());
  }
}

Operation MeasurementTable::operation(const CsvRow& row) const {
  Operation described = read_fields(kind_->blank, fields_, [&](const Field& field, Operation& operation) {
    const std::optional<std::size_t>& place = places_[&field - fields_.data()];
    if (!place || (row.cell(*place).empty() && field.need == Field::Need::Optional)) return false;
    read(row, *place, [&](std::string_view text) { field.parse(operation, text); });
    return true;
  });
  if (!gpu_count_ || row.cell(*gpu_count_).empty()) return described;
  GpuSet& gpus = *gpus_of(described);
  const auto given = [&](std::string_view name, int value) {
    return cell(row, name).empty() ? std::nullopt : std::optional(value);
  };
  gpus = read(row, *gpu_count_, [&](std::string_view text) {
    return counted_gpus(parse_gpu_count(text), given("nodes", gpus.nodes),
                        given("gpus_per_node", gpus.gpus_per_node));
  });
  return described;
}

Time MeasurementTable::measured(const CsvRow& row) const {
  const auto column = by_name_.find(fold("time_us"));
  if (column == by_name_.end()) {
    throw InputError(csv_.where(csv_.header), "there is no column 'time_us'",
                     "Add the measured times in microseconds under that name");
  }
  return read(row, column->second, [&](std::string_view text) {
    const double value = parse_measurement(text);
    if (value < 1e-6) throw InputError("a measured time cannot be zero", "Correct it, or remove the row");
    return microseconds(value);
  });
}

NamedCells table_row(const Operation& operation) {
  NamedCells narrowest;
  for (const TableForm& form : kind_of(operation).tables) {
    NamedCells cells = cells_in(form, operation);
    if (narrowest.empty() || (!cells.empty() && cells.size() < narrowest.size()))
      narrowest = std::move(cells);
  }
  return narrowest;
}

}  // namespace gpucast::validation
