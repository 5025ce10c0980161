#include <random>

#include "study/serving/search.hpp"
#include "tests/study/training.hpp"

namespace gpucast::study::serving {
namespace {

using testing::HasSubstr;

class Serving : public testing::Test {
 protected:
  static JobRequest request_for(const std::string& name, int gpus, int concurrency) {
    return {.model = tests::workload_of(name),
            .gpus = gpus,
            .input = 512,
            .output = 64,
            .concurrency = concurrency};
  }

  Forecast forecast(const JobRequest& request) {
    return Forecaster(predictor).forecast(make_job(request, predictor.system()), overheads, true);
  }

  model::Predictor predictor{tests::system_of("dgx-h200")};
  Overheads overheads = read_overheads(tests::shipped_configs(), predictor.system());
};

TEST(ServingGrid, IsExactForAProductOfSizesAndAsksOnlyAtItsKnots) {
  std::vector<std::int64_t> asked;
  Grid<2, double> grid([&](const auto& at) {
    asked.push_back(at[0]);
    return static_cast<double>(at[0] * at[1]);
  });
  EXPECT_DOUBLE_EQ(grid.at({100, 8}), 800);
  EXPECT_DOUBLE_EQ(grid.at({111, 8}), 888);
  EXPECT_THAT(asked, testing::ElementsAre(96, 128));
  EXPECT_NEAR(grid.at({1.5, 5000}), 7500, 1e-9);
}

TEST(ServingExperts, TheBusiestGpusShareIsThatOfDrawnTokens) {
  std::mt19937 random(5);
  std::vector<int> experts(128);
  std::iota(experts.begin(), experts.end(), 0);
  for (const int ep : {1, 8}) {
    for (const int tokens : {1, 8, 64}) {
      constexpr int kTrials = 60;
      double busiest = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        std::set<int> touched;
        for (int token = 0; token < tokens; ++token)
          std::ranges::sample(experts, std::inserter(touched, touched.end()), 8, random);
        std::vector<int> on_gpu(ep);
        for (const int expert : touched) ++on_gpu[expert % ep];
        busiest += 1.0 * std::ranges::max(on_gpu) / kTrials;
      }
      const RoutedExperts routed{.count = 128, .active = 8, .ep = ep};
      // Counts as small as one token's are only roughly normal.
      EXPECT_NEAR(expert_load(routed, tokens, 0.001).touched, busiest, 0.05 * busiest + 0.25)
          << ep << " " << tokens;
      EXPECT_LE(expert_load(routed, tokens, 1).touched, expert_load(routed, tokens, 0.001).touched + 1e-9);
    }
  }
}

TEST_F(Serving, MemoryIsWhatTheModelsSizesGive) {
  const auto memory = [&](const JobRequest& request) {
    return memory_of(make_job(request, predictor.system()).main, predictor.system().node.gpu);
  };
  JobRequest llama = request_for("llama3-70b", 4, 1);
  // 80 layers of keys and values, 8 heads of 128, in 2 bytes; 70.55 billion weights.
  EXPECT_DOUBLE_EQ(memory(llama).cache.token.value, 80 * 2 * 8 * 128 * 2 / 4.0);
  EXPECT_NEAR(memory(llama).weights.value, 70.55e9 * 2 / 4, 0.05e9);
  llama.kv_dtype = DataType::Fp8;
  llama.layout.pp = 2;
  EXPECT_DOUBLE_EQ(memory(llama).cache.token.value, 80 * 2 * 8 * 128 / 4.0);
  // Every rank holds the whole latent of 512 and the rotary key of 64.
  JobRequest deepseek = request_for("deepseek-v3", 8, 1);
  deepseek.dtype = WeightType::Fp8Block;
  EXPECT_DOUBLE_EQ(memory(deepseek).cache.token.value, 61 * 576 * 2);
  JobRequest windowed = request_for("llama3-8b", 1, 1);
  windowed.model.attention_parts.reach.window = 128;
  const CacheShape cache = memory(windowed).cache;
  EXPECT_DOUBLE_EQ(cache.whole(100'000).value, cache.whole(128).value);
  EXPECT_DOUBLE_EQ((cache.whole(128) - cache.whole(28)).value, 100 * 32 * 2 * 8 * 128 * 2);
}

TEST_F(Serving, OneUsersTokenTakesALittleLongerThanReadingTheWeights) {
  // 7.5 billion weights besides the embedding, at 4.8 TB/s.
  const double reading = 7.5e9 * 2 / 4.8e12;
  JobRequest request = request_for("llama3-8b", 1, 1);
  const Forecast wide = forecast(request);
  EXPECT_GE(wide.tpot.low.value, reading);
  EXPECT_LT(wide.tpot.mean.value, 2 * reading);
  EXPECT_EQ(wide.tpot.limited_by, "GEMMs");
  request.dtype = WeightType::Int4;
  EXPECT_LT(forecast(request).tpot.mean, 0.75 * wide.tpot.mean);
}

TEST_F(Serving, WideExpertsPrefillAtTheRateOfLargeGemms) {
  JobRequest request = request_for("mixtral-8x7b", 1, 1);
  request.input = 8192;
  // Our own loop took 384 ms on an H200 for this prompt, whose experts alone need 187 ms at the datasheet's
  // peak.
  EXPECT_NEAR(forecast(request).ttft.mean.value, 0.384, 0.13);
}

TEST_F(Serving, EveryEngineHasAnExpertsCallForEveryTypeAndGpu) {
  for (const char* system : {"dgx-a100", "dgx-h100", "dgx-b200"}) {
    const topology::Gpu gpu = tests::system_of(system).node.gpu;
    for (const Engine engine : all_of<Engine>()) {
      for (const WeightType type : all_of<WeightType>()) {
        const ExpertCall& call = overheads.expert_calls.of(engine, expert_call_kind(gpu, type));
        EXPECT_GT(call.fixed, microseconds(5)) << system << " " << name_of(type);
        EXPECT_LT(std::max(call.read_efficiency, call.math_efficiency), 0.92);
      }
    }
  }
}

TEST_F(Serving, TheFiguresAgreeWithEachOther) {
  JobRequest request = request_for("mixtral-8x7b", 2, 24);
  request.length_ratio = 0.8;
  const Forecast run = forecast(request);
  // Little's law, but for the end of the run, when fewer are in flight.
  EXPECT_NEAR(run.requests / run.duration.value * run.latency.value, 24 * 0.97, 24 * 0.03);
  Time parts = run.beside_prompts;
  for (const Time part : run.token_parts.values) parts += part;
  EXPECT_NEAR(parts / run.tpot.mean, 1, 1e-9);
  const Figures digested = run.digest.figures(overheads);
  EXPECT_NEAR(digested.tpot / run.tpot.mean, 1, 0.03);
  EXPECT_NEAR(digested.ttft / run.ttft.mean, 1, 0.05);
  for (const IterationView& view : run.iterations) {
    Time kernels = view.time.parts[Part::Host];
    for (const KernelTime& kernel : view.kernels) kernels += kernel.time;
    EXPECT_NEAR(kernels / view.time.total, 1, 0.05);
  }
  EXPECT_EQ(run.iterations.size(), 2);
}

TEST_F(Serving, ReplicasMultiplyTheThroughputAndAPipelineDoesNotSpeedUpOneUser) {
  JobRequest request = request_for("llama3-8b", 1, 4);
  request.layout.tp = 1;
  const Forecast one = forecast(request);
  request.gpus = 3;
  request.concurrency = 12;
  EXPECT_DOUBLE_EQ(forecast(request).tokens_per_second, 3 * one.tokens_per_second);
  request.concurrency = request.gpus = 1;
  const Time alone = forecast(request).tpot.mean;
  request.layout.pp = request.gpus = 4;
  EXPECT_NEAR(forecast(request).tpot.mean / alone, 1.05, 0.05);
}

TEST_F(Serving, OnlyAcceptedDraftsPay) {
  JobRequest request = request_for("llama3-8b", 1, 2);
  const Forecast plain = forecast(request);
  request.draft_tokens = 3;
  request.acceptance = 0;
  EXPECT_GT(forecast(request).tpot.mean, plain.tpot.mean);
  request.acceptance = 0.8;
  const Forecast drafted = forecast(request);
  EXPECT_DOUBLE_EQ(drafted.job.main.speculation.tokens_a_step(), 1 + 0.8 + 0.64 + 0.512);
  EXPECT_LT(drafted.tpot.mean, 0.6 * plain.tpot.mean);
  EXPECT_THAT(drafted.unmeasured, testing::Contains(HasSubstr("speculative")));
  EXPECT_GT(drafted.tpot.high / drafted.tpot.mean, plain.tpot.high / plain.tpot.mean);
}

TEST_F(Serving, ACacheCrossesTheFabricAtTheNicsRate) {
  JobRequest request = request_for("llama3-70b", 16, 8);
  request.prefill_gpus = 8;
  request.input = 8192;
  const Forecast apart = forecast(request);
  // Each GPU sends its eighth of 320 KiB a token at 50 GB/s.
  EXPECT_NEAR(apart.transfer.value().value / (8192 * 40 * 1024 / 50e9), 1.2, 0.2);
  EXPECT_EQ(apart.beside_prompts, Time());
}

TEST_F(Serving, ARateIsRefusedOnlyBeyondWhatAFullQueueGets) {
  JobRequest request = request_for("llama3-8b", 1, 1);
  request.concurrency.reset();
  request.max_batch = 16;
  request.requests = 320;
  const Forecast queued = forecast(request);
  const double most = queued.requests / queued.duration.value;
  request.requests.reset();
  request.rate = 0.9 * most;
  EXPECT_NEAR(forecast(request).most_rate.value() / most, 1, 0.03);
  request.rate = 1.1 * most;
  EXPECT_THAT(tests::refusal([&] { forecast(request); }), HasSubstr("never drains"));
}

TEST_F(Serving, ASearchsCheapestMeetsTheTargetAndNothingBeatsItsFrontier) {
  JobRequest request = request_for("llama3-8b", 2, 1);
  request.concurrency.reset();
  request.requests = 64;
  const Target target{.tpot = Time(0.007)};
  Forecaster forecaster(predictor);
  const Search search = search_layouts(forecaster, request, target, overheads);
  const Forecast& best = search.points.at(search.cheapest.value());
  EXPECT_LE(best.tpot.mean, Time(0.007));
  for (const Forecast& point : search.points) {
    EXPECT_FALSE(target.is_met(point) &&
                 point.tokens_per_second_per_gpu() > best.tokens_per_second_per_gpu());
    for (const std::size_t index : search.frontier) {
      const Forecast& edge = search.points[index];
      EXPECT_FALSE(point.tpot.mean < edge.tpot.mean &&
                   point.tokens_per_second_per_gpu() > edge.tokens_per_second_per_gpu());
    }
  }
}

TEST(ServingTypes, AConfigSaysWhichWeightsAreNarrow) {
  using enum WeightType;
  const tests::Scratch scratch;
  const auto stored = [&](const std::string& config) {
    return stored_types(tests::shipped_configs(),
                        scratch.write("config.json", R"({"quantization_config": )" + config + "}").string());
  };
  EXPECT_EQ(stored(R"({"quant_method": "fp8", "weight_block_size": [128, 128]})"),
            (WeightTypes{Fp8Block, Fp8Block, Fp8Block}));
  EXPECT_EQ(stored(R"({"quant_method": "mxfp4", "modules_to_not_convert": ["*.self_attn"]})"),
            (WeightTypes{Bf16, Bf16, MxFp4}));
  EXPECT_EQ(stored(R"({"quant_method": "awq", "bits": 4})"), (WeightTypes{Int4, Int4, Int4}));
  EXPECT_EQ(stored(R"({"config_groups": {"a": {"weights": {"num_bits": 8, "type": "float"}}}})"),
            (WeightTypes{Fp8, Fp8, Fp8}));
  EXPECT_EQ(stored("null"), std::nullopt);
}

}  // namespace
}  // namespace gpucast::study::serving
