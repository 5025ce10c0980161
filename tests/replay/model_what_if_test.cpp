#include "model/schedule/schedule_time.hpp"
#include "replay/changes/replica_scaling.hpp"
#include "tests/replay/replaying.hpp"
#include "tests/support/systems.hpp"

namespace gpucast::replay {
namespace {

using testing::HasSubstr;

using tests::replay_on;

double span_on(const trace::Job& job, const SystemChoice& choice, const WhatIf& what_if = {}) {
  return in_microseconds(replay_on(job, choice, what_if).ranks.at(0).replayed);
}

double model_us(const std::string& system, const Operation& operation) {
  return in_microseconds(model::predict(tests::system_of(system), operation).time);
}

constexpr Gemm kLargeProduct{4096, 4096, 4096};

trace::Job one_product() {
  tests::KinetoText text;
  text.product(10, kLargeProduct, 12, 1012);
  return tests::job_of({text});
}

trace::Job one_kernel(const std::string& name) {
  tests::KinetoText text;
  text.kernel(name, text.launch(10), 7, 12, 1012);
  return tests::job_of({text});
}

TEST(OnAnotherSystem, ARecordedTimeIsScaledByTheModelsRatio) {
  const ReplayResult result = replay_on(one_product(), {"dgx-h100", "dgx-a100"});
  const RankResult& rank = result.ranks.at(0);
  EXPECT_NEAR(in_microseconds(rank.replayed),
              1000 * model_us("dgx-a100", kLargeProduct) / model_us("dgx-h100", kLargeProduct), 0.01);
  EXPECT_LT(rank.bounds.low, rank.replayed);
  EXPECT_GT(rank.bounds.high, rank.replayed);
  EXPECT_EQ(result.coverage[Basis::Shape], rank.measured);
}

TEST(OnAnotherSystem, TheSameSystemChangesNothing) {
  const trace::Job job =
      trace::read_job({tests::source_path("examples/traces/fork_join.json.gz")}, [](const std::string&) {});
  EXPECT_NEAR(span_on(job, {.target = "dgx-h100"}) / span_on(job, {}), 1, 1e-9);
}

TEST(OnAnotherSystem, NeedsToKnowWhereTheTraceRan) {
  EXPECT_THAT(tests::refusal([] { replay_on(one_product(), {.target = "dgx-h200"}); }),
              HasSubstr("--system"));
}

TEST(Predict, TakesTheModelsTimeInThePrecisionAsked) {
  EXPECT_NEAR(span_on(one_product(), {"dgx-h100"}, {.predict = true}), model_us("dgx-h100", kLargeProduct),
              0.01);
  const Gemm narrow{.m = 4096, .n = 4096, .k = 4096, .dtype = DataType::Fp8, .quantize = true};
  const WhatIf in_fp8{.predict = true, .gemm_type = DataType::Fp8};
  EXPECT_NEAR(span_on(one_product(), {"dgx-h100"}, in_fp8), model_us("dgx-h100", narrow), 0.01);
  EXPECT_THAT(tests::refusal([&] { replay_on(one_product(), {"dgx-a100"}, in_fp8); }), HasSubstr("no fp8"));
}

/// Rank 0 waits 300 us for rank 1, and 64 MiB then move in 500 us.
trace::Job one_all_reduce() {
  std::vector<tests::KinetoText> ranks{{0, 2}, {1, 2}};
  ranks[0].all_reduce(ranks[0].launch(10), 7, 12, 812, 1 << 24, "[0, 1]");
  ranks[1].all_reduce(ranks[1].launch(310), 7, 312, 812, 1 << 24, "[0, 1]");
  return tests::job_of(ranks);
}

TEST(ChangedCollectives, OnlyTheTransferChangesAndNotTheWaiting) {
  const Collective pair{CollectiveKind::AllReduce, mebibytes(64), {.ranks = {0, 1}}};
  Collective forced = pair;
  forced.protocol = Protocol::LL;
  const Collective grown{CollectiveKind::AllReduce, mebibytes(64), {.nodes = 4}};
  const double before = model_us("dgx-h100", pair);
  EXPECT_NEAR(span_on(one_all_reduce(), {"dgx-h100"}, {.predict = true}), 300 + before, 0.01);
  EXPECT_NEAR(span_on(one_all_reduce(), {"dgx-h100"}, {.methods = {parse_method_choice("all_reduce=ll")}}),
              300 + 500 * model_us("dgx-h100", forced) / before, 0.01);
  EXPECT_NEAR(span_on(one_all_reduce(), {"dgx-h100"}, {.methods = {parse_method_choice("all_gather=ll")}}),
              800, 0.01);
  EXPECT_NEAR(span_on(one_all_reduce(), {"dgx-h100"}, {.data_parallel = 32}),
              300 + 500 * model_us("dgx-h100", grown) / before, 0.01);
}

TEST(ChangedCollectives, AScheduleRunsTheCollectivesThatItFits) {
  std::vector<tests::KinetoText> ranks;
  for (int rank = 0; rank < 4; ++rank) {
    tests::KinetoText& text = ranks.emplace_back(rank, 4);
    text.all_reduce(text.launch(10), 7, 12, 512, 1024, "[0, 1, 2, 3]");
  }
  const WhatIf what_if{.predict = true,
                       .schedules = {read_correct_schedule(
                           tests::source_path("examples/schedules/allreduce_butterfly_4.xml"))}};
  model::Predictor predictor(tests::system_of("dgx-h100"));
  const Time expected =
      model::predict_schedule(predictor, what_if.schedules[0], Bytes(4096), {.ranks = {0, 1, 2, 3}}).time;
  EXPECT_NEAR(span_on(tests::job_of(ranks), {"dgx-h100"}, what_if), in_microseconds(expected), 0.01);
}

TEST(MoreReplicas, GrowTheDataParallelGroupsAndMoveTheOthers) {
  trace::Job job = one_all_reduce();
  job.layout = trace::parse_parallel_layout("tp=2,dp=2,pp=2", 8);
  const JobTransfers transfers{{{.collective = {.gpus = {.ranks = {1, 3}}}}}, {{}}};
  const ReplicaScaling scaling(job, transfers, 4);
  EXPECT_EQ(scaling.ranks(), 16);
  EXPECT_THAT(scaling.grown({5, 7}), testing::ElementsAre(9, 11, 13, 15));
  EXPECT_THAT(scaling.grown({6, 7}), testing::ElementsAre(10, 11));
  EXPECT_THAT(scaling.grown({0, 4}), testing::ElementsAre(0, 8));
}

TEST(MoreReplicas, AreRefusedWhereTheTraceCannotSayWhatTheyCost) {
  EXPECT_THAT(tests::refusal([] { replay_on(one_product(), {"dgx-h100"}, {.data_parallel = 8}); }),
              HasSubstr("no collective between"));
  EXPECT_THAT(tests::refusal(
                  [] { replay_on(one_all_reduce(), {"dgx-h100", {}, {"nodes=2"}}, {.data_parallel = 64}); }),
              HasSubstr("--set nodes"));
}

/// Ten kernels of 5 us, launched 100 us apart by calls of 6.3 us, each from 5 operators that start 1 us
/// apart.
tests::KinetoText launch_bound() {
  tests::KinetoText text;
  for (int start = 100; start <= 1000; start += 100) {
    for (int index = 1; index <= 5; ++index) text.range("aten::view", start - 10 - index, start - 10 + index);
    text.kernel("a", text.call("cudaLaunchKernel", start, start + 6.3), 7, start + 8, start + 13);
  }
  return text;
}

/// With round figures for the profiler's costs, and `more` of them.
double unprofiled_span(const trace::Job& job, const std::string& more) {
  return span_on(job,
                 {"dgx-h100",
                  {},
                  {"calibration.profiler={reference_launch: 6.3 us, usual_gap: 0.8 us, operator_gaps: 2, "
                   "api_call: 1 us, "
                   "launch: 4 us, largest_share: 0.8, stream_kernel: 0.5 us, tracer_kernel: 0.1 us}",
                   "calibration.profiler={" + more + "}"}},
                 {.unprofiled = true});
}

TEST(HostCost, AnOperatorCostsTheProfilerWhatTheTracesOwnGapsShow) {
  EXPECT_NEAR(unprofiled_span(tests::job_of({launch_bound()}), "share: 0"), 905 - 9 * (5 * 2 * 1 + 1) - 0.5,
              0.01);
}

TEST(HostCost, TheProfilerSlowsOnlyTheWorkThatFollowsItsEventsClosely) {
  const trace::Job job = tests::job_of({launch_bound()});
  const double without = unprofiled_span(job, "share: 0");
  EXPECT_NEAR(without - unprofiled_span(job, "share: 0.3, reach: 50 us"), 0.3 * 900, 0.01);
  EXPECT_NEAR(without - unprofiled_span(job, "share: 0.3, reach: 5 us"), 0.3 * 9 * 6 * 5, 0.01);
}

TEST(HostCost, TheProfilerIsNeverAllOfTheHostsWork) {
  EXPECT_NEAR(unprofiled_span(tests::job_of({launch_bound()}), "api_call: 500 us"), 0.2 * 900 + 4.5, 0.01);
}

trace::Job launch_bound_under(trace::Recorder recorder, int threads_of_a_block) {
  trace::Job job = tests::job_of({launch_bound()});
  job.ranks[0].recorder = recorder;
  job.ranks[0].probes.clear();
  for (trace::Activity& kernel : job.ranks[0].activities) kernel.geometry.threads = threads_of_a_block;
  return job;
}

TEST(HostCost, TheTracerCostsEachLaunchAndAShareOfTheWorkBeforeIt) {
  const std::string costs = "tracer_share: 0.1, first_tracer: 2";
  EXPECT_NEAR(unprofiled_span(launch_bound_under(trace::Recorder::Tracer, 128), costs),
              905 - 9 * (4 + 10) - 0.1, 0.01);
  // The first version's files have no threads.
  EXPECT_NEAR(unprofiled_span(launch_bound_under(trace::Recorder::Tracer, 0), costs),
              905 - 9 * (8 + 20) - 0.1, 0.01);
}

TEST(HostCost, XlasProfilerSlowsTheStartOfEachStretch) {
  const trace::Job job = launch_bound_under(trace::Recorder::XlaProfiler, 128);
  EXPECT_NEAR(unprofiled_span(job, "xla_share: 0.5, xla_reach: 1 ms"), 9 * 96 / 2.0 + 4.9, 0.01);
  EXPECT_NEAR(unprofiled_span(job, "xla_share: 0.5, xla_reach: 20 us"), 9 * (96 - 10) + 4.9, 0.01);
}

TEST(HostCost, WithoutLaunchCostKernelsRunBackToBack) {
  EXPECT_NEAR(tests::span_us(launch_bound(), {.no_launch_cost = true}), 10 * 5 + 9 * 0.1, 0.01);
}

/// Those kernels in a step that does 300 us of other work first, and syncs for 40 us once the GPU is idle.
StepResult launch_bound_step(const WhatIf& what_if) {
  tests::KinetoText text = launch_bound();
  text.step(-200, 1100);
  text.call("cudaDeviceSynchronize", 1030, 1070);
  return tests::replay_texts({text}, what_if).ranks.at(0).steps.at(0);
}

TEST(HostCost, WithoutLaunchCostAStepKeepsItsOwnWorkAndLosesOneDispatchOfIt) {
  const StepResult step = launch_bound_step({.no_launch_cost = true});
  const double on_gpu = 1.7 + 10 * 5 + 9 * 0.1;
  EXPECT_NEAR(in_microseconds(step.replayed), (306.3 - 100) + on_gpu + 5 + 30, 0.01);
  EXPECT_NEAR(in_microseconds(step.bounds.low), (on_gpu - 10 * 0.4) + 30, 0.01);
  EXPECT_NEAR(in_microseconds(step.bounds.high), 306.3 + (on_gpu + 10 * 0.4) + 40 + 30, 0.01);
}

TEST(HostCost, ClosingAStepCostsTheProfilerAsMuchAsTheGapToTheNext) {
  const auto first_step_us = [](double gap) {
    tests::KinetoText text = launch_bound();
    text.step(0, 1200);
    text.step(1200 + gap, 1500);
    return in_microseconds(
        tests::replay_texts({text}, {.unprofiled = true}).ranks.at(0).steps.at(0).replayed);
  };
  EXPECT_NEAR(first_step_us(0) - first_step_us(60), 60, 0.01);
}

TEST(WhatRan, ShowsTheTypeAndRateThatAProductReallyHad) {
  const Summary summary = replay_on(one_product(), {"dgx-h100"}).summary;
  EXPECT_EQ(summary.classes.at(0).kernel_class, trace::KernelClass::Gemm);
  const GemmGroup& gemms = summary.gemm_types.at(0);
  EXPECT_EQ(gemms.type, DataType::Bf16);
  EXPECT_NEAR(in_teraflops(gemms.rate().value()), 137.44, 0.01);  // 2 x 4096^3 in a millisecond.
  EXPECT_NEAR(in_microseconds(gemms.model_time), model_us("dgx-h100", kLargeProduct), 0.01);
  EXPECT_EQ(replay_on(one_kernel("ampere_sgemm_128x64_nn"), {}).summary.gemm_types.at(0).type,
            DataType::Fp32);
}

}  // namespace
}  // namespace gpucast::replay
