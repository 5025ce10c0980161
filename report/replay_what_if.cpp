#include <fmt/format.h>

#include <numeric>

#include "report/replay_parts.hpp"
#include "report/text_table.hpp"

namespace gpucast::report {
namespace {

using replay::Clue;

std::vector<std::string> changes_asked(const replay::ReplayResult& result) {
  const replay::WhatIf& what_if = result.what_if;
  const replay::Machines& machines = what_if.machines;
  std::vector<std::string> changes;
  if (machines.moved()) {
    const std::string from = machines.recorded ? "from " + machines.recorded->system().name +
                                                     (machines.inferred ? " (inferred) " : " ")
                                               : "";
    changes.push_back("moved " + from + "to " + machines.target->system().name +
                      (machines.overrides.empty() ? "" : " with " + join(machines.overrides, ", ")));
  }
  if (what_if.predict) changes.push_back("times from the model of " + machines.target->system().name);
  if (what_if.gemm_type) changes.push_back("GEMMs in " + name_of(*what_if.gemm_type));
  for (const auto& choice : what_if.methods) changes.push_back("collectives by " + to_string(choice));
  if (!what_if.tuner_rules.empty())
    changes.push_back("collectives by a tuner config of " + count_of(what_if.tuner_rules.size(), "rule"));
  for (const auto& schedule : what_if.schedules)
    changes.push_back(name_of(schedule.kind) + " by " + schedule.source);
  if (result.grown_ranks)
    changes.push_back(
        fmt::format("{} data-parallel replicas, {} ranks", *what_if.data_parallel, *result.grown_ranks));
  if (what_if.unprofiled) changes.emplace_back("without the profiler's cost");
  if (what_if.no_launch_cost) changes.emplace_back("no launch cost, as under CUDA graphs");
  for (const auto& scale : what_if.kernels)
    changes.push_back(fmt::format("GPU durations of {} x{:g}", quote(scale.pattern), scale.factor));
  for (const auto& scale : what_if.ranks)
    changes.push_back(fmt::format("GPU durations of rank {} x{:g}", scale.rank, scale.factor));
  return changes;
}

/// Nothing if the model was not asked.
template <class Kind>
std::optional<EnumMap<Kind, double>> shares_of(const EnumMap<Kind, Time>& times) {
  const Time total = std::accumulate(times.values.begin(), times.values.end(), Time());
  if (total <= Time()) return std::nullopt;
  EnumMap<Kind, double> shares;
  for (const Kind kind : all_of<Kind>()) shares[kind] = times[kind] / total;
  return shares;
}

template <class Kind>
void add_shares(const EnumMap<Kind, Time>& times, const std::string& key, Json& json) {
  const auto shares = shares_of(times);
  if (!shares) return;
  for (const Kind kind : all_of<Kind>()) json[key][name_of(kind)] = to_four_decimals((*shares)[kind]);
}

Json kernel_json(const replay::KernelRow& row) {
  return {{"name", row.name},
          {"blocks", row.geometry.blocks},
          {"threads", row.geometry.threads},
          {"shared_bytes", row.geometry.shared_bytes},
          {"calls", row.calls},
          {"recorded_us", in_microseconds(row.recorded)},
          {"changed_us", in_microseconds(row.changed)},
          {"evidence", name_of(row.clue)},
          {"memory", to_four_decimals(row.usage.memory)},
          {"tensor", to_four_decimals(row.usage.tensor)},
          {"issue", to_four_decimals(row.usage.issue)}};
}

}  // namespace

std::string what_if_text(const replay::ReplayResult& result) {
  std::string text = bullet_list("Changed", changes_asked(result));
  if (const auto shares = shares_of(result.evidence)) {
    const auto percent = [&](Clue clue) { return 100 * (*shares)[clue]; };
    text += fmt::format(
        "  Of the GPU time, {:.0f}% rests on shapes, {:.0f}% on counters, {:.0f}% on like launches and "
        "{:.0f}% on "
        "names alone; {:.0f}% is kept as recorded.\n",
        percent(Clue::Shapes), percent(Clue::Counters), percent(Clue::Launch), percent(Clue::Name),
        percent(Clue::None));
  }
  return text;
}

void add_what_if(const replay::ReplayResult& result, Json& json) {
  const replay::Machines& machines = result.what_if.machines;
  const auto name = [](const auto& machine) { return machine ? Json(machine->system().name) : Json(); };
  json["system"] = {{"recorded", name(machines.recorded)},
                    {"inferred", machines.inferred},
                    {"target", name(machines.target)}};
  if (result.outcome) json["outcome"] = outcome_json(*result.outcome);
  json["changes"] = changes_asked(result);
  add_shares(result.coverage, "coverage", json);
  add_shares(result.evidence, "evidence", json);
  for (const replay::KernelRow& row : result.kernels) json["kernels"].push_back(kernel_json(row));
  json["assumptions"] = result.assumptions;
}

}  // namespace gpucast::report
