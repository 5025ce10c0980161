#include "replay/changes/machines.hpp"
#include "replay/replay.hpp"
#include "tests/support/systems.hpp"
#include "tests/tracer/written_trace.hpp"
#include "tracer/inject/value_operations.hpp"

namespace gpucast::tracer {
namespace {

using trace::native::Call;
using trace::native::CallType;
using trace::native::ValueCondition;

/// A producer of 10 us on stream 1, and on stream 2 a blocker of 100 us and then a consumer of 100 us.
class RecordedWaits : public tests::WrittenTrace {
 protected:
  static constexpr Field kUs = 1000;

  void call(CallType type, Field stream, Field object = 0, Field value = 0, ValueCondition condition = {}) {
    ++clock_;
    journal.write(Call{clock_ * kUs, 100, type, {}, 1, clock_, 0, stream, object, value, condition});
  }
  void run(std::string_view name, Field stream, Field start_us, Field duration_us) {
    call(CallType::Launch, 0);
    journal.write(
        trace::native::Work{start_us * kUs, duration_us * kUs, {}, journal.text(name), 0, stream, clock_});
  }
  void blocker() { run("blocker", 2, 10, 100); }
  void producer() { run("producer", 1, 10, 10); }
  void consumer(Field start_us = 110) { run("consumer", 2, start_us, 100); }

  double span_us(std::string_view scale) {
    save();
    const trace::Job job = read();
    const replay::WhatIf what_if{.kernels = {replay::parse_kernel_scale(scale)},
                                 .machines = replay::choose_machines(tests::shipped_configs(), job, {})};
    return in_microseconds(replay::replay_job(job, what_if, [](const std::string&) {}).ranks[0].replayed);
  }
  /// With a producer of 500 us the consumer follows it, or else hides beside it.
  bool consumer_waits() { return span_us("producer=50") > 590; }

 private:
  Field clock_ = 0;
};

TEST_F(RecordedWaits, AStreamWaitsForTheWriteOfItsValue) {
  blocker();
  producer();
  call(CallType::ValueWrite, 1, 0x100, 5);
  call(CallType::ValueWait, 2, 0x100, 4);
  consumer();
  EXPECT_TRUE(consumer_waits());
}

TEST_F(RecordedWaits, TheWriteMayBeQueuedAfterTheWait) {
  call(CallType::ValueWrite, 1, 0x100, 6);
  blocker();
  call(CallType::ValueWait, 2, 0x100, 5, ValueCondition::Equal);
  consumer();
  producer();
  call(CallType::ValueWrite, 1, 0x100, 5);
  EXPECT_TRUE(consumer_waits());
}

TEST_F(RecordedWaits, AWriteElsewhereHoldsNothingUp) {
  blocker();
  producer();
  call(CallType::ValueWrite, 1, 0x200, 5);
  call(CallType::ValueWait, 2, 0x100, 5);
  consumer();
  EXPECT_FALSE(consumer_waits());
}

TEST_F(RecordedWaits, AWaitForAPeersWriteKeepsItsTime) {
  blocker();
  call(CallType::ValueWait, 2, 0x100, 1);
  consumer(170);
  EXPECT_NEAR(span_us("consumer=1"), 260, 0.01);
}

TEST_F(RecordedWaits, AContextsEventCoversEveryStream) {
  producer();
  call(CallType::ContextRecord, 0, 9);
  blocker();
  call(CallType::StreamWait, 2, 9);
  consumer();
  EXPECT_TRUE(consumer_waits());
}

TEST_F(RecordedWaits, AContextsWaitHoldsUpEveryStream) {
  blocker();
  producer();
  call(CallType::EventRecord, 1, 9);
  call(CallType::ContextWait, 0, 9);
  consumer();
  EXPECT_TRUE(consumer_waits());
}

TEST_F(RecordedWaits, ACallOfNcclThatOnlyCopiesToPeersIsACollective) {
  journal.write(trace::native::NcclCall{
      .time = 500, .thread = 1, .function = trace::native::NcclFunction::AllGather, .bytes = 64, .batch = 1});
  for (const Field start_us : {10, 20}) {
    call(CallType::Launch, 0);
    journal.write(trace::native::Work{start_us * kUs, 10 * kUs, trace::native::WorkKind::Copy,
                                      journal.text("Memcpy PtoP (Device -> Device)"), 0, 2, start_us / 10});
  }
  const trace::Trace trace = saved();
  ASSERT_EQ(trace.communications.size(), 1);
  EXPECT_EQ(trace.communications[0].kind, CollectiveKind::AllGather);
  EXPECT_EQ(trace.activities[trace.communications[0].activity].span.duration(),
            std::chrono::microseconds(20));
}

TEST(ValueOperations, ABatchGivesOneCallForEachWaitAndWrite) {
  std::array<CUstreamBatchMemOpParams, 3> operations{};
  operations[0].writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32, .address = 16, .value = 3};
  operations[1].operation = CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES;
  operations[2].waitValue = {.operation = CU_STREAM_MEM_OP_WAIT_VALUE_64,
                             .address = 24,
                             .value64 = 1ULL << 40,
                             .flags = CU_STREAM_WAIT_VALUE_EQ | CU_STREAM_WAIT_VALUE_FLUSH};
  const struct {
    CUstream stream;
    unsigned int count;
    CUstreamBatchMemOpParams* operations;
  } arguments{nullptr, 3, operations.data()};
  const std::vector<Call> calls = value_operations(*value_function("cuStreamBatchMemOp"), &arguments, {});
  ASSERT_EQ(calls.size(), 2);
  EXPECT_EQ(std::tie(calls[0].type, calls[0].object, calls[0].value),
            std::tuple(CallType::ValueWrite, 16, 3));
  EXPECT_EQ(std::tie(calls[1].type, calls[1].value, calls[1].condition),
            std::tuple(CallType::ValueWait, 1ULL << 40, ValueCondition::Equal));
}

/// Two kernels of 5 ms. The host makes no call from its first launch until it makes the second.
class UnseenWaits : public tests::WrittenTrace {
 protected:
  double span_at_half_us(std::string_view range, Field second_launch_us) {
    for (const Field time : {Field{1000}, second_launch_us * 1000}) {
      journal.write(trace::native::Range{time - 10, 1, 2, 1, journal.text(range)});
      launch(time, "fusion", 5'000'000);
      journal.write(trace::native::Range{time + 10, 1, 2, 0});
    }
    save();
    const trace::Job job = read();
    const replay::WhatIf what_if{.kernels = {replay::parse_kernel_scale("fusion=0.5")},
                                 .machines = replay::choose_machines(tests::shipped_configs(), job, {})};
    return in_microseconds(replay::replay_job(job, what_if, [](const std::string&) {}).ranks[0].replayed);
  }
};

TEST_F(UnseenWaits, JaxGoesOnWhenItsResultIsReady) {
  EXPECT_NEAR(span_at_half_us("XlaModule:#hlo_module=jit_f#", 5301), 2500 + 300 + 2500, 1);
}

TEST_F(UnseenWaits, ASilenceThatOutlastsTheWorkByFarIsTheHostsOwn) {
  EXPECT_NEAR(span_at_half_us("XlaModule:#hlo_module=jit_f#", 9001), 9000 + 2500, 1);
}

TEST_F(UnseenWaits, OtherProgramsShowTheirWaits) {
  EXPECT_NEAR(span_at_half_us("forward", 5301), 5300 + 2500, 1);
}

}  // namespace
}  // namespace gpucast::tracer
