#include "study/serving/overheads.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/settings/yaml_text.hpp"

namespace gpucast::study::serving {
namespace {

std::vector<std::pair<std::string, model::Parameters>> sections_of(Overheads& overheads) {
  std::vector<std::pair<std::string, model::Parameters>> sections{{"shared", overheads.shared.parameters()}};
  for (const Engine engine : all_of<Engine>())
    sections.emplace_back(name_of(engine), overheads.engines[engine].parameters());
  sections.emplace_back("dense", overheads.dense.parameters());
  sections.emplace_back("experts", overheads.experts.parameters());
  return sections;
}

}  // namespace

model::Parameters EngineOverheads::parameters() {
  return {{"small_kernel", small_kernel},
          {"collective", collective},
          {"gemms", gemms, 0.7, 4},
          {"passes", passes, 0.3, 8},
          {"collectives", collectives, 0.7, 4},
          {"prompt_attention", prompt_attention, 0.7, 4},
          {"expert_start", expert_start, 0.3, 8},
          {"expert_reads", expert_reads, 0.6, 4},
          {"expert_math", expert_math, 0.5, 4},
          {"launch", launch},
          {"host_step", host_step},
          {"host_sequence", host_sequence},
          {"gap", gap},
          {"sequence_gap", sequence_gap},
          {"request", request},
          {"prompt_token", prompt_token},
          {"burst", burst},
          {"unseen", unseen, 0, 3}};
}

model::Parameters SharedOverheads::parameters() {
  using model::Parameter;
  return {{"small_gemms", small_gemms, 0.7, 4},
          {"decode_attention", decode_attention, 0.85, 4},
          Parameter::share("shared_experts", shared_experts),
          {"routing_skew", routing_skew, 0.001, 10},
          {"host_overlap", host_overlap, 1, 16},
          {"widened_read_efficiency", widened_read_efficiency, 0.1, 0.9},
          {"widened_math_efficiency", widened_math_efficiency, 0.1, 0.9},
          {"latent_launches", latent_launches, 0, 200}};
}

Intervals Intervals::raised_to(double power) const {
  const auto raised = [&](const model::Interval& it) {
    return model::Interval{std::pow(it.low, power), std::pow(it.high, power)};
  };
  return {raised(ttft), raised(tpot), raised(throughput)};
}

model::Parameters Intervals::parameters() {
  model::Parameters all;
  for (const auto& [name, interval] :
       {std::pair("ttft", &ttft), {"tpot", &tpot}, {"throughput", &throughput}}) {
    all.push_back(model::Parameter::share(name + std::string("_low"), interval->low));
    all.emplace_back(name + std::string("_high"), interval->high, 1, 1000);
  }
  return all;
}

Overheads read_overheads(const Configs& configs, const Setting& setting) {
  Overheads overheads{.expert_calls = ExpertCalls::read(configs)};
  const auto sections = sections_of(overheads);
  std::vector<std::string> keys{"widening"};
  for (const auto& [name, parameters] : sections) keys.push_back(name);
  const Section all(&setting, {}, keys);
  for (const auto& [name, parameters] : sections) {
    if (!all.has(name)) all.refuse(name, "is missing", "Extend the shipped 'default'");
    read_parameters(*all.find(name), parameters, {});
  }
  for (const Setting* entry : all.entries("widening")) {
    at_location(entry->where, [&] {
      model::Parameter(entry->key, overheads.widening[parse_named<topology::Architecture>(entry->key)], 1, 4)
          .parse(entry->text);
    });
  }
  return overheads;
}

Overheads read_overheads(const Configs& configs, const topology::System& system) {
  Setting setting = configs.load("calibration/serving", "default");
  if (const Setting* own = system.calibration.find("serving")) merge(setting, *own);
  return read_overheads(configs, setting);
}

Setting to_setting(Overheads overheads) {
  Setting setting{.kind = Setting::Kind::Map};
  for (const auto& [architecture, power] : overheads.widening)
    assign_scalar(setting["widening"][name_of(architecture)], fmt::format("{:.3g}", power));
  for (const auto& [name, parameters] : sections_of(overheads)) {
    for (const model::Parameter& parameter : parameters)
      assign_scalar(setting[name][parameter.name()], parameter.text());
  }
  return setting;
}

}  // namespace gpucast::study::serving
