#include "study/serving/iteration/price.hpp"

#include "model/overlap.hpp"

namespace gpucast::study::serving {
namespace {

/// Around so many tokens a GEMM turns from waiting for its weights to waiting for its math.
constexpr double kRidgeTokens = 256;

/// How many standard deviations the largest of `count` normal draws lies above their mean, within 8%.
double lead_of_largest(int count) { return count == 1 ? 0 : std::sqrt(2 * std::log(count)) - 0.61; }

Time weights_and_math(Time reads, Time math) {
  return Time(std::sqrt(reads.value * reads.value + math.value * math.value));
}

Time expert_layer_time(const Pricing& pricing, double tokens, const Overheads& overheads) {
  // Whatever an engine's factors are, no kernel gets nearer than this to the datasheet.
  constexpr double kMostOfPeak = 0.92;
  const RoutedExperts& experts = pricing.experts;
  const EngineOverheads& engine = overheads.engines[pricing.engine];
  const ExpertCall& call = overheads.expert_calls.of(pricing.engine, experts.kind);
  const ExpertLoad load = expert_load(experts, tokens, overheads.shared.routing_skew);
  const double seen = experts.sees_all_tokens ? tokens : std::min(tokens, load.rows);
  const Time passes =
      experts.traffic * load.rows * call.row_passes + experts.token * seen * call.token_passes;
  return call.fixed * engine.expert_start + passes * engine.expert_math +
         weights_and_math(
             experts.read * load.touched / std::min(kMostOfPeak, call.read_efficiency / engine.expert_reads),
             experts.math * load.rows / std::min(kMostOfPeak, call.math_efficiency / engine.expert_math));
}

}  // namespace

ExpertLoad expert_load(const RoutedExperts& experts, double tokens, double skew) {
  const double chance = experts.active / experts.count;
  const double local = experts.count / experts.ep;
  // The first token's experts are all different. Each later one's are drawn by popularity.
  const double missed =
      chance >= 1
          ? 0
          : (1 - chance) * std::pow(1 - skew * std::max(0.0, tokens - 1) * std::log1p(-chance), -1 / skew);
  const double lead = lead_of_largest(experts.ep);
  const double rows = tokens * chance * local;
  const double most_rows = std::min(rows + lead * std::sqrt(rows + rows * rows * skew / local),
                                    tokens * std::min(experts.active, local));
  return {.touched = std::min(
              {local * (1 - missed) + lead * std::sqrt(local * missed * (1 - missed)), local, most_rows}),
          .rows = most_rows};
}

IterationTime price(const IterationWork& iteration, const Pricing& pricing, const Overheads& overheads) {
  using enum Part;
  const SharedOverheads& shared = overheads.shared;
  const EngineOverheads& engine = overheads.engines[pricing.engine];
  const Work& work = iteration.work;
  const double large = iteration.tokens / (iteration.tokens + kRidgeTokens);
  IterationTime time;
  auto& parts = time.parts;
  parts[Gemms] = (work.gemms + work.shared_experts * std::lerp(shared.shared_experts, 1, large)) *
                     std::lerp(shared.small_gemms, engine.gemms, large) +
                 weights_and_math(work.widened_reads / shared.widened_read_efficiency,
                                  work.widened_math / shared.widened_math_efficiency);
  if (work.expert_layers > 0)
    parts[Experts] = work.expert_layers * expert_layer_time(pricing, iteration.routed_tokens, overheads);
  parts[Attention] =
      work.decode_attention * shared.decode_attention + work.prompt_attention * engine.prompt_attention;
  parts[OtherKernels] = work.small_kernels * engine.small_kernel + work.passes * engine.passes;
  parts[Communication] = work.calls * engine.collective + work.collectives * engine.collectives;
  Time gpu;
  for (Time& part : parts.values) gpu += part *= pricing.stretch;

  const Time launching =
      iteration.graphed ? Time()
                        : (work.launches + work.latent_prefills * shared.latent_launches) * engine.launch;
  const Time planning = engine.host_step + iteration.sequences * engine.host_sequence;
  time.total = engine.gap + iteration.sequences * engine.sequence_gap +
               (pricing.looks_ahead ? model::overlapped(gpu, launching + planning, shared.host_overlap)
                                    : model::overlapped(gpu, launching, shared.host_overlap) + planning);
  parts[Host] = time.total - gpu;
  return time;
}

}  // namespace gpucast::study::serving
