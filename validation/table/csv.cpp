#include "validation/table/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/input_file.hpp"
#include "core/text.hpp"

namespace gpucast::validation {
namespace {

constexpr Bytes kLargestTable = mebibytes(256);
constexpr std::size_t kMostColumns = 1000;
constexpr std::size_t kMostRows = 2'000'000;
constexpr std::size_t kMostCells = 32'000'000;
constexpr int kMostTitleLines = 100;

/// Walks a text row by row. Quotes follow RFC 4180.
class RowScanner {
 public:
  RowScanner(std::string_view text, char delimiter, int line)
      : rest_(text), stops_{delimiter, '\n'}, line_(line) {}

  bool done() const { return rest_.empty(); }
  bool quote_left_open() const { return quote_left_open_; }

  /// How many cells the last row was written with.
  std::size_t written() const { return written_; }

  /// Up to its last filled cell. Of those beyond the limit of columns, only one is kept.
  CsvRow next() {
    CsvRow row{.line = line_};
    written_ = 0;
    for (bool more = true; more; ++written_) {
      if (std::string cell = next_cell(); !cell.empty()) {
        row.cells.resize(std::min(written_, kMostColumns));
        row.cells.push_back(std::move(cell));
      }
      more = rest_.starts_with(stops_[0]);
      rest_.remove_prefix(std::min<std::size_t>(1, rest_.size()));
    }
    ++line_;
    return row;
  }

 private:
  std::string next_cell() {
    while (rest_.starts_with(' ') || rest_.starts_with("\u00A0"))
      rest_.remove_prefix(rest_[0] == ' ' ? 1 : 2);
    std::string cell;
    while (rest_.starts_with('"')) {
      const std::size_t close = rest_.find('"', 1);
      quote_left_open_ = close == std::string_view::npos;
      const std::string_view quoted = rest_.substr(1, close - 1);
      line_ += static_cast<int>(std::ranges::count(quoted, '\n'));
      rest_.remove_prefix(quote_left_open_ ? rest_.size() : close + 1);
      cell += quoted;
      if (rest_.starts_with('"')) cell += '"';
    }
    const std::string_view plain = rest_.substr(0, rest_.find_first_of(stops_));
    rest_.remove_prefix(plain.size());
    cell += plain;
    std::string_view text = trim(cell);
    for (const std::string_view emphasis : {"**", "`"}) {
      if (stops_[0] == '|' && text.size() > 2 * emphasis.size() && text.starts_with(emphasis) &&
          text.ends_with(emphasis))
        text = text.substr(emphasis.size(), text.size() - 2 * emphasis.size());
    }
    return std::string(text);
  }

  std::string_view rest_;
  std::string stops_;
  int line_;
  std::size_t written_ = 0;
  bool quote_left_open_ = false;
};

/// Markdown's |---|:-:|, and the like of other tables drawn in text.
bool is_rule(const Cells& cells) {
  return std::ranges::all_of(
             cells,
             [](const std::string& cell) { return cell.find_first_not_of("-:=+") == std::string::npos; }) &&
         std::ranges::any_of(cells, [](const std::string& cell) { return cell.size() > 1 || cell == "-"; });
}

/// A row may start with a label such as "#1". It has numbers after that, which prose has only by chance.
bool is_comment(const Cells& cells, std::size_t written, std::size_t width) {
  const auto is_number = [](const std::string& cell) { return cell.find_first_of("0123456789") == 0; };
  return cells[0].starts_with('#') && (cells.size() > width || std::ranges::none_of(cells, is_number) ||
                                       (written < width && cells[0].starts_with("# ")));
}

/// The last columns may have no name, which a spreadsheet leaves as empty cells.
void read_rows(RowScanner& scanner, Csv& csv) {
  const Cells named = csv.header.cells;
  const std::size_t width = std::min(scanner.written(), kMostColumns);
  std::size_t cells = 0;
  while (!scanner.done()) {
    CsvRow row = scanner.next();
    if (scanner.quote_left_open())
      throw InputError(csv.where(row), "a quote opens here and never closes", "Close it, or double it");
    const bool fence = row.cells.size() == 1 && row.cells[0].starts_with(kCodeFence);
    if (row.cells.empty() || fence || is_rule(row.cells) || row.cells == named ||
        is_comment(row.cells, scanner.written(), width))
      continue;
    // After a closing bar there is no column.
    if (row.cells.size() > width || (csv.delimiter == '|' && named[0].empty() &&
                                     row.cells.size() > named.size() && scanner.written() > width)) {
      throw InputError(csv.where(row),
                       fmt::format("this row has {} cells, but the header has {}", scanner.written(), width),
                       "Put quotes around a cell that holds the separator, and write decimals with a point");
    }
    cells += row.cells.size();
    if (csv.rows.size() == kMostRows || cells > kMostCells) {
      throw InputError(
          csv.where(row),
          fmt::format("the table passes the limit of {} rows or {} cells here", kMostRows, kMostCells),
          "Split it");
    }
    if (row.cells.size() > csv.header.cells.size()) csv.header.cells.resize(row.cells.size());
    csv.rows.push_back(std::move(row));
  }
}

/// The bar that opens each line of a Markdown table starts no column.
void drop_opening_bars(Csv& csv) {
  const auto is_open = [](const CsvRow& row) { return row.cells[0].empty(); };
  if (csv.delimiter != '|' || !is_open(csv.header) || !std::ranges::all_of(csv.rows, is_open)) return;
  csv.header.cells.erase(csv.header.cells.begin());
  for (CsvRow& row : csv.rows) row.cells.erase(row.cells.begin());
}

void check_header(const Csv& csv) {
  const Cells& names = csv.header.cells;
  if (names.size() > kMostColumns)
    throw InputError(csv.where(csv.header), fmt::format("there are more than {} columns", kMostColumns),
                     "Remove some");
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!names[index].empty() && csv.column(names[index]) != index) {
      throw InputError(csv.where(csv.header), "the column " + quote(names[index]) + " is there twice",
                       "Rename or remove one");
    }
  }
}

bool looks_like_a_formula(const std::string& cell) {
  if (cell.size() < 2 || !contains("=+-@", cell.substr(0, 1))) return false;
  double number = 0;
  const char* end = cell.data() + cell.size();
  return cell[0] == '=' || cell[0] == '@' || std::from_chars(cell.data() + 1, end, number).ptr != end;
}

}  // namespace

const std::string& CsvRow::cell(std::size_t column) const {
  static const std::string kEmpty;
  return column < cells.size() ? cells[column] : kEmpty;
}

void Csv::keep_where(std::string_view condition) {
  const std::size_t equals = condition.find('=');
  if (equals == std::string_view::npos)
    throw InputError(quote(condition) + " is not of the form column=value", "Write, for example, dtype=bf16");
  const auto index = column(condition.substr(0, equals));
  if (!index) {
    throw InputError(where(header), "there is no column " + quote(condition.substr(0, equals)),
                     suggest(condition.substr(0, equals), header.cells));
  }
  const std::string wanted = fold(condition.substr(equals + 1));
  std::erase_if(rows, [&](const CsvRow& row) { return fold(row.cell(*index)) != wanted; });
  if (rows.empty()) throw InputError({source}, "no row is left with " + quote(condition), "Check the value");
}

std::optional<std::size_t> Csv::column(std::string_view name) const {
  const auto found =
      std::ranges::find(header.cells, fold(name), [](const std::string& cell) { return fold(cell); });
  if (found != header.cells.end()) return found - header.cells.begin();
  for (const StandIn& stand_in : stand_ins) {
    if (fold(stand_in.name) == fold(name)) return stand_in.column;
  }
  return std::nullopt;
}

Cells Csv::all_cells(const CsvRow& row) const {
  Cells cells = row.cells;
  cells.resize(header.cells.size());
  return cells;
}

std::optional<Csv> read_csv(const std::filesystem::path& path,
                            const std::function<bool(const Cells&)>& is_header) {
  const std::string text = read_text_file(path, kLargestTable);
  std::string_view rest = text;
  for (int line = 1; line <= kMostTitleLines && !rest.empty(); ++line) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      RowScanner scanner(rest, delimiter, line);
      Csv csv{.source = path.string(), .delimiter = delimiter, .header = scanner.next()};
      if (csv.header.cells.empty() || !is_header(csv.header.cells)) continue;
      check_header(csv);
      read_rows(scanner, csv);
      drop_opening_bars(csv);
      return csv;
    }
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return std::nullopt;
}

Csv csv_of_columns(std::string source, const std::vector<std::pair<std::string, Cells>>& columns) {
  Csv csv{.source = std::move(source)};
  if (!columns.empty()) csv.rows.resize(columns[0].second.size());
  for (const auto& [name, cells] : columns) {
    if (trim(name).empty()) throw InputError({csv.source}, "a column has no name", "Give it one");
    if (cells.size() != csv.rows.size()) {
      throw InputError({csv.source},
                       fmt::format("the column {} has {}, but {} has {}", quote(name),
                                   count_of(cells.size(), "value"), quote(columns[0].first), csv.rows.size()),
                       "Give every column one value for each row");
    }
    csv.header.cells.emplace_back(trim(name));
    for (std::size_t row = 0; row < cells.size(); ++row) {
      csv.rows[row].line = static_cast<int>(row) + 1;
      csv.rows[row].cells.emplace_back(trim(cells[row]));
    }
  }
  check_header(csv);
  return csv;
}

std::string csv_line(const Cells& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    const bool quoted = cell.find_first_of(",\"\n\r") != std::string::npos;
    if (quoted) line += '"';
    if (looks_like_a_formula(cell)) line += '\'';
    for (const char letter : cell) line.append(letter == '"' ? 2 : 1, letter);
    if (quoted) line += '"';
  }
  return line + "\n";
}

}  // namespace gpucast::validation
