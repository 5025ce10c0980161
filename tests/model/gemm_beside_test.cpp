#include "model/kernel/gemm_beside.hpp"

#include <random>

#include "tests/support/systems.hpp"

namespace gpucast::model {
namespace {

/// Plays the kernel out round by round: blocks start in order as SMs come free, and own tiles come first.
int rounds_played_out(int tiles, int sms, int lost, int owned_rounds) {
  std::vector<int> owned(std::min(tiles, sms));
  int queued = tiles;
  for (int tile = 0; tile < tiles && tile / sms < owned_rounds; ++tile, --queued) ++owned[tile % sms];
  std::vector<int> running(sms - lost);
  auto next = owned.begin();
  for (int round = 0;; ++round) {
    bool worked = false;
    for (int& left : running) {
      if (left == 0 && round > 0 && queued > 0) {
        --queued;
        left = 1;
      }
      if (left == 0 && next != owned.end()) left = *next++;
      if (left == 0) continue;
      --left;
      worked = true;
    }
    if (!worked) return round;
  }
}

TEST(GemmBeside, RoundsAreThoseOfBlocksPlayedOut) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto tiles = static_cast<int>(1 + random() % 1500);
    const auto lost = static_cast<int>(random() % 44);
    EXPECT_EQ(rounds_beside(Dealing::TwoThenQueue, tiles, 132, lost), rounds_played_out(tiles, 132, lost, 2))
        << tiles << " " << lost;
    EXPECT_EQ(rounds_beside(Dealing::Fixed, tiles, 132, lost), rounds_played_out(tiles, 132, lost, tiles))
        << tiles << " " << lost;
  }
}

// Measured: 1.57 for the three waves of the first, and 1.07 for the 27 of the second.
TEST(GemmBeside, FourBusySmsCostAShortGemmMuchAndALongOneLittle) {
  const Predictor predictor(tests::system_of("dgx-h100"));
  EXPECT_NEAR(gemm_slowdown(predictor, {.m = 2048, .n = 6144, .k = 6400, .busy_sms = 4}), 1.57, 0.1);
  EXPECT_NEAR(gemm_slowdown(predictor, {.m = 16384, .n = 6912, .k = 4864, .busy_sms = 4}), 1.07, 0.05);
}

TEST(GemmBeside, HoldingMoreNeverHelpsAndThePartsAddUp) {
  std::mt19937 random(1);
  const auto size = [&] {
    return std::int64_t{64} * static_cast<std::int64_t>(1 + random() % (1 << random() % 9));
  };
  for (const char* system : {"dgx-a100", "dgx-h100"}) {
    Predictor predictor(tests::system_of(system));
    for (int trial = 0; trial < 12; ++trial) {
      Gemm gemm{.m = size(), .n = size(), .k = size(), .groups = trial % 4 == 0 ? 4 : 1};
      Time fewer = predictor.predict(gemm).time;
      for (const int held : {1, 8, 20, 32, 64, 107}) {
        gemm.busy_sms = held;
        const Prediction prediction = predictor.predict(gemm);
        EXPECT_GE(prediction.time, fewer * (1 - 1e-9)) << describe(gemm);
        fewer = prediction.time;
        Time sum;
        for (const Part& part : prediction.parts) sum += part.time;
        EXPECT_NEAR(sum / prediction.time, 1, 1e-9);
      }
    }
  }
}

TEST(GemmBeside, ItsIntervalHoldsWorkThatTakesMuchOfTheMemorysBandwidth) {
  // Measured on an H100 beside 32 paced blocks, and never fitted.
  const Gemm gemm{.m = 3072, .n = 8192, .k = 4608, .busy_sms = 32};
  EXPECT_GT(predict(tests::system_of("dgx-h100"), gemm).high, microseconds(639));
  const Prediction roomier = predict(tests::system_of("dgx-h200"), gemm);
  EXPECT_LT(roomier.high, 1.3 * roomier.time);
}

TEST(GemmBeside, RefusesAGpuWithNoSmLeftAndSaysWhatWasNeverMeasured) {
  Gemm gemm{.m = 4096, .n = 4096, .k = 4096, .busy_sms = 16};
  EXPECT_TRUE(predict(tests::system_of("dgx-h100"), gemm).calibrated);
  EXPECT_FALSE(predict(tests::system_of("dgx-b200"), gemm).calibrated);
  gemm.busy_sms = 132;
  EXPECT_THAT(tests::refusal([&] { predict(tests::system_of("dgx-h100"), gemm); }),
              testing::HasSubstr("none is left"));
}

}  // namespace
}  // namespace gpucast::model
