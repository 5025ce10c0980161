#pragma once

#include "core/settings/configs.hpp"
#include "study/serving/engine.hpp"
#include "study/serving/weight_types.hpp"

namespace gpucast::study::serving {

/// An engine's fused call for a layer's routed experts, as it ran alone with even routing.
struct ExpertCall {
  Time fixed;
  double read_efficiency = 1;  ///< Of the memory's bandwidth, for the weights.
  double math_efficiency = 1;  ///< Of the datasheet's peak.
  double row_passes = 1;       ///< How often the outputs of the GEMMs are written and read.
  double token_passes = 0;     ///< How often every token of the call is, also one for other GPUs' experts.
};

/// Which of the measured calls is most like a layer's.
struct ExpertCallKind {
  bool is_blackwell = false;  ///< Older GPUs count as Hopper.
  WeightType type = WeightType::Bf16;
};

ExpertCallKind expert_call_kind(const topology::Gpu& gpu, WeightType type);

class ExpertCalls {
 public:
  /// From calibration/serving/experts.yaml.
  static ExpertCalls read(const Configs& configs);

  const ExpertCall& of(Engine engine, ExpertCallKind kind) const {
    return (kind.is_blackwell ? blackwell_ : hopper_)[engine][kind.type];
  }

 private:
  using ByEngine = EnumMap<Engine, EnumMap<WeightType, ExpertCall>>;

  ByEngine hopper_;
  ByEngine blackwell_;
};

}  // namespace gpucast::study::serving
