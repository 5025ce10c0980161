#include "study/serving/iteration/iteration.hpp"

#include "model/kernel/gemm.hpp"

namespace gpucast::study::serving {
namespace {

/// The grids count a decode's context, and what precedes a chunk, in so many tokens.
constexpr std::int64_t kContextUnit = 32;
constexpr std::int64_t kPastUnit = 512;
/// Routing, sorting, two GEMMs, the activation and the sum, with their quantising.
constexpr double kExpertLaunches = 8;

std::int64_t whole(double size) { return std::max<std::int64_t>(1, std::llround(size)); }

/// An engine's fused call for the routed experts has these modules' small kernels in it.
bool is_in_expert_call(Module module) {
  using enum Module;
  return module == Router || module == Preprocess || module == Exchange || module == Experts ||
         module == ExpertActivation;
}

void append(Kernels& kernels, const Kernels& more) {
  kernels.insert(kernels.end(), more.begin(), more.end());
}

Kernel call(std::string_view name, Time time) {
  return {name, {.collectives = time, .calls = 1, .launches = 1}};
}

}  // namespace

Iterations::Iterations(model::Predictor& predictor, Instance instance)
    : predictor_(predictor),
      instance_(std::move(instance)),
      shard_(instance_),
      links_(predictor, instance_),
      mixers_(predictor, instance_, shard_),
      experts_(routed_experts()),
      own_([this](const auto& at) { return total(kernels(Rows::Own, at[0])); }),
      mean_([this](const auto& at) { return total(kernels(Rows::Mean, at[0])); }),
      sampled_([this](const auto& at) { return total(kernels(Rows::Sampled, at[0])); }),
      decodes_([this](const auto& at) { return total(mixers_.decode(at[0], at[1] * kContextUnit)); }),
      prompts_(
          [this](const auto& at) { return total(mixers_.prefill(at[0], at[1], (at[2] - 1) * kPastUnit)); }) {}

RoutedExperts Iterations::routed_experts() {
  const auto found =
      std::ranges::find_if(shard_.kinds(), [](const auto& kind) { return kind.first.experts; });
  const auto& stated = instance_.model.experts;
  if (found == shard_.kinds().end() || !stated) return {};
  const topology::Gpu& gpu = predictor_.system().node.gpu;
  const WeightType type = instance_.weights.experts;
  const std::optional<DataType> math = math_type(gpu, type);
  RoutedExperts experts{.count = static_cast<double>(stated->count),
                        .active = static_cast<double>(stated->active),
                        .ep = instance_.layout.ep,
                        .token = static_cast<double>(instance_.model.hidden) * kHalf / gpu.memory_bandwidth,
                        .sees_all_tokens = instance_.dispatcher == Dispatcher::AllGather,
                        .kind = expert_call_kind(gpu, type)};
  const Block block = shard_.block(found->first, 1);
  for (const Piece& piece : block.pieces) {
    const auto* linear = piece.as<Linear>();
    if (linear == nullptr || linear->experts == 0) continue;
    const Bytes weights = weight_bytes(*linear, type) / linear->copies();
    experts.read += weights / gpu.memory_bandwidth;
    experts.math +=
        Flops(2 * (weights / weight_size(type))) / model::gemm_rate(gpu, math.value_or(DataType::Fp16));
    // What a GEMM writes, a small kernel reads again. Its inputs are shared by a token's experts, or narrow.
    experts.traffic += 2 * static_cast<double>(linear->out) * kHalf / gpu.memory_bandwidth;
  }
  return experts;
}

Pricing Iterations::pricing() const {
  return {.engine = instance_.engine,
          .looks_ahead = instance_.settings.batching.looks_ahead,
          .experts = experts_};
}

Time Iterations::gemm_time(const Gemm& gemm) {
  const std::tuple key(gemm.m, gemm.n, gemm.k, gemm.dtype, gemm.quantize);
  if (const auto known = gemms_.find(key); known != gemms_.end()) return known->second;
  return gemms_[key] =
             model::gemm_cost(predictor_.system().node.gpu, *predictor_.calibration().gemm, gemm).total;
}

void Iterations::add_linear(Kernels& kernels, const Linear& linear, Module module, WeightType type) {
  const topology::Gpu& gpu = predictor_.system().node.gpu;
  Work work{.launches = 1};
  if (const std::optional<DataType> math = math_type(gpu, type)) {
    // Engines pad a width that would misalign its rows.
    const auto aligned = [](std::int64_t width) { return (width + 31) / 32 * 32; };
    const Gemm gemm{.m = linear.tokens,
                    .n = aligned(linear.out),
                    .k = aligned(linear.in),
                    .dtype = *math,
                    .sustained = true,
                    .quantize = element_size(*math) < kHalf && !linear.quantized};
    (module == Module::SharedExperts ? work.shared_experts : work.gemms) = gemm_time(gemm);
    work.launches += gemm.quantize ? 1 : 0;
  } else {
    work.widened_reads = weight_bytes(linear, type) / gpu.memory_bandwidth;
    work.widened_math = Flops(2 * static_cast<double>(linear.tokens) * linear.weights()) /
                        model::gemm_rate(gpu, DataType::Fp16);
    work.small_kernels = 1;
  }
  kernels.push_back({linear.name, work});
  // A shared expert's result joins the routed ones' before they are summed over the ranks.
  const bool summed_later = module == Module::SharedExperts && !shard_.plan().sequence_parallel;
  const int tp = instance_.layout.tp;
  if (linear.split == Split::Row && tp > 1 && !summed_later)
    kernels.push_back(
        call("all-reduce", links_.collective(tp, 1, CollectiveKind::AllReduce, linear.outputs() * kHalf)));
}

void Iterations::add_piece(Kernels& kernels, BlockKind kind, const Piece& piece) {
  const Plan& plan = shard_.plan();
  if (const auto* linear = piece.as<Linear>()) {
    if (linear->experts == 0) add_linear(kernels, *linear, piece.module, shard_.type_of(kind, piece.module));
  } else if (const auto* pointwise = piece.as<Pointwise>()) {
    if (pointwise->forward.read.value == 0 || is_in_expert_call(piece.module)) return;
    // The next norm adds the residual, and so saves reading it again.
    kernels.push_back(
        pointwise->name == "residual"
            ? Kernel{"norm", small_kernels(predictor_, pointwise->forward, 0) * (2.0 / 3)}
            : Kernel{pointwise->name, small_kernels(predictor_, pointwise->forward, pointwise->kernels)});
  } else if (const auto* exchange = piece.as<Exchange>(); exchange != nullptr && exchange->forward) {
    const int stride = exchange->group == Group::Expert ? plan.expert_split() : 1;
    kernels.push_back(
        call(exchange->forward == CollectiveKind::AllReduce ? "all-reduce" : exchange->name,
             links_.collective(plan.size_of(exchange->group), stride, *exchange->forward, exchange->size)));
  } else if (const auto* tokens = piece.as<TokenExchange>()) {
    kernels.push_back(call(tokens->forward.phase == ExchangePhase::Dispatch ? "dispatch" : "combine",
                           links_.tokens(tokens->forward)));
  }
}

/// Every rank gathers all logits, widens them to fp32 and picks from them.
void Iterations::add_sampling(Kernels& kernels, const Linear& logits) {
  constexpr double kSamplingKernels = 8;
  const int tp = instance_.layout.tp;
  const Bytes all = logits.outputs() * tp * kHalf;
  if (tp > 1)
    kernels.push_back(call("gather logits", links_.collective(tp, 1, CollectiveKind::AllGather, all)));
  kernels.push_back({"sampling", small_kernels(predictor_, {3 * all, 2 * all}, kSamplingKernels)});
}

Kernels Iterations::kernels(Rows rows, std::int64_t tokens) {
  Kernels all;
  for (const auto& [kind, count] : shard_.kinds()) {
    const bool is_output = kind.role == BlockKind::Role::Output;
    if (is_output != (rows == Rows::Sampled) || (rows == Rows::Mean && !kind.experts)) continue;
    const Block block = shard_.block(kind, tokens);
    Kernels own;
    for (const Piece& piece : block.pieces) {
      if ((piece.module == Module::Exchange) == (rows == Rows::Mean)) add_piece(own, kind, piece);
      if (const auto* logits = piece.as<Linear>(); is_output && logits != nullptr) {
        add_sampling(own, *logits);
        break;
      }
    }
    if (rows == Rows::Mean)
      own.push_back({"routed experts", {.expert_layers = 1, .launches = kExpertLaunches}});
    for (Kernel& kernel : own) kernel.count = count;
    append(all, own);
  }
  if (rows == Rows::Own && instance_.layout.pp > 1) {
    // The hidden state and the residual, of which each rank sends its part.
    const Bytes size = 2 * static_cast<double>(tokens * instance_.model.hidden) * kHalf / instance_.layout.tp;
    all.push_back({"sends between stages",
                   {.collectives = links_.through_stages(size), .calls = instance_.layout.pp - 1.0}});
  }
  return all;
}

IterationWork Iterations::sizes_of(const Batch& batch) const {
  const double checked = 1 + instance_.speculation.tokens;
  const double tokens = batch.decodes * checked + batch.prompt_tokens;
  return {.tokens = tokens,
          .routed_tokens =
              (batch.mean_decodes * checked + batch.mean_prompt_tokens) * instance_.layout.attention_dp,
          .sequences = batch.decodes + batch.prompts,
          .graphed = instance_.cuda_graphs &&
                     (batch.prompts == 0 || tokens <= static_cast<double>(instance_.settings.graph_tokens))};
}

IterationWork Iterations::work(const Batch& batch) {
  IterationWork iteration = sizes_of(batch);
  const double drafted = instance_.speculation.tokens;
  Work& work = iteration.work;
  work = own_.at({iteration.tokens});
  if (experts_.count > 0) work += mean_.at({iteration.routed_tokens / instance_.layout.attention_dp});
  if (batch.decodes > 0) work += decodes_.at({batch.decodes, batch.context / kContextUnit});
  if (batch.prompts > 0)
    work += prompts_.at({batch.prompts, batch.prompt_tokens / batch.prompts, 1 + batch.past / kPastUnit});
  if (drafted > 0) {
    // The draft is one more layer, with the model's own output layer. It reads prompts once.
    work = work * (1 + (batch.prompts > 0 ? 1 : drafted) / instance_.model.layers);
    work += sampled_.at({iteration.sequences}) * drafted;
  }
  work += sampled_.at({iteration.sequences + batch.decodes * drafted});
  return iteration;
}

Kernels Iterations::kernels(const Batch& batch) {
  const IterationWork sizes = sizes_of(batch);
  Kernels all = kernels(Rows::Own, whole(sizes.tokens));
  append(all, kernels(Rows::Mean, whole(sizes.routed_tokens / instance_.layout.attention_dp)));
  if (batch.decodes > 0) append(all, mixers_.decode(whole(batch.decodes), whole(batch.context)));
  if (batch.prompts > 0)
    append(all, mixers_.prefill(whole(batch.prompts), whole(batch.prompt_tokens / batch.prompts),
                                std::llround(batch.past)));
  append(all, kernels(Rows::Sampled, whole(sizes.sequences + batch.decodes * instance_.speculation.tokens)));
  return all;
}

}  // namespace gpucast::study::serving
