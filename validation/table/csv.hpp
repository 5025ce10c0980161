#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace gpucast::validation {

using Cells = std::vector<std::string>;
using NamedCells = std::vector<std::pair<std::string, std::string>>;

struct CsvRow {
  int line = 0;
  Cells cells;  ///< Trimmed. The empty ones at the end may be left out, so read them with cell().

  const std::string& cell(std::size_t column) const;
};

/// A column that is read under another name than its own.
struct StandIn {
  std::string name;
  std::size_t column = 0;
  bool is_documented = false;
};

struct Csv {
  std::string source;
  char delimiter = ',';
  CsvRow header;
  std::vector<CsvRow> rows;
  std::vector<StandIn> stand_ins;

  /// The one of that name, or its stand-in. Ignores letter case, spaces, `-` and `_`.
  std::optional<std::size_t> column(std::string_view name) const;
  Location where(const CsvRow& row) const { return {source, row.line}; }
  /// As many as the header has.
  Cells all_cells(const CsvRow& row) const;
  /// Keeps the rows that meet a condition such as "dtype=bf16". Refuses one that none meets.
  void keep_where(std::string_view condition);
};

/// Reads cells separated by commas, semicolons, tabs or bars. The header is the first row that `is_header`
/// accepts; titles above it, empty rows, `#` comments, Markdown's rule and repeats of the header are skipped.
/// Unset if there is none.
std::optional<Csv> read_csv(const std::filesystem::path& path,
                            const std::function<bool(const Cells&)>& is_header);

/// A table that no file holds, from each column's name and cells. Messages count its rows from 1.
Csv csv_of_columns(std::string source, const std::vector<std::pair<std::string, Cells>>& columns);

/// One comma-separated line. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_line(const Cells& cells);

}  // namespace gpucast::validation
