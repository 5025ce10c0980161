#include "tests/cli/fixture.hpp"

namespace gpucast::cli {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::IsEmpty;

struct PlantedHang {
  std::string name;
  std::vector<int> culprits;
  std::vector<std::string> blind;  ///< The records that cannot show it.
};

class RealHangs : public Gpucast {
 protected:
  void SetUp() override {
    Gpucast::SetUp();
    std::filesystem::create_directory_symlink(GPUCAST_REAL_HANGS, "hangs");
  }

  static std::vector<int> blamed(const std::string& paths) {
    const nlohmann::json answer = ask("hang " + paths);
    std::vector<int> ranks;
    for (const auto& culprit : answer["culprits"]) ranks.push_back(culprit["rank"]);
    return ranks;
  }

  static std::string dumps_but_one(const std::string& name, int left_out) {
    std::string paths;
    for (int rank = 0; rank < 4; ++rank) {
      if (rank != left_out) paths += " hangs/" + name + "/json/rank" + std::to_string(rank) + ".json";
    }
    return paths;
  }
};

TEST_F(RealHangs, EachRecordNamesThePlantedRanksOrNoOne) {
  const std::vector<PlantedHang> hangs{{"healthy", {}},
                                       {"stuck_host", {1}},
                                       {"two_stuck_hosts", {0, 3}},
                                       {"stuck_gpu", {3}, {"json", "log", "ras.json"}},
                                       {"stuck_gpu_timed", {2}, {"log", "ras.json"}},
                                       {"killed", {2}},
                                       {"frozen", {1}},
                                       {"order_in_group", {2}, {"ras.json"}},
                                       {"order_of_groups", {1}, {"ras.json"}},
                                       {"order_of_groups_timed", {3}, {"ras.json"}},
                                       {"skipped_send", {2}, {"ras.json"}},
                                       {"skipped_ring", {3}},
                                       {"skipped_coalesced_part", {1}},
                                       {"skipped_in_short_buffer", {0}},
                                       {"skipped_last", {3}},
                                       {"extra_call", {0}},
                                       {"other_type", {2}, {"ras.json"}},
                                       {"other_root", {3}}};
  for (const PlantedHang& hang : hangs) {
    for (const std::string record : {"json", "log", "ras.json"}) {
      const bool shows = std::ranges::count(hang.blind, record) == 0;
      EXPECT_THAT(blamed("hangs/" + hang.name + "/" + record),
                  ElementsAreArray(shows ? hang.culprits : std::vector<int>()))
          << hang.name << " " << record;
    }
  }
}

TEST_F(RealHangs, APeerThatADeadRanksErrorStoppedIsNoCulprit) {
  EXPECT_THAT(blamed("hangs/killed_and_peer_failed/log"), ElementsAre(2));
  EXPECT_THAT(blamed("hangs/killed_and_peer_failed/ras.json"), ElementsAre(2));
  const nlohmann::json from_text = ask("hang hangs/killed_and_peer_failed/ras.txt")["culprits"];
  ASSERT_EQ(from_text.size(), 1);
  EXPECT_EQ(from_text[0]["source"], "GPU 0 of process 1319 on 127.0.0.1");
}

TEST_F(RealHangs, ARankWithNoDumpIsBlamedOnlyIfNoCulpritExplainsTheWaiting) {
  EXPECT_THAT(blamed(dumps_but_one("order_of_groups", 2)), ElementsAre(1));
  EXPECT_THAT(blamed(dumps_but_one("skipped_send", 1)), ElementsAre(2));
  EXPECT_THAT(blamed(dumps_but_one("stuck_host", 1)), ElementsAre(1));
  EXPECT_THAT(blamed(dumps_but_one("healthy", 1)), IsEmpty());
}

TEST_F(RealHangs, AnEvenSplitInTheTextOfRasAsksForItsJson) {
  EXPECT_THAT(run("hang hangs/two_stuck_hosts/ras.txt").err, testing::HasSubstr("Run ncclras with -f json"));
}

}  // namespace
}  // namespace gpucast::cli
