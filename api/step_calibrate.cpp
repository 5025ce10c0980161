#include "api/step_calibrate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "api/step_fit.hpp"
#include "core/mention.hpp"
#include "core/output_file.hpp"
#include "core/settings/yaml_text.hpp"
#include "validation/fit/site/system_file.hpp"

namespace gpucast::api {
namespace {

constexpr std::size_t kMostStepRuns = 1000;
constexpr std::size_t kMostOwnScopes = 24;
constexpr std::size_t kMostStepFolds = 10;
/// The median of many steps repeats within about half a percent.
constexpr double kOwnRunWeight = 200;
/// A run so many times its forecast is not the job that its row describes.
constexpr double kUnlikeRun = 4;

/// One run cannot tell the kinds of work apart, so most of its news moves them all together. Hosts differ
/// most.
validation::FactorScope site_prior(double together) {
  using enum study::Effort;
  EnumMap<study::Effort, double> spreads;
  spreads.values.fill(together / 2);
  spreads[Host] = spreads[ExpertHost] = 2 * together;
  spreads[Collective] = spreads[Exchange] = together;
  return slowdown_scope(spreads, together);
}

/// A forecast is off by something even where it was fitted, and that belongs to the model's layers. Only what
/// exceeds it is news of the site, which other models share.
std::vector<validation::FactorScope> own_priors(const std::vector<study::StepScope>& scopes,
                                                const std::vector<MeasuredRun>& runs,
                                                const std::vector<double>& errors) {
  constexpr double kDeviationsInInterval = 3.29;
  constexpr double kLeastSiteSpread = 0.02;
  double usual = 0;
  double seen = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const study::StepEvidence evidence = step_evidence(runs[run].run.job, runs[run].run.costs->system());
    usual += std::pow(std::log(evidence.high / evidence.low) / kDeviationsInInterval, 2) /
             static_cast<double>(runs.size());
    seen += errors[run] * errors[run] / static_cast<double>(runs.size());
  }
  const double site = std::sqrt(std::max(seen - usual, kLeastSiteSpread * kLeastSiteSpread));
  std::vector<validation::FactorScope> priors(scopes.size());
  std::ranges::transform(scopes, priors.begin(), [&](const study::StepScope& scope) {
    return site_prior(scope.kind == study::StepScope::Kind::Site ? site : std::sqrt(usual));
  });
  return priors;
}

/// A run that cannot fit as its row says had other settings, for which the fit would blame the kernels.
void require_fitting(const MeasuredRun& run) {
  if (run.run.job.fits_if.empty()) return;
  throw InputError(run.where, "as the row describes it, this job does not fit in memory",
                   "Say how it ran, in the columns recompute, recompute_modules, gradient_type or optimizer");
}

std::vector<MeasuredRun> runs_to_fit(const CalibrateStepsRequest& request, study::StepRows& rows,
                                     const Warn& warn) {
  std::vector<MeasuredRun> runs;
  for (const std::string& path : request.tables) {
    StepCsv steps(path, warn);
    for (const std::string& condition : request.where)
      at_location({mention("where")}, [&] { steps.table.keep_where(condition); });
    if (runs.size() + steps.table.rows.size() > kMostStepRuns)
      throw InputError({path}, fmt::format("there are more than {} steps to fit", kMostStepRuns),
                       "Give one row, with the median, for each job");
    std::set<std::string> systems;
    for (const validation::CsvRow& row : steps.table.rows)
      systems.insert(steps.cells_of(row)("system") + steps.cells_of(row)("gpu"));
    if (systems.size() > 1)
      warn(path + ": its rows name several systems, and all are taken for " + quote(request.system.name) +
           " (see " + mention("where") + ")");
    std::ranges::move(measured_runs(steps, rows, warn), std::back_inserter(runs));
  }
  std::ranges::for_each(runs, require_fitting);
  return runs;
}

std::string run_label(const study::Job& job) {
  const study::Plan& plan = job.plan;
  return fmt::format("{} on {}: tp {}, cp {}, pp {}, ep {}, {} x {} tokens, {}",
                     job.model.name.empty() ? "a model" : job.model.name, count_of(plan.gpus(), "GPU"),
                     plan.tp, plan.cp, plan.pp, plan.ep, plan.global_batch, job.model.seq,
                     name_of(plan.dtype));
}

/// The numbers of the run's own scopes among `scopes`, to which new ones are added.
std::vector<std::size_t> number_own_scopes(const MeasuredRun& run, std::vector<study::StepScope>& scopes) {
  std::vector<std::size_t> numbers;
  for (const study::StepScope& scope : scopes_of(run.run.job, run.run.costs->system())) {
    if (scope.kind >= study::StepScope::Kind::Site) numbers.push_back(number_of_scope(scope, scopes));
  }
  if (scopes.size() > kMostOwnScopes)
    throw InputError(run.where,
                     fmt::format("the steps have more than {} frameworks and kinds of layer", kMostOwnScopes),
                     "Fit fewer, with " + mention("where"));
  return numbers;
}

/// A job and its repeats are held out together.
std::vector<std::string> folds_of_jobs(const std::vector<std::string>& labels) {
  std::map<std::string, std::size_t> numbers;
  std::vector<std::string> folds(labels.size());
  std::ranges::transform(labels, folds.begin(), [&](const std::string& label) {
    return std::to_string(numbers.try_emplace(label, numbers.size()).first->second % kMostStepFolds);
  });
  return folds;
}

/// The user's errors may widen an interval. They never narrow it, since the next job may be unlike them all.
void widen_intervals(Setting& training, const std::vector<MeasuredRun>& runs,
                     const std::vector<double>& errors) {
  std::map<std::string, std::vector<std::size_t>> classes;
  for (std::size_t run = 0; run < runs.size(); ++run)
    classes[step_classes(runs[run].run.job, runs[run].run.costs->system()).front()].push_back(run);
  for (const auto& [name, members] : classes) {
    std::vector<double> own;
    for (const std::size_t run : members) own.push_back(errors[run]);
    auto [low, high] = interval_of_errors(own);
    for (const std::size_t run : members) {
      const study::Cost before = forecast_step(*runs[run].run.costs, runs[run].run.job).cost;
      low = std::min(low, before.low / before.time);
      high = std::max(high, before.high / before.time);
    }
    write_interval(training, name, {low, high});
  }
}

}  // namespace

CalibrateStepsResult answer(const CalibrateStepsRequest& request, Session& session) {
  const FileGuard guard = session.guard({{"output", request.output}});
  const auto predictor = session.predictor(request.system);
  const Configs configs = Configs::beside_program();
  const validation::SystemFile file(configs, request.system.name, request.system.overrides, request.output);
  study::StepRows rows(configs, request.system.name, request.system.overrides);
  const std::vector<MeasuredRun> runs = runs_to_fit(request, rows, session.warn());
  FileGuard::check_outputs();

  CalibrateStepsResult result{.output = request.output};
  std::vector<study::StepScope> scopes;
  std::vector<validation::FactorRun> fitted;
  std::vector<std::string> labels;
  std::vector<double> first_errors;
  for (const MeasuredRun& run : runs) {
    fitted.push_back(factor_run(run, run.run.job.plan.slowdowns, kOwnRunWeight));
    fitted.back().scopes = number_own_scopes(run, scopes);
    first_errors.push_back(fitted.back().forecast({}).error);
    const double ratio = std::exp(first_errors.back());
    if (ratio > kUnlikeRun || ratio < 1 / kUnlikeRun) {
      throw InputError(run.where,
                       fmt::format("the step took {}, and its forecast is {}", to_string(run.measured),
                                   to_string(run.measured * ratio)),
                       "Check that step_s is in seconds, and that the row describes the job");
    }
    labels.push_back(run_label(run.run.job));
    result.runs.push_back({labels.back(), run.measured, run.measured * ratio});
  }
  const validation::FactorFit fit(own_priors(scopes, runs, first_errors), std::move(fitted),
                                  paced_progress(session.note(), "forecasts"));
  const bool several = std::set(labels.begin(), labels.end()).size() > 1;
  const std::vector<double> errors = fit.errors();
  const std::vector<double> held_out = several ? fit.held_out(folds_of_jobs(labels)) : errors;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    result.runs[run].after = runs[run].measured * std::exp(errors[run]);
    if (several) result.runs[run].held_out = runs[run].measured * std::exp(held_out[run]);
  }

  Setting root = file.base();
  Setting& training = root["calibration"]["training"];
  for (std::size_t scope = 0; scope < scopes.size(); ++scope) {
    write_slowdowns(training, scopes[scope].name,
                    slowdowns_of(fit.of_scope(scope), read_slowdowns(predictor->system(), scopes[scope])));
    result.moved.emplace_back(scopes[scope].name, slowdowns_of(fit.of_scope(scope)));
  }
  widen_intervals(training, runs, held_out);
  write_traits(training, runs);
  write_file(request.output,
             validation::written_from(count_of(std::ssize(runs), "step"), request.tables) + yaml_text(root));
  return result;
}

}  // namespace gpucast::api
