#include "api/serve_calibrate.hpp"

#include "api/serve_bench.hpp"
#include "api/serve_fit.hpp"
#include "core/mention.hpp"
#include "core/output_file.hpp"
#include "core/settings/yaml_text.hpp"
#include "validation/fit/site/system_file.hpp"

namespace gpucast::api {
namespace {

std::vector<ServingRow> serving_rows_to_fit(const ServeCalibrateRequest& request, ServingRows& reader,
                                            const Warn& warn) {
  const std::vector<std::string> columns = serving_columns();
  for (const auto& [name, value] : request.job) {
    if (std::ranges::count(columns, name) == 0 || name == "system")
      throw InputError({mention("job")}, "unknown setting " + quote(name),
                       suggest(name, std::span(columns).subspan(1)));
  }
  std::vector<ServingRow> rows;
  for (const std::string& path : request.files) {
    validation::Csv table = read_serving_runs(path, request.job, warn);
    std::ranges::move(reader.read(table, true), std::back_inserter(rows));
  }
  for (ServingRow& row : rows) {
    row.source.clear();
    if (row.job.prefill)
      throw InputError(row.where, "a run with prefill on separate GPUs cannot be fitted",
                       "Measure the engine on one pool");
  }
  if (rows.empty()) throw InputError("there is nothing to fit", "Name the results of a serving benchmark");
  return rows;
}

double summed_error(const std::vector<ServingScore>& scores) {
  double sum = 0;
  for (const ServingScore& score : scores) sum += score.mean_error;
  return sum;
}

/// Only the engines that ran keep their fit.
std::vector<ServeCalibrateResult::Change> overhead_changes(const Setting& before, const Setting& after,
                                                           std::span<const ServingRow> rows,
                                                           Setting& written) {
  std::vector<ServeCalibrateResult::Change> changes;
  for (const Setting& section : after.children) {
    const auto ran = [&](const ServingRow& row) { return name_of(row.job.main.engine) == section.key; };
    if (section.key != "shared" && std::ranges::none_of(rows, ran)) continue;
    for (const Setting& parameter : section.children) {
      const std::string& old = before.find(section.key)->find(parameter.key)->text;
      if (old == parameter.text) continue;
      changes.push_back({section.key + "." + parameter.key, old, parameter.text});
      assign_scalar(written["calibration"]["serving"][section.key][parameter.key], parameter.text);
    }
  }
  return changes;
}

}  // namespace

ServeCalibrateResult answer(const ServeCalibrateRequest& request, Session& session) {
  using namespace study::serving;
  constexpr std::size_t kFolds = 5;
  const FileGuard guard = session.guard({{"output", request.output}});
  const validation::SystemFile file(Configs::beside_program(), request.system.name, request.system.overrides,
                                    request.output);
  ServingRows reader({request.system.name, request.system.overrides}, session.warn());
  const std::vector<ServingRow> rows = serving_rows_to_fit(request, reader, session.warn());
  FileGuard::check_outputs();

  const Overheads& start = *rows[0].overheads;
  std::vector<study::serving::Forecast> before;
  std::vector<std::string> folds;
  for (const ServingRow& row : rows) {
    folds.push_back(std::to_string(before.size() % kFolds));
    before.push_back(row.forecast(start));
  }
  ServingFit fit(rows, start, ServingFit::Purpose::TheseModels);
  const Overheads fitted = fit.fit_all();
  if (rows.size() == 1)
    session.warn()("one run cannot be held out, so the error after the fit is on the run itself");
  ServeCalibrateResult result{
      .runs = rows.size(),
      .before = score_serving(rows, before),
      .after =
          score_serving(rows, rows.size() > 1 ? fit.held_out(folds) : std::vector{rows[0].forecast(fitted)}),
      .output = request.output};
  Setting root = file.base();
  if (summed_error(result.after) < summed_error(result.before))
    result.changes = overhead_changes(to_setting(start), to_setting(fitted), rows, root);
  YamlComments comments;
  for (const auto& change : result.changes)
    comments["calibration.serving." + change.name] = "was " + change.before;
  write_file(request.output, validation::written_from(count_of(rows.size(), "serving run"), request.files) +
                                 yaml_text(root, comments));
  return result;
}

}  // namespace gpucast::api
