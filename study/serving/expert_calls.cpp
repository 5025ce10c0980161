#include "study/serving/expert_calls.hpp"

#include "core/settings/section.hpp"
#include "model/parameter.hpp"

namespace gpucast::study::serving {
namespace {

const Setting& measured_part(const Setting& whole, const std::string& key) {
  if (const Setting* part = whole.find(key)) return *part;
  throw InputError(whole.where, "the experts' calls lack " + quote(key), "Restore the file");
}

ExpertCall read_expert_call(const Setting& setting) {
  ExpertCall call;
  model::read_parameters(setting,
                         {{"fixed", call.fixed},
                          model::Parameter::share("read_efficiency", call.read_efficiency),
                          model::Parameter::share("math_efficiency", call.math_efficiency),
                          {"row_passes", call.row_passes, 0, 100},
                          {"token_passes", call.token_passes, 0, 1000}},
                         {});
  return call;
}

}  // namespace

ExpertCallKind expert_call_kind(const topology::Gpu& gpu, WeightType type) {
  using enum WeightType;
  if (type != MxFp4 && !math_type(gpu, type)) type = Int4;
  if (type == Fp16) type = Bf16;
  if (type == MxFp8) type = Fp8Block;
  return {gpu.architecture >= topology::Architecture::Blackwell, type};
}

ExpertCalls ExpertCalls::read(const Configs& configs) {
  using enum WeightType;
  const Setting file = configs.load("calibration/serving", "experts");
  const auto by_engine = [&](const std::string& architecture) {
    ByEngine calls;
    for (const Engine engine : all_of<Engine>()) {
      const Setting& own = measured_part(measured_part(file, architecture), name_of(engine));
      for (const WeightType type : {Bf16, Fp8, Fp8Block, NvFp4, MxFp4, Int4})
        calls[engine][type] = read_expert_call(measured_part(own, name_of(type)));
    }
    return calls;
  };
  ExpertCalls calls;
  calls.hopper_ = by_engine("hopper");
  calls.blackwell_ = by_engine("blackwell");
  return calls;
}

}  // namespace gpucast::study::serving
