#include <random>

#include "replay/usage/like_launches.hpp"
#include "tests/replay/replaying.hpp"

namespace gpucast::replay {
namespace {

using testing::HasSubstr;

constexpr model::UsageCalibration kPlainLaw{
    .overlap = 2, .by_name = 20, .by_class = 4, .by_tile = 13, .by_thread_time = 20};

double slowdown_of(const Usage& usage, const Slowdowns& by) { return Balance(usage, kPlainLaw).slowdown(by); }

topology::Gpu gpu_in(const std::string& system) { return tests::system_of(system).node.gpu; }

TEST(Usage, MemoryAndSmsAreTheSidesOfARightTriangle) {
  // Sides of 0.6 and 0.8. With memory half as fast they are 1.2 and 0.8.
  EXPECT_NEAR(slowdown_of({.memory = 0.6}, {.memory = 2}), std::hypot(1.2, 0.8), 1e-12);
  EXPECT_NEAR(slowdown_of({.memory = 0.6}, {.sms = 2}), std::hypot(0.6, 1.6), 1e-12);
  // Half of the SMs' side is tensor work, which alone triples.
  EXPECT_NEAR(slowdown_of({.memory = 0.6, .tensor = 0.4}, {.tensor = 3}), std::hypot(0.6, 1.6), 1e-12);
}

TEST(Usage, AKernelThatKeepsBothBusyOverlapsThemBetter) {
  // Two sides of 0.5^(1/4) fit into the time only as fourth powers.
  const double side = std::pow(0.5, 0.25);
  EXPECT_NEAR(slowdown_of({.memory = side, .issue = side}, {.memory = 2}), std::pow(0.5 * 16 + 0.5, 0.25),
              1e-8);
  EXPECT_NEAR(slowdown_of({.memory = 0.95, .issue = 0.6}, {.memory = 1e-3}), 0.6, 1e-6);
}

TEST(Usage, NoChangeIsNoneSlowerIsNeverFasterAndNoResourceIsOverused) {
  std::mt19937 random(15);
  std::uniform_real_distribution<double> share(0, 1);
  const auto slowdown = [&] { return std::exp2(6 * share(random) - 3); };
  for (int trial = 0; trial < 2000; ++trial) {
    const Usage usage{share(random), share(random), share(random)};
    const Slowdowns by{slowdown(), slowdown(), slowdown()};
    const double time = slowdown_of(usage, by);
    EXPECT_NEAR(slowdown_of(usage, {}), 1, 1e-12);
    EXPECT_GE(time + 1e-12,
              std::max({usage.memory * by.memory, usage.tensor * by.tensor, usage.issue * by.sms}));
    for (const auto resource : {&Slowdowns::memory, &Slowdowns::tensor, &Slowdowns::sms}) {
      Slowdowns worse = by;
      worse.*resource *= 1 + share(random);
      EXPECT_GE(slowdown_of(usage, worse) + 1e-12, time);
    }
  }
}

TEST(NameLikeness, CountsRareWordsForMoreAndNumbersForNothing) {
  const NameLikeness names(std::vector<std::string>{"fused_add_3", "fused_gelu_7", "fused_add_mul_1"});
  EXPECT_NEAR(names.to("Fused_Add_12")[0], 1, 1e-12);
  EXPECT_THAT(names.to("spin"), testing::Each(0));
  // Of three names, one has "gelu" and all have "fused": weights of log 4 and log 4/3.
  EXPECT_NEAR(names.to("gelu")[1], std::log(4) / std::hypot(std::log(4), std::log(4.0 / 3)), 1e-12);
}

TEST(NameLikeness, FindsTheTileAndNotTheCluster) {
  EXPECT_EQ(tile_width("nvjet_sm90_tst_256x16_64x6_4x1_v_bz_TNT"), 16);
  EXPECT_EQ(tile_width("sm90_xmma_gemm_cgasize2x1x1_tilesize128x256x64"), 128);
  EXPECT_EQ(tile_width("vectorized_elementwise_kernel<4, 2x2>"), 0);
}

TEST(LikeLaunches, TellKernelsApartByNameTileAndTimeForEachThread) {
  const Time time = microseconds(100);
  const KnownKernels known{{"nvjet_128x8_TNT", "nvjet_128x256_TNT", "elementwise_kernel"},
                           {gpu_in("dgx-h100")},
                           {{0, 0, {132, 384}, time, {.memory = 0.9}},
                            {1, 0, {132, 384}, time, {.memory = 0.2, .tensor = 0.9}},
                            {2, 0, {10'000, 128}, time, {.memory = 0.8}},
                            {2, 0, {100'000, 128}, time, {.memory = 0.3}}}};
  LikeLaunches like(known, known.gpus[0], kPlainLaw);
  EXPECT_NEAR(like.guess("nvjet_256x16_NNT", {132, 384}, time).usage.memory, 0.9, 1e-3);
  EXPECT_NEAR(like.guess("nvjet_192x192_NNT", {132, 384}, time).usage.tensor, 0.9, 1e-3);
  EXPECT_NEAR(like.guess("elementwise_kernel", {50'000, 128}, 5 * time).usage.memory, 0.8, 1e-3);
  EXPECT_NEAR(like.guess("elementwise_kernel", {50'000, 128}, time / 2).usage.memory, 0.3, 1e-3);
}

TEST(LikeLaunches, TellKernelsOfOneNameApartByTheirSharedMemory) {
  const Time time = microseconds(300);
  const KnownKernels known{{"gemm_fusion_dot"},
                           {gpu_in("dgx-h100")},
                           {{0, 0, {512, 256, 65'536}, time, {.memory = 0.9}},
                            {0, 0, {512, 256, 196'608}, time, {.memory = 0.2}}}};
  constexpr model::UsageCalibration kLaw{.overlap = 1, .by_shared_memory = 15};
  LikeLaunches like(known, known.gpus[0], kLaw);
  EXPECT_NEAR(like.guess("gemm_fusion_dot_7", {512, 256, 49'152}, time).usage.memory, 0.9, 1e-3);
  EXPECT_NEAR(like.guess("gemm_fusion_dot_7", {512, 256, 229'376}, time).usage.memory, 0.2, 1e-3);
  EXPECT_NEAR(like.guess("gemm_fusion_dot_7", {512, 256}, time).usage.memory, 0.55, 1e-3);
}

TEST(LikeLaunches, AreMovedToTheRecordedGpuFirst) {
  const KnownKernels known{{"norm"}, {gpu_in("dgx-h100")}, {{0, 0, {}, microseconds(100), {.memory = 0.6}}}};
  const double memory_side = 0.6 * 3352 / 4800;
  EXPECT_NEAR(
      LikeLaunches(known, gpu_in("dgx-h200"), kPlainLaw).guess("norm", {}, microseconds(90)).usage.memory,
      memory_side / std::hypot(memory_side, 0.8), 1e-9);
}

TEST(KnownKernels, ADamagedLineIsNamed) {
  const tests::Scratch scratch;
  scratch.write("systems/mine.yaml", "");
  scratch.write("calibration/usage/kernels.txt", "kernel a\nprogram h100-sxm 1 32 0 5.0 1.7 0 0\n");
  EXPECT_THAT(tests::refusal([&] { read_known_kernels(Configs(scratch.path())); }),
              HasSubstr("kernels.txt:2"));
}

/// One kernel of 1 ms on an H100, whose memory moves 3,352 MB in that time.
class OneKernel : public testing::Test {
 protected:
  static trace::Job named(const std::string& name, const std::string& more = "") {
    tests::KinetoText text;
    text.kernel(name, text.launch(10), 7, 12, 1012, more);
    return tests::job_of({text});
  }

  static trace::Activity& kernel_of(trace::Job& job) { return *job.ranks[0].activities.begin(); }

  static ReplayResult with(const trace::Job& job, const std::string& change, const WhatIf& what_if = {}) {
    return tests::replay_on(
        job,
        {"dgx-h100",
         {},
         {change, "calibration.usage={overlap: 2, memory_ceiling: 1, further_passes: 0}",
          "calibration.profiler={stream_kernel: 1e-6 us}",
          "calibration.power={idle: 0.25, tensor: 1, issue: 0, picojoules_per_byte: 0, exponent: 0.5}"}},
        what_if);
  }

  static double span_of(const ReplayResult& result) { return in_microseconds(result.ranks.at(0).replayed); }

  static constexpr const char* kSlowMemory = "node.gpu.memory.bandwidth=1676GB/s";
};

TEST_F(OneKernel, FollowsItsCountersBeforeItsShapesAndItsShapesBeforeItsName) {
  trace::Job job = named("vectorized_elementwise_kernel");
  EXPECT_EQ(with(job, kSlowMemory).kernels.at(0).clue, Clue::Name);

  kernel_of(job).footprint = job.ranks[0].footprints.add({.read = Bytes(0.8 * 3352e6)});
  const ReplayResult by_shapes = with(job, kSlowMemory);
  EXPECT_NEAR(span_of(by_shapes), 1000 * std::hypot(1.6, 0.6), 0.1);
  EXPECT_EQ(tests::exact_us(by_shapes.evidence[Clue::Shapes]), 1000);

  kernel_of(job).counters =
      job.ranks[0].counters.add({.read = Bytes(0.4 * 3352e6), .written = Bytes(0.2 * 3352e6)});
  const ReplayResult by_counters = with(job, kSlowMemory);
  EXPECT_NEAR(span_of(by_counters), 1000 * std::hypot(1.2, 0.8), 0.1);
  EXPECT_EQ(tests::exact_us(by_counters.evidence[Clue::Counters]), 1000);
  EXPECT_EQ(tests::exact_us(by_counters.coverage[Basis::Shape]), 1000);
  EXPECT_NEAR(in_microseconds(by_counters.kernels.at(0).changed), span_of(by_counters), 0.01);
}

TEST_F(OneKernel, WithoutAShapeANarrowTileStreamsAndAWideOneMultiplies) {
  const std::string launch = R"(, "grid": [132, 1, 1], "block": [384, 1, 1])";
  const ReplayResult narrow = with(named("nvjet_sm90_tst_128x16_64x11_4x1_v_bz_TNT", launch), kSlowMemory);
  EXPECT_EQ(narrow.kernels.at(0).clue, Clue::Launch);
  EXPECT_GT(span_of(narrow), 1600);
  EXPECT_LT(span_of(with(named("nvjet_sm90_tst_256x128_64x4_1x2_h_bz_coopA_TNT", launch), kSlowMemory)),
            1200);
}

TEST_F(OneKernel, AnUnknownOneIsKeptWithAnIntervalAsWideAsTheChange) {
  const ReplayResult unknown = with(named("mine"), kSlowMemory);
  EXPECT_EQ(tests::exact_us(unknown.ranks[0].replayed), 1000);
  EXPECT_EQ(tests::exact_us(unknown.coverage[Basis::Kept]), 1000);
  EXPECT_EQ(tests::exact_us(unknown.ranks[0].bounds.high), 2000);
}

TEST_F(OneKernel, AFewBlocksGainNothingFromMoreSms) {
  for (const auto& [blocks, expected] : {std::pair(8, 1000), std::pair(5000, 500)}) {
    trace::Job job = named("reduce_kernel", fmt::format(R"(, "grid": [{}, 1, 1])", blocks));
    kernel_of(job).counters = job.ranks[0].counters.add({});
    EXPECT_NEAR(span_of(with(job, "node.gpu.sms=264")), expected, 0.1);
  }
}

TEST_F(OneKernel, ATypeThatTheTargetLacksCostsWhatAskingForTheWiderOneDoes) {
  const trace::Job job = named("bmm_Bfloat16_MxE2m1MxE4m3_Fp32_t128x16x256u2_s3");
  const auto span_on = [&](const char* system, std::optional<DataType> type) {
    return span_of(tests::replay_on(job, {"dgx-b200", system}, {.gemm_type = type}));
  };
  EXPECT_NEAR(span_on("dgx-h200", {}), span_on("dgx-h200", DataType::Fp8), 0.01);
  EXPECT_GT(span_on("dgx-b200", DataType::Fp8), 1500);
  EXPECT_GT(span_on("dgx-h200", {}), span_on("dgx-b200", DataType::Fp8));
}

class Throttling : public OneKernel {
 protected:
  /// At full tensor activity it wants 125% of the rated power.
  static trace::Job multiplying(double tensor_active) {
    trace::Job job = named("nvjet_256x128");
    kernel_of(job).counters = job.ranks[0].counters.add({.tensor_active = tensor_active});
    return job;
  }
};

TEST_F(Throttling, ARestedTraceSlowsByTheRootOfThePowerThatItWants) {
  EXPECT_NEAR(span_of(with(multiplying(1), "name=same", {.unprofiled = true})), 1000 * std::sqrt(1.25), 1);
  EXPECT_NEAR(span_of(with(multiplying(0.7), "name=same", {.unprofiled = true})), 1000, 0.01);
}

TEST_F(Throttling, IdleTimeLetsKernelsKeepTheirClock) {
  tests::KinetoText text;
  for (const double start : {12, 3012})
    text.kernel("nvjet_256x128", text.launch(start - 2), 7, start, start + 1000);
  trace::Job job = tests::job_of({text});
  for (trace::Activity& kernel : job.ranks[0].activities)
    kernel.counters = job.ranks[0].counters.add({.tensor_active = 1});
  EXPECT_NEAR(in_microseconds(with(job, "name=same", {.unprofiled = true}).kernels.at(0).changed), 2000,
              0.01);
}

TEST_F(Throttling, ALowerLimitSlowsOnlyWhatWouldPassIt) {
  // 45% and 90% of the rated power, under a limit of half.
  EXPECT_NEAR(span_of(with(multiplying(0.2), "node.gpu.power_limit=350W")), 1000, 0.01);
  const ReplayResult capped = with(multiplying(0.65), "node.gpu.power_limit=350W");
  EXPECT_NEAR(span_of(capped), 1000 * std::sqrt(0.9 / 0.5), 0.1);
  EXPECT_THAT(capped.assumptions, testing::Contains(HasSubstr("no measurement at another power limit")));
}

TEST_F(Throttling, GemmsThatWereAlreadySlowedAreNotSlowedAgain) {
  const Gemm product{8192, 8192, 8192};
  const double rested = in_microseconds(model::predict(tests::system_of("dgx-h100"), product).time);
  const auto steady_from = [&](double recorded) {
    tests::KinetoText text;
    text.product(10, product, 12, 12 + recorded);
    return span_of(tests::replay_on(tests::job_of({text}), {"dgx-h100"}, {.unprofiled = true}));
  };
  EXPECT_GT(steady_from(rested), 1.05 * rested);
  EXPECT_NEAR(steady_from(1.17 * rested), 1.17 * rested, 0.04 * rested);
}

std::vector<std::string> warnings_of(trace::Job job, const SystemChoice& choice) {
  for (trace::Trace& trace : job.ranks) trace.device_name = "NVIDIA H100 80GB HBM3";
  std::vector<std::string> warnings;
  replay_job(job, {.machines = choose_machines(tests::shipped_configs(), job, choice)},
             [&](const std::string& text) { warnings.push_back(text); });
  return warnings;
}

TEST(AnUnlikeSystem, IsNamedByItsCollectiveUnlessTheUserChoseIt) {
  // Two H100s reduce 64 MiB in about a quarter of a millisecond.
  const auto reducing_in = [](double time) {
    std::vector<tests::KinetoText> ranks{{0, 2}, {1, 2}};
    for (tests::KinetoText& text : ranks)
      text.all_reduce(text.launch(10), 7, 12, 12 + time, 1 << 24, "[0, 1]");
    return tests::job_of(ranks);
  };
  EXPECT_THAT(warnings_of(reducing_in(2000), {.target = "dgx-h200"}),
              testing::ElementsAre(testing::AllOf(HasSubstr("all_reduce"), HasSubstr("system"))));
  EXPECT_THAT(warnings_of(reducing_in(2000), {"dgx-h100", "dgx-h200"}), testing::IsEmpty());
  EXPECT_THAT(warnings_of(reducing_in(350), {.target = "dgx-h200"}), testing::IsEmpty());
}

TEST(AnUnlikeSystem, IsNamedByItsGemm) {
  // 2 x 4096^3 at about 750 TFLOP/s is 180 us.
  for (const auto& [time, warned] : {std::pair(60, 1), std::pair(220, 0), std::pair(1000, 1)}) {
    tests::KinetoText text;
    text.product(10, {4096, 4096, 4096}, 12, 12 + time);
    EXPECT_THAT(warnings_of(tests::job_of({text}), {.target = "dgx-h200"}),
                testing::AllOf(testing::SizeIs(warned), testing::Each(HasSubstr("4096 x 4096 x 4096"))));
  }
}

}  // namespace
}  // namespace gpucast::replay
