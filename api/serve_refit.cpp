#include "api/serve_refit.hpp"

#include <set>

#include "api/serve_fit.hpp"
#include "core/settings/yaml_text.hpp"
#include "study/serving/explain.hpp"

namespace gpucast::api {
namespace {

/// Measured over forecast, each with its weight.
using WeightedRatios = std::vector<std::pair<double, double>>;

model::Interval interval_of_ratios(WeightedRatios ratios) {
  std::ranges::sort(ratios);
  double total = 0;
  for (const auto& [ratio, weight] : ratios) total += weight;
  model::Interval interval;
  double below = 0;
  for (const auto& [ratio, weight] : ratios) {
    if (below <= 0.05 * total) interval.low = std::min(ratio, 1.0);
    if (below < 0.95 * total) interval.high = std::max(ratio, 1.0);
    below += weight;
  }
  return interval;
}

double log_width(const model::Interval& interval) { return std::log(interval.high / interval.low); }

/// The errors of the rows that were fitted, sorted into like cases.
struct HeldOutRatios {
  std::map<std::pair<bool, std::string_view>, WeightedRatios> latencies;  ///< By experts or none, and figure.
  std::map<topology::Architecture, WeightedRatios> throughputs;
  std::set<topology::Architecture> timed;
  std::map<bool, std::set<std::string>> timed_models;  ///< By experts or none.

  void add(const ServingRow& row, const study::serving::Forecast& forecast, double weight) {
    const topology::Architecture architecture = row.forecaster->system().node.gpu.architecture;
    const bool experts = row.job.main.model.experts.has_value();
    for (const ServingPair& pair : serving_pairs(row.measured, forecast)) {
      latencies[{experts, pair.figure}].emplace_back(pair.measured / pair.forecast, weight);
      if (pair.figure == "throughput")
        throughputs[architecture].emplace_back(pair.measured / pair.forecast, weight);
    }
    if (!row.measured.tpot || !row.measured.ttft) return;
    timed.insert(architecture);
    timed_models[experts].insert(row.job.main.model.name);
    // With so many requests in flight, throughput is one over their time.
    const double further = row.job.load.mean_output() - 1;
    latencies[{experts, "throughput"}].emplace_back((forecast.ttft.mean + further * forecast.tpot.mean) /
                                                        (*row.measured.ttft + further * *row.measured.tpot),
                                                    weight);
  }

  /// A model's errors go together, so a few models show less scatter than the next one will have.
  study::serving::Intervals intervals(bool experts) {
    const study::serving::Intervals seen{interval_of_ratios(latencies[{experts, "ttft"}]),
                                         interval_of_ratios(latencies[{experts, "tpot"}]),
                                         interval_of_ratios(latencies[{experts, "throughput"}])};
    return seen.raised_to(
        std::sqrt(1 + 1 / std::max(1.0, static_cast<double>(timed_models[experts].size()))));
  }

  /// Where only throughput was measured, latency is taken to be as much less certain as that is, and a little
  /// in any case.
  std::map<topology::Architecture, double> widening() const {
    std::map<topology::Architecture, double> powers;
    double usual = 0;
    for (const topology::Architecture architecture : timed) {
      powers[architecture] = 1;
      if (throughputs.contains(architecture))
        usual = std::max(usual, log_width(interval_of_ratios(throughputs.at(architecture))));
    }
    for (const auto& [architecture, ratios] : throughputs)
      powers.try_emplace(
          architecture, usual > 0 ? std::clamp(log_width(interval_of_ratios(ratios)) / usual, 1.05, 2.0) : 2);
    return powers;
  }
};

}  // namespace

ServingRefit refit_serving(const std::string& table, const Warn& warn) {
  using namespace study::serving;
  ServeTableResult result{read_serving_table(table)};
  ServingRows reader({}, warn);
  const std::vector<ServingRow> rows = reader.read(result.table, true);
  const Configs configs = Configs::beside_program();
  ServingFit fit(rows, read_overheads(configs, configs.load("calibration/serving", "prior")),
                 ServingFit::Purpose::OtherModels);
  Overheads fitted = fit.fit_all();

  std::vector<std::string> models;
  std::set<std::string> sources;
  for (const ServingRow& row : rows) {
    // Models that only a row without weight has are in no fit, and share one.
    const auto same = [&](const ServingRow& other) {
      return other.weight > 0 && other.job.main.model.name == row.job.main.model.name;
    };
    models.push_back(std::ranges::any_of(rows, same) ? row.job.main.model.name : "");
    if (row.weight > 0) sources.insert(row.source);
  }
  result.forecasts = fit.held_out(models);
  HeldOutRatios ratios;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].weight > 0) ratios.add(rows[row], result.forecasts[row], fit.weight(row));
  }
  fitted.dense = ratios.intervals(false);
  fitted.experts = ratios.intervals(true);
  fitted.widening = ratios.widening();
  for (std::size_t row = 0; row < rows.size(); ++row)
    set_intervals(result.forecasts[row], rows[row].forecaster->system(), fitted);
  result.scores = score_serving(rows, result.forecasts);
  std::string header =
      "# Written by scripts/refit_serving.sh. prior.yaml explains the keys, and docs/serving.md credits the "
      "sources:\n";
  for (const std::string& source : sources) header += "#   " + source + "\n";
  return {header + "format: 1\n" + yaml_text(to_setting(fitted)), std::move(result)};
}

}  // namespace gpucast::api
