#include <csignal>

#include "tests/tracer/traced_run.hpp"

namespace gpucast::tracer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tests::activity_names;
using trace::ActivityId;
using trace::CallId;

using Launcher = tests::TracedRun;
using Recording = tests::TracedRun;
using Windows = tests::TracedRun;
using Harmless = tests::TracedRun;

/// A linear layer from 64 to 32 features, on 16 rows.
constexpr const char* kLinearLayer =
    "gemm Adesc=[type=R_16BF rows=64 cols=32 ld=64] Bdesc=[type=R_16BF rows=64 cols=16 ld=64] "
    "Ddesc=[type=R_16BF rows=32 cols=16 ld=32] computeDesc=[computeType=COMPUTE_32F transa=OP_T] stream=0X0";

TEST_F(Launcher, TheProgramKeepsItsWordsAndItsStatus) {
  EXPECT_EQ(run_gpucast(R"(-o traces -- sh -c 'printf "<%s>" "$@"; exit 7' sh --help '[a,b]' '' -- -o)"), 7);
  EXPECT_EQ(out, "<--help><[a,b]><><--><-o>");
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(Launcher, BadInputIsRefusedByName) {
  scratch.write("file", "");
  for (const auto& [arguments, named] : std::vector<std::pair<std::string, std::string>>{
           {"-o traces", "no program"},
           {"-o traces true", "Put -- before"},
           {"-o traces -- no-such-program", "'no-such-program' cannot be run"},
           {"-o file/traces -- true", "cannot be written"},
           {"-o traces --delay 5 -- true", "--delay"},
           {"-o traces --delay 1s --range step -- true", "so does --delay"},
           {"-o traces --count 2 -- true", "Add --range"},
           {"-o traces --counter-interval 5us -- true", "Add --counters"},
           {"-o traces --counters --counter-interval 1s -- true", "from 2us to 1ms"},
           {"-o traces --signal KILL -- true", "USR1"}}) {
    EXPECT_EQ(run_gpucast(arguments), 2) << arguments;
    EXPECT_THAT(err, ElementsAre(HasSubstr(named)));
  }
}

TEST_F(Launcher, OtherToolsKeepTheirVariables) {
  run_gpucast("-o traces -- printenv NCCL_PROFILER_PLUGIN", "NCCL_PROFILER_PLUGIN=theirs");
  EXPECT_EQ(out, "theirs\n");
  EXPECT_THAT(err, ElementsAre(HasSubstr("lack NCCL's algorithms")));
  run_gpucast("-o traces -- printenv CUDA_INJECTION64_PATH", "CUDA_INJECTION64_PATH=theirs");
  EXPECT_EQ(out, "theirs\n");
  EXPECT_THAT(err, ElementsAre(HasSubstr("runs untraced")));
}

TEST_F(Launcher, WarnsOfAnEarlierRunInTheFolder) {
  run("", "start");
  run("", "start");
  EXPECT_THAT(err, ElementsAre(HasSubstr("an earlier run")));
}

TEST_F(Recording, KernelsHaveTheirLaunchesAndWaitsTheirEvents) {
  ASSERT_EQ(
      run("", "start, kernel _Z3addPf, record 1, call cuCtxGetCurrent, stream 9, wait 1, kernel b, sync"), 0);
  const trace::Trace trace = job().ranks.at(0);
  EXPECT_THAT(err, IsEmpty());
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(trace.device_name, "NVIDIA H100 80GB HBM3");
  EXPECT_EQ(activity_names(trace), "add(float*) b");
  ASSERT_EQ(trace.calls.size(), 5);
  const trace::Activity& second = trace.activities[ActivityId{1}];
  EXPECT_EQ(second.launch, CallId{3});
  EXPECT_EQ(second.span.duration(), std::chrono::microseconds(50));
  EXPECT_EQ(second.geometry, (trace::Geometry{.blocks = 30, .threads = 256, .shared_bytes = 4048}));
  EXPECT_EQ(trace.calls[CallId{1}].stream, trace.activities[ActivityId{0}].stream);
  EXPECT_EQ(trace.calls[CallId{2}].record, CallId{1});
  EXPECT_EQ(trace.calls[CallId{2}].stream, second.stream);
  EXPECT_GE(trace.calls[CallId{4}].span.end, second.span.end);
}

TEST_F(Recording, AGraphCapturedBeforeTheWindowHasItsShapesCollectivesAndEdges) {
  // The ranks' windows differ: they share only the graph's second launch.
  const std::string capture = std::string("capture, ") + kLinearLayer + ", all_reduce 500, instantiate, ";
  run("--profiler-api", "start, join 0, " + capture + "call cuProfilerStart, graph, graph");
  run("--profiler-api", "start, join 1, " + capture + "graph, call cuProfilerStart, graph");
  const trace::Job both = job();
  ASSERT_EQ(both.ranks.size(), 2);
  EXPECT_EQ(both.numbered_by_name, 0);
  const trace::Trace& trace = both.ranks[1];
  ASSERT_EQ(trace.activities.size(), 2);
  EXPECT_EQ(describe(trace.operations[*trace.activities[ActivityId{0}].operation]),
            describe(Gemm{16, 32, 64}));
  const auto& reduction = std::get<Collective>(trace.operations[*trace.activities[ActivityId{1}].operation]);
  EXPECT_EQ(reduction.size, Bytes(1000));
  EXPECT_EQ(reduction.dtype, DataType::Bf16);
  EXPECT_EQ(reduction.algorithm, Algorithm::Nvls);
  EXPECT_EQ(reduction.protocol, Protocol::Simple);
  EXPECT_THAT(reduction.gpus.ranks, ElementsAre(0, 1));
  ASSERT_EQ(trace.graph_edges.size(), 1);
  EXPECT_EQ(trace.graph_edges[0].after, ActivityId{1});
  EXPECT_EQ(trace.communications.at(0).sequence, both.ranks[0].communications.at(1).sequence);
  EXPECT_NE(trace.communications.at(0).sequence, both.ranks[0].communications.at(0).sequence);
}

TEST_F(Recording, RangesNestAndMayEndOnAnotherThread) {
  run("--step lap",
      "push early, start, push lap 1, push_wide, kernel a, pop, pop, pop, range_start lap 2, range_end");
  const trace::Trace trace = job().ranks.at(0);
  std::vector<std::string> names;
  names.reserve(trace.ranges.size());
  for (const trace::Step& range : trace.ranges) names.push_back(trace.names[range.name]);
  EXPECT_THAT(names, ElementsAre("lap 1", "étape €", "lap 2"));
  EXPECT_EQ(trace.steps.size(), 2);
}

TEST_F(Recording, TheLaunchersRankNamesTheFile) {
  run("", "start, kernel a", "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2 RANK=5 WORLD_SIZE=8");
  const trace::Trace trace = job().ranks.at(0);
  EXPECT_EQ(trace.rank, 5);
  EXPECT_EQ(trace.world_size, 8);
  EXPECT_THAT(trace.source, HasSubstr("/rank5-"));
}

TEST_F(Recording, KernelsOnlyLeavesTheHostAlone) {
  run("--kernels-only", std::string("start, hooks, sync, ") + kLinearLayer);
  EXPECT_EQ(out, "1");
  EXPECT_EQ(activity_names(job().ranks.at(0)), "nvjet");
  EXPECT_TRUE(job().ranks.at(0).calls.empty());
}

TEST_F(Recording, ManyBuffersLoseNothingAndLossesAreCounted) {
  run("", "start, kernels 3000, drop 12");
  EXPECT_EQ(job().ranks.at(0).activities.size(), 3000);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("dropped 12 records")));
  EXPECT_LT(std::filesystem::directory_iterator(folder)->file_size(), 3000 * 40);
}

TEST_F(Recording, AKilledJobKeepsAllThatFinishedAndItsHungCollective) {
  EXPECT_EQ(run("", "start, join 0, kernel a, hang, all_reduce 4, kernel b, sleep 900, raise 9"),
            128 + SIGKILL);
  const trace::Trace trace = job().ranks.at(0);
  EXPECT_EQ(activity_names(trace), "a");
  ASSERT_EQ(trace.unfinished.size(), 1);
  EXPECT_EQ(trace.unfinished[0].size, Bytes(8));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cut short"), HasSubstr("2 GPU events that had not finished")));
}

TEST_F(Windows, ARangeOpensAndClosesItAndNothingIsHookedOutside) {
  run("--range step --skip 1 --count 2",
      "start, push step 1, hooks, kernel a, pop, push steps, pop, push step 2, hooks, kernel b, pop, kernel "
      "c, "
      "push step 3, push inner, pop, kernel d, pop, hooks, push step 4, kernel e, pop");
  EXPECT_EQ(out, "030");
  EXPECT_EQ(activity_names(job().ranks.at(0)), "b c d");
  EXPECT_EQ(job().ranks.at(0).steps.size(), 2);
}

TEST_F(Windows, OneThatNeverOpensIsReported) {
  run("--range stpe", "start, push step, kernel a, pop");
  EXPECT_THAT(err, ElementsAre(HasSubstr("never opened")));
  EXPECT_THAT(tests::refusal([&] { job(); }), HasSubstr("holds no"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("has no GPU work")));
}

TEST_F(Windows, ARangeMayBeginBeforeCudaDoes) {
  run("--range main", "push main, start, kernel a, pop, kernel b");
  EXPECT_EQ(activity_names(job().ranks.at(0)), "a");
}

TEST_F(Windows, TheProfilerApiMayOpenSeveral) {
  run("--profiler-api",
      "start, kernel a, call cuProfilerStart, kernel b, call cuProfilerStop, kernel c, "
      "call cuProfilerStart, kernel d");
  EXPECT_EQ(activity_names(job().ranks.at(0)), "b d");
}

TEST_F(Windows, ASignalTogglesItAndIsHarmlessBeforeCudaStarts) {
  const std::string raise = ", raise " + std::to_string(SIGUSR1);
  EXPECT_EQ(run("--signal USR1", "hooks" + raise + ", start, kernel a" + raise + ", await_hooks 3, kernel b" +
                                     raise + ", await_hooks 0, kernel c"),
            0);
  EXPECT_EQ(activity_names(job().ranks.at(0)), "b");
}

TEST_F(Windows, TimeOpensAndClosesIt) {
  run("--delay 300ms --duration 300ms", "start, kernel a, await_hooks 3, kernel b, await_hooks 0, kernel c");
  EXPECT_EQ(activity_names(job().ranks.at(0)), "b");
}

TEST_F(Harmless, AFullDiskStopsTheTracerAlone) {
  EXPECT_EQ(run("", "limit_files 2000, start, kernels 500, await_hooks 0, kernel a, hooks, exit 3"), 3);
  EXPECT_EQ(out, "0");
  EXPECT_THAT(err, ElementsAre(HasSubstr("cannot write")));
}

TEST_F(Harmless, AnEarlierSubscriberKeepsCupti) {
  EXPECT_EQ(run("", "subscribe, start, push step, kernel a, pop, hooks, exit 3"), 3);
  EXPECT_EQ(out, "0");
  EXPECT_THAT(err, ElementsAre(HasSubstr("another profiler has subscribed")));
}

TEST_F(Harmless, WithoutCuptiTheProgramRuns) {
  EXPECT_EQ(run("", "start, kernel a, exit 3", "GPUCAST_CUPTI=/nowhere"), 3);
  EXPECT_THAT(err, ElementsAre(HasSubstr("GPUCAST_CUPTI cannot be loaded")));
}

TEST_F(Harmless, AProfilerThatTakesTheRecordsIsReported) {
  EXPECT_EQ(run("", "start, kernel a, take_over, launch_until_warned, exit 3"), 3);
  EXPECT_THAT(err, ElementsAre(HasSubstr("has taken over CUPTI")));
  EXPECT_EQ(activity_names(job().ranks.at(0)), "a");
}

TEST_F(Harmless, AForkedChildLeavesTheTraceAlone) {
  // In a forked child, the leak checker complains of the parent's threads.
  EXPECT_EQ(run("", "start, kernel a, fork, fork, kernel b", "ASAN_OPTIONS=detect_leaks=0"), 0);
  EXPECT_THAT(err, ElementsAre(HasSubstr("forked")));
  EXPECT_EQ(activity_names(job().ranks.at(0)), "a b");
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Harmless, ExecBeginsASecondFile) {
  EXPECT_EQ(run("", "start, kernel a, sleep 500, exec, start, kernel b, exit 3"), 3);
  std::vector<std::string> names;
  for (const trace::Trace& trace : job().ranks) names.push_back(activity_names(trace));
  EXPECT_THAT(names, testing::UnorderedElementsAre("a", "b"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cut short")));
}

TEST_F(Harmless, TheLibraryExportsOnlyItsEntryPoints) {
  run_gpucast("-o traces -- nm -D --defined-only --format=just-symbols '" GPUCAST_TRACER_LIBRARY "'");
  EXPECT_THAT(split(trim(out), '\n'), ElementsAre("InitializeInjection", "InitializeInjectionNvtx2",
                                                  "InitializeInjectionNvtxExtension", "ncclProfiler_v4"));
#if !GPUCAST_SANITIZED
  run_gpucast("-o traces -- readelf -d '" GPUCAST_TRACER_LIBRARY "'");
  EXPECT_THAT(out, testing::AllOf(HasSubstr("libc.so"), testing::Not(HasSubstr("libstdc++"))));
#endif
}

}  // namespace
}  // namespace gpucast::tracer
