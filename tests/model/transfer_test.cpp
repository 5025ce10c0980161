#include "tests/support/systems.hpp"

namespace gpucast::model {
namespace {

Transfer message(const char* from, const char* to, Bytes size, const char* stack = "") {
  return {parse_endpoint(from), parse_endpoint(to), size, stack};
}

double rate_of(const Transfer& transfer, const std::vector<std::string>& overrides = {}) {
  return in_gigabytes_per_second(transfer.size /
                                 predict(tests::system_of("dgx-h100", overrides), transfer).time);
}

auto just_under(double limit) { return testing::AllOf(testing::Le(limit), testing::Ge(0.7 * limit)); }

TEST(Transfers, LargeOnesRunJustUnderTheSlowestLink) {
  EXPECT_THAT(rate_of(message("gpu0", "gpu5", gibibytes(1))), just_under(450));
  EXPECT_THAT(rate_of(message("host", "gpu7", gibibytes(1))), just_under(63));
  EXPECT_THAT(rate_of(message("gpu0", "gpu0", gibibytes(1))), just_under(3352 / 2.0));
  EXPECT_THAT(rate_of(message("gpu0", "node1/gpu0", gibibytes(1))), just_under(50));
  EXPECT_THAT(rate_of(message("gpu0", "gpu5", gibibytes(4), "nccl")), just_under(450));
  EXPECT_THAT(rate_of(message("gpu0", "gpu7", gibibytes(1)), {"node.nvlink.kind=none"}), just_under(22));
}

TEST(Transfers, EachDirectionOverPcieHasItsOwnStartAndRate) {
  // 50 GB/s to the host, and 40 GB/s from it.
  const topology::System system = tests::system_of(
      "dgx-h100", {"calibration.copy.host_latency=2us", "calibration.copy.host_read_latency=3us",
                   "calibration.copy.inline_latency=1us", "calibration.copy.pcie_efficiency=0.79346",
                   "calibration.copy.host_read_efficiency=0.8"});
  const auto microseconds_for = [&](const char* from, const char* to, double bytes) {
    return in_microseconds(predict(system, message(from, to, Bytes(bytes))).time);
  };
  EXPECT_NEAR(microseconds_for("gpu0", "host", 1e3), 2.02, 0.001);
  EXPECT_NEAR(microseconds_for("gpu0", "host", 1e6), 22, 0.01);
  EXPECT_NEAR(microseconds_for("host", "gpu0", 1e3), 1.025, 0.001);
  EXPECT_NEAR(microseconds_for("host", "gpu0", 1e6), 28, 0.01);
}

TEST(Transfers, RailsAddUpForLargeMessagesOnly) {
  Transfer transfer = message("host", "node1/host", mebibytes(256));
  EXPECT_THAT(rate_of(transfer), just_under(100));
  transfer.rails = 4;
  EXPECT_THAT(rate_of(transfer), just_under(200));
  transfer.size = kibibytes(16);
  EXPECT_LE(rate_of(transfer), 50);
}

TEST(Transfers, UcxTurnsFromEagerToRendezvous) {
  Predictor predictor(tests::system_of("dgx-h100"));
  Transfer transfer = message("host", "node1/host", Bytes(64));
  transfer.pattern = TransferPattern::PingPong;
  EXPECT_THAT(predictor.predict(transfer).how, testing::HasSubstr("eager"));
  transfer.size = mebibytes(1);
  const Prediction ping_pong = predictor.predict(transfer);
  EXPECT_THAT(ping_pong.how, testing::HasSubstr("rendezvous"));
  transfer.pattern = TransferPattern::Stream;
  EXPECT_LT(predictor.predict(transfer).time.value, ping_pong.time.value);
}

TEST(Transfers, TheBreakdownBlamesPythonAtSmallSizesAndAllocationAtLargeOnes) {
  Predictor predictor(tests::system_of("dgx-a100"));
  const Prediction small = predictor.predict(message("host", "node1/host", kibibytes(64), "ucx-py-async"));
  EXPECT_EQ(small.limited_by, "ucx-py-async: calls for each message");
  EXPECT_NEAR(in_gigabytes_per_second(kibibytes(64) / small.time), 2.5, 0.5);
  Transfer fresh = message("host", "node1/host", mebibytes(10), "ucx-py");
  fresh.allocate = true;
  EXPECT_EQ(predictor.predict(fresh).limited_by, "allocating a buffer");
}

TEST(Transfers, ASystemCanDefineAStack) {
  const std::vector<std::string> stack{"software.stacks.mine={extends: ucx, binding_overhead: 1 ms}"};
  EXPECT_NEAR(predict(tests::system_of("dgx-h100", stack), message("host", "node1/host", Bytes(8), "mine"))
                  .time.value,
              1e-3, 1e-6);
}

TEST(Transfers, WhatAStackCannotDoIsRefused) {
  EXPECT_THAT(tests::refusal([] { rate_of(message("gpu0", "node1/gpu0", Bytes(8), "cuda")); }),
              testing::HasSubstr("cannot reach another node"));
  EXPECT_THAT(tests::refusal([] { rate_of(message("host", "gpu1", Bytes(8), "nccl")); }),
              testing::HasSubstr("one GPU to another"));
  EXPECT_THAT(tests::refusal([] { rate_of(message("gpu0", "gpu8", Bytes(8))); }),
              testing::HasSubstr("gpu0 to gpu7"));
  EXPECT_THAT(tests::refusal([] { rate_of(message("gpu0", "gpu1", Bytes(8), "ucs")); }),
              testing::HasSubstr("Did you mean 'ucx'"));
}

}  // namespace
}  // namespace gpucast::model
