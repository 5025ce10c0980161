#pragma once

#include "model/evidence.hpp"
#include "model/parameter.hpp"
#include "study/serving/expert_calls.hpp"

namespace gpucast::study::serving {

/// What one engine adds to the kernels that the model predicts. configs/calibration/serving/prior.yaml says
/// what each is.
struct EngineOverheads {
  Time small_kernel, collective;
  double gemms = 1, passes = 1, collectives = 1, prompt_attention = 1;
  double expert_start = 1, expert_reads = 1, expert_math = 1;
  Time launch, host_step, host_sequence, gap, sequence_gap;
  Time request, prompt_token, burst;
  double unseen = 1;

  model::Parameters parameters();
};

/// What holds for every engine.
struct SharedOverheads {
  double small_gemms = 1, decode_attention = 1, shared_experts = 1, routing_skew = 1, host_overlap = 1;
  double widened_read_efficiency = 1, widened_math_efficiency = 1, latent_launches = 0;

  model::Parameters parameters();
};

/// Measured over forecast, at the 5th and 95th percentile of runs whose model was left out of the fit.
struct Intervals {
  model::Interval ttft, tpot, throughput;

  Intervals raised_to(double power) const;
  model::Parameters parameters();
};

struct Overheads {
  SharedOverheads shared;
  EnumMap<Engine, EngineOverheads> engines;
  ExpertCalls expert_calls;
  Intervals dense;
  Intervals experts;
  /// The power to which they are raised on an architecture with measurements: 1 where those were of latency.
  std::map<topology::Architecture, double> widening;
};

/// The shipped values under the system's own `calibration.serving`.
Overheads read_overheads(const Configs& configs, const topology::System& system);

/// From a file of configs/calibration/serving.
Overheads read_overheads(const Configs& configs, const Setting& setting);

/// What read_overheads() reads.
Setting to_setting(Overheads overheads);

}  // namespace gpucast::study::serving
