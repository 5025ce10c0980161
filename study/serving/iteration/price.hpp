#pragma once

#include "study/serving/iteration/work.hpp"
#include "study/serving/overheads.hpp"

namespace gpucast::study::serving {

/// A layer's routed experts. Times are at the datasheet's rates, for this GPU's part of an expert.
struct RoutedExperts {
  double count = 0;
  double active = 0;
  int ep = 1;
  Time read;                    ///< One expert's weights.
  Time math;                    ///< One token through one expert.
  Time traffic;                 ///< That token's activations.
  Time token;                   ///< One pass over one token.
  bool sees_all_tokens = true;  ///< Else only those that are sent to its experts.
  ExpertCallKind kind;
};

/// What the GPU with the most work gets.
struct ExpertLoad {
  double touched = 0;  ///< Experts with at least one token.
  double rows = 0;
};

/// Experts' popularity is taken to follow a gamma distribution, whose variance over its squared mean is
/// `skew`.
ExpertLoad expert_load(const RoutedExperts& experts, double tokens, double skew);

/// What turns an instance's work into time.
struct Pricing {
  Engine engine = Engine::Vllm;
  bool looks_ahead = true;
  RoutedExperts experts;
  double stretch = 1;  ///< In a full pipeline, every stage takes as long as the slowest.
};

enum class Part { Gemms, Experts, Attention, OtherKernels, Communication, Host };

constexpr std::string_view noun(Part /*tag*/) { return "part"; }
constexpr auto spellings(Part /*tag*/) {
  using enum Part;
  return std::to_array<Spelling<Part>>({{Gemms, "gemms"},
                                        {Experts, "experts"},
                                        {Attention, "attention"},
                                        {OtherKernels, "other_kernels"},
                                        {Communication, "communication"},
                                        {Host, "host"}});
}

struct IterationTime {
  EnumMap<Part, Time> parts;  ///< The host's is the time for which the GPU waits for it.
  Time total;
};

IterationTime price(const IterationWork& iteration, const Pricing& pricing, const Overheads& overheads);

}  // namespace gpucast::study::serving
