#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "trace/job.hpp"

namespace gpucast::trace {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Writes a trace as XLA's profiler would. Thread 9 runs the program. Times are microseconds.
class XlaText {
 public:
  XlaText() {
    name_plane(kHost, "/host:CPU");
    for (const int gpu : {0, 1}) name_plane(gpu + 1, fmt::format("/device:GPU:{}", gpu));
  }

  void name_line(int gpu, int line, const std::string& name) {
    events_ += fmt::format(
        R"({{"ph": "M", "pid": {}, "tid": {}, "name": "thread_name", "args": {{"name": "{}"}}}},)", gpu + 1,
        line, name);
  }
  void host(const std::string& name, double start, double end, const std::string& arguments = "",
            int thread = 9) {
    add(kHost, thread, name, start, end, arguments);
  }
  /// A call of 5 us. Returns its correlation id.
  int launch(const std::string& name, double start, int thread = 9) {
    host(name, start, start + 5, fmt::format(R"("correlation_id": "{}")", ++correlation_), thread);
    return correlation_;
  }
  void work(const std::string& name, int launch, double start, double end, const std::string& more = "",
            int gpu = 0, int line = 14) {
    add(gpu + 1, line, name, start, end, fmt::format(R"("correlation_id": "{}"{})", launch, more));
  }

  std::string text() const { return R"({"displayTimeUnit": "ns", "traceEvents": [)" + events_ + "{}]}"; }

 private:
  static constexpr int kHost = 701;

  void name_plane(int plane, const std::string& name) {
    events_ += fmt::format(R"({{"ph": "M", "pid": {}, "name": "process_name", "args": {{"name": "{}"}}}},)",
                           plane, name);
  }
  void add(int plane, int line, const std::string& name, double start, double end,
           const std::string& arguments) {
    events_ += fmt::format(
        R"({{"ph": "X", "pid": {}, "tid": {}, "ts": {}, "dur": {}, "name": "{}", "args": {{{}}}}},)", plane,
        line, start, end - start, name, arguments);
  }

  std::string events_;
  int correlation_ = 0;
};

class Xla : public testing::Test {
 protected:
  Job read_path(const std::filesystem::path& path) {
    return read_job({path}, [&](const std::string& warning) { warnings.push_back(warning); });
  }
  Job read() { return read_path(scratch.write("host.trace.json", text.text())); }

  /// Of the calls that launch nothing: kind, start and end.
  std::vector<std::tuple<CallKind, double, double>> waits() {
    const Job job = read();
    std::vector<std::tuple<CallKind, double, double>> found;
    for (const HostCall& call : job.ranks.at(0).calls) {
      if (call.kind != CallKind::Launch)
        found.emplace_back(call.kind, call.span.start.count() / 1000, call.span.end.count() / 1000);
    }
    return found;
  }

  XlaText text;
  tests::Scratch scratch;
  std::vector<std::string> warnings;
};

TEST_F(Xla, JoinsWorkToItsLaunches) {
  text.work("MemcpyH2D", text.launch("MemcpyH2D", 0), 6, 8,
            R"(, "memcpy_details": "kind_src:pinned kind_dst:device size:4096 dest:0 async:1")");
  const int graph = text.launch("cuGraphLaunch (CudaGraph:53)", 10);
  text.work("Memset 0", graph, 20, 21, R"(, "Memset_details": "kind:unknown num_bytes:64 async:0")");
  text.work(
      "gemm_fusion_dot_6", graph, 22, 60,
      R"(, "kernel_details": "regs:21 static_shared:16 dynamic_shared:1024 grid:2,66,1 block:128,3,1 occ_pct:1")");
  text.name_line(0, 99, "XLA Ops");
  text.work("dot.6", graph, 22, 60, "", 0, 99);
  const Trace trace = read().ranks.at(0);

  const std::vector<Activity> work(trace.activities.begin(), trace.activities.end());
  ASSERT_EQ(work.size(), 3);
  EXPECT_EQ(trace.names[work[0].name], "Memcpy HtoD (Pinned -> Device)");
  EXPECT_EQ(std::get<Transfer>(trace.operations[work[0].operation.value()]).size, Bytes(4096));
  EXPECT_EQ(trace.calls[work[0].launch.value()].kind, CallKind::Launch);
  EXPECT_EQ(std::get<MemoryPass>(trace.operations[work[1].operation.value()]).written, Bytes(64));
  EXPECT_EQ(trace.calls[work[2].launch.value()].kind, CallKind::GraphLaunch);
  EXPECT_EQ(work[2].geometry, (Geometry{132, 384, 1040}));
  EXPECT_EQ(trace.recorder, Recorder::XlaProfiler);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Xla, EachGpuIsARankWithItsOwnLaunchesAndTheProgramsSteps) {
  text.host("train", 0, 500, R"("step_num": "7")");
  text.work("ncclDevKernel_SendRecv(Args)", text.launch("ncclDevKernel_SendRecv", 10, 2), 20, 90,
            R"(, "hlo_op": "all-to-all.3")", 1);
  text.work("ncclDevKernel_SendRecv(Args)", text.launch("ncclDevKernel_SendRecv", 30, 1), 40, 90,
            R"(, "hlo_op": "collective-permute.2")", 0);
  const Job job = read();

  ASSERT_EQ(job.ranks.size(), 2);
  EXPECT_EQ(job.ranks[0].communications.at(0).kind, CollectiveKind::SendRecv);
  EXPECT_EQ(job.ranks[1].communications.at(0).kind, CollectiveKind::AllToAll);
  for (const Trace& trace : job.ranks) {
    ASSERT_EQ(trace.calls.size(), 1);
    ASSERT_EQ(trace.steps.size(), 1);
    EXPECT_EQ(trace.names[trace.steps[0].name], "train 7");
    EXPECT_EQ(trace.calls.begin()->thread, trace.steps[0].thread);
  }
}

TEST_F(Xla, ANamedWaitBeginsAfterTheCopyThatItQueues) {
  text.work("fusion", text.launch("fusion", 0), 10, 900);
  text.host("$array.py:634 _value", 20, 1000);
  text.host("np.asarray(jax.Array)", 21, 999);
  text.work("MemcpyD2H", text.launch("MemcpyD2H", 30), 901, 903);
  EXPECT_THAT(waits(), ElementsAre(std::tuple(CallKind::DeviceSync, 35, 1000)));
}

TEST_F(Xla, ASilenceIsAWaitOnlyIfItEndsWithTheGpusWork) {
  text.work("a", text.launch("a", 0), 10, 5000);
  text.work("b", text.launch("b", 5200), 5210, 9000);
  // The host goes on first while the GPU is busy, and then long after it.
  text.work("c", text.launch("c", 7000), 9001, 9500);
  text.work("d", text.launch("d", 20000), 20010, 20020);
  EXPECT_THAT(waits(), ElementsAre(std::tuple(CallKind::StreamSync, 5, 5200)));
}

TEST_F(Xla, NoWorkIsLeftOutInSilence) {
  text.name_line(0, 14, "renamed");
  text.work("a", text.launch("a", 0), 10, 20);
  text.work("b", text.launch("b", 8), 21, 30, "", 5);
  EXPECT_EQ(read().ranks.at(0).activities.size(), 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("left out the work of 1 event")));
}

TEST_F(Xla, UnmarkedStepsAreInferred) {
  for (const double start : {0, 100, 200}) {
    text.work("fusion_1", text.launch("fusion_1", start), start + 10, start + 20);
    text.work("fusion_2", text.launch("fusion_2", start + 8), start + 21, start + 30);
  }
  EXPECT_EQ(read().ranks.at(0).steps.size(), 3);
}

TEST_F(Xla, ReadsTheLastRunOfAProfileFolderOnce) {
  text.work("fusion", text.launch("fusion", 0), 10, 20);
  for (const std::string run :
       {"plugins/profile/2026_01_02_10_00_00/", "plugins/profile/2026_01_02_11_00_00/"}) {
    std::filesystem::create_directories(scratch.path() / run);
    scratch.write(run + "host.trace.json.gz", text.text());
    scratch.write(run + "perfetto_trace.json.gz", text.text());
    scratch.write(run + "host.xplane.pb", "\n\x01");
  }
  const Job job = read_path(scratch.path());
  ASSERT_EQ(job.ranks.size(), 1);
  EXPECT_THAT(job.ranks[0].source, HasSubstr("11_00_00/host.trace"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("holds 2 runs")));
}

TEST_F(Xla, AnXplaneIsRefusedWithWhatToGive) {
  const auto path = scratch.write("host.xplane.pb", "\n\x01");
  EXPECT_THAT(tests::refusal([&] { read_path(path); }), HasSubstr("trace.json.gz"));
}

TEST_F(Xla, FusionsAreClassifiedByTheirEmitter) {
  using enum KernelClass;
  for (const auto& [name, expected] :
       std::vector<std::pair<std::string, KernelClass>>{{"loop_convert_fusion_1", Elementwise},
                                                        {"fusion_388", Elementwise},
                                                        {"wrapped_transpose", Elementwise},
                                                        {"input_add_reduce_fusion_1", Reduction},
                                                        {"input_scatter_fusion", Indexing},
                                                        {"gemm_fusion_dot_67", Gemm},
                                                        {"triton_gemm_dot_3", Gemm},
                                                        {"psum_7_0_fusion_1", Communication}})
    EXPECT_EQ(kernel_class(name), expected) << name;
}

TEST_F(Xla, ReadsARealTrainingRun) {
  const Trace trace = read_path(tests::source_path("examples/traces/jax_train.json.gz")).ranks.at(0);
  EXPECT_EQ(trace.steps.size(), 3);
  EXPECT_EQ(std::ranges::count(trace.calls, CallKind::GraphLaunch, &HostCall::kind), 3);
  EXPECT_EQ(std::ranges::count(trace.calls, CallKind::DeviceSync, &HostCall::kind), 3);
  EXPECT_EQ(trace.calls.size(), 6);
  for (const Activity& activity : trace.activities) {
    EXPECT_TRUE(activity.launch);
    EXPECT_NE(activity.kernel_class, KernelClass::Other) << trace.names[activity.name];
  }
}

}  // namespace
}  // namespace gpucast::trace
