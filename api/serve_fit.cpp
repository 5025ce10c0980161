#include "api/serve_fit.hpp"

#include <set>

#include "validation/fit/robust_fit.hpp"

namespace gpucast::api {
namespace {

using study::serving::Engine;
using study::serving::Figures;
using study::serving::Overheads;

/// One over the error that a sound row usually has. For other models a row says less: more weight made the
/// errors with a model left out larger.
constexpr double kServingRowWeight = 14;
constexpr double kWeightForOtherModels = 4;
constexpr double kTellingServingRows = 10;

/// The variables of a fit: the shared parameters, what all engines' have in common, and each engine's own.
class OverheadVariables {
 public:
  explicit OverheadVariables(Overheads start) : start_(std::move(start)) {}

  /// Engines share most kernels, and differ more in the code that runs before a first token.
  std::vector<double> spreads() const {
    const std::set<std::string> unlike{"launch", "request", "prompt_token", "burst", "unseen"};
    std::vector<double> spreads(shared_, 0.6);
    // The experts' calls were measured, where the rest are guesses.
    study::serving::EngineOverheads any;
    for (const model::Parameter& parameter : any.parameters())
      spreads.push_back(parameter.name().starts_with("expert_") ? 0.15 : 0.6);
    for (study::serving::EngineOverheads engine : start_.engines.values) {
      for (const model::Parameter& parameter : engine.parameters())
        spreads.push_back(unlike.contains(parameter.name()) ? 0.5 : 0.15);
    }
    return spreads;
  }

  Overheads at(const std::vector<double>& x) const {
    Overheads moved = start_;
    std::size_t index = 0;
    for (const model::Parameter& parameter : moved.shared.parameters())
      parameter.move_from(parameter.value(), x[index++]);
    for (const Engine engine : all_of<Engine>()) {
      index = 0;
      for (const model::Parameter& parameter : moved.engines[engine].parameters()) {
        parameter.move_from(parameter.value(), x[shared_ + index] + x[first_of(engine) + index]);
        ++index;
      }
    }
    return moved;
  }

  /// The first so many move all that an engine has. Each of the rest moves it as one of these does.
  std::size_t common() const { return shared_ + own_; }
  std::optional<std::size_t> twin(std::size_t variable, Engine engine) const {
    return variable < shared_ ? std::nullopt : std::optional(first_of(engine) + variable - shared_);
  }

 private:
  std::size_t first_of(Engine engine) const { return common() + static_cast<std::size_t>(engine) * own_; }

  Overheads start_;
  std::size_t shared_ = start_.shared.parameters().size();
  std::size_t own_ = start_.engines[Engine{}].parameters().size();
};

}  // namespace

ServingFit::ServingFit(std::span<const ServingRow> rows, Overheads start, Purpose purpose)
    : rows_(rows), start_(std::move(start)), purpose_(purpose) {
  const auto group = [](const ServingRow& row) {
    return std::tuple(row.source, row.job.main.model.name, row.job.main.engine);
  };
  std::map<std::tuple<std::string, std::string, Engine>, double> sizes;
  for (const ServingRow& row : rows) ++sizes[group(row)];
  for (const ServingRow& row : rows)
    weights_.push_back(row.weight * std::min(1.0, std::sqrt(kTellingServingRows / sizes[group(row)])));
  schedule(start_);
}

void ServingFit::schedule(const Overheads& overheads) {
  digests_.assign(rows_.size(), {});
  residuals_.clear();
  quirk_spreads_.clear();
  std::map<std::string, std::size_t> quirks;
  const auto quirk = [&](const std::string& name, double spread) {
    const auto [known, added] = quirks.try_emplace(name, quirks.size());
    if (added) quirk_spreads_.push_back(purpose_ == Purpose::OtherModels ? spread : 1e-4);
    return known->second;
  };
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (weights_[row] == 0) continue;
    study::serving::Forecast forecast = rows_[row].forecast(overheads);
    const Figures digested = forecast.digest.figures(overheads);
    for (const ServingPair& pair : serving_pairs(rows_[row].measured, forecast)) {
      const double ratio = pair.measured / pair.forecast;
      Residual residual{row, &Figures::duration, digested.duration / ratio};
      if (pair.figure == "ttft") residual = {row, &Figures::ttft, digested.ttft * ratio};
      if (pair.figure == "tpot") residual = {row, &Figures::tpot, digested.tpot * ratio};
      const study::serving::Instance& main = forecast.job.main;
      residual.offset = quirk(
          join(std::array{rows_[row].source, main.model.name, name_of(main.engine), std::string(pair.figure)},
               "/"),
          pair.figure == "ttft" ? 0.15 : 0.06);
      residual.skew = quirk(main.model.name, 0.8);
      residuals_.push_back(residual);
    }
    digests_[row] = std::move(forecast.digest);
  }
}

std::vector<double> ServingFit::errors(std::span<const Residual> residuals, Overheads overheads,
                                       std::span<const double> quirks) const {
  const double skew = overheads.shared.routing_skew;
  std::vector<double> errors;
  Figures figures;
  for (std::size_t index = 0; index < residuals.size(); ++index) {
    const Residual& residual = residuals[index];
    overheads.shared.routing_skew = skew * std::exp(quirks[residual.skew]);
    if (index == 0 || residuals[index - 1].row != residual.row)
      figures = digests_[residual.row].figures(overheads);
    errors.push_back(std::log(figures.*residual.figure / residual.target) + quirks[residual.offset]);
  }
  return errors;
}

Overheads ServingFit::fit(const std::function<bool(std::size_t row)>& takes) const {
  const OverheadVariables variables(start_);
  std::vector<Residual> taken;
  std::ranges::copy_if(residuals_, std::back_inserter(taken),
                       [&](const Residual& it) { return takes(it.row); });
  validation::FitProblem problem{.spreads = variables.spreads()};
  const std::size_t quirks = problem.spreads.size();
  problem.spreads.insert(problem.spreads.end(), quirk_spreads_.begin(), quirk_spreads_.end());
  for (const Residual& residual : taken)
    problem.weights.push_back((purpose_ == Purpose::OtherModels ? kWeightForOtherModels : kServingRowWeight) *
                              weights_[residual.row]);
  problem.residuals = [&](const std::vector<double>& x) {
    return errors(taken, variables.at(x), std::span(x).subspan(quirks));
  };
  problem.slopes = [&](const std::vector<double>& x) {
    constexpr double kStep = 1e-3;
    const std::vector<double> here = problem.residuals(x);
    std::vector<std::vector<validation::Slope>> slopes(taken.size());
    for (std::size_t variable = 0; variable < variables.common(); ++variable) {
      std::vector<double> moved = x;
      moved[variable] += kStep;
      const std::vector<double> there = problem.residuals(moved);
      for (std::size_t index = 0; index < taken.size(); ++index) {
        const double slope = (there[index] - here[index]) / kStep;
        if (slope == 0) continue;
        slopes[index].push_back({variable, slope});
        if (const auto twin = variables.twin(variable, digests_[taken[index].row].pricing.engine))
          slopes[index].push_back({*twin, slope});
      }
    }
    Overheads skewed = variables.at(x);
    skewed.shared.routing_skew *= std::exp(kStep);
    const std::vector<double> there = errors(taken, skewed, std::span(x).subspan(quirks));
    for (std::size_t index = 0; index < taken.size(); ++index) {
      slopes[index].push_back({quirks + taken[index].skew, (there[index] - here[index]) / kStep});
      slopes[index].push_back({quirks + taken[index].offset, 1});
    }
    return slopes;
  };
  return variables.at(validation::fit_robustly(problem, std::vector<double>(problem.spreads.size())));
}

Overheads ServingFit::fit_all() {
  const auto every = [](std::size_t /*row*/) { return true; };
  schedule(fit(every));
  return fit(every);
}

std::vector<study::serving::Forecast> ServingFit::held_out(std::span<const std::string> folds) const {
  std::vector<study::serving::Forecast> forecasts(rows_.size());
  for (const std::string& fold : std::set(folds.begin(), folds.end())) {
    const Overheads overheads = fit([&](std::size_t row) { return folds[row] != fold; });
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (folds[row] == fold) forecasts[row] = rows_[row].forecast(overheads);
    }
  }
  return forecasts;
}

}  // namespace gpucast::api
