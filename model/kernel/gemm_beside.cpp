#include "model/kernel/gemm_beside.hpp"

#include <fmt/format.h>

#include "core/mention.hpp"
#include "model/kernel/grouped_gemm.hpp"
#include "model/overlap.hpp"

namespace gpucast::model {
namespace {

GemmCost cost_alone(const topology::Gpu& gpu, const Calibration& calibration, const Gemm& gemm) {
  return gemm.is_grouped() ? grouped_cost(gpu, *calibration.grouped, gemm)
                           : gemm_cost(gpu, *calibration.gemm, gemm);
}

Dealing dealing_of(const topology::Gpu& gpu, const Gemm& gemm) {
  if (gemm.is_grouped()) return Dealing::Fixed;
  const bool persistent =
      gpu.architecture == topology::Architecture::Hopper && element_size(gemm.dtype) <= Bytes(2);
  return persistent ? Dealing::TwoThenQueue : Dealing::BlockEach;
}

/// One GEMM beside its busy SMs, under any calibration of that.
class CrowdedGemm {
 public:
  CrowdedGemm(const topology::Gpu& gpu, const Calibration& calibration, const Gemm& gemm)
      : gpu_(gpu),
        held_(gemm.busy_sms),
        dealing_(dealing_of(gpu, gemm)),
        alone_(cost_alone(gpu, calibration, gemm)) {
    if (held_ >= gpu.sms) {
      throw InputError(
          fmt::format("{} has only {} SMs, so none is left for the GEMM", quote(gpu.name), gpu.sms),
          "Lower " + mention("busy_sms"));
    }
    if (!gemm.is_grouped()) picks_ = gemm_picks(gpu, *calibration.gemm, gemm);
    if (!picks_.empty()) return;
    picks_.push_back({alone_.tiling});
    // Nearly all of those kernels run in pairs.
    if (dealing_ == Dealing::TwoThenQueue) picks_.back().tiling.cluster = 2;
  }

  const Tiling& tiling() const { return picks_.front().tiling; }
  double rounds(int lost) const { return rounds_of(tiling(), lost); }

  /// The SMs that the likeliest kernel is expected to lose.
  double lost_sms(const BesideCalibration& calibration) const { return lost_by(tiling(), calibration); }

  /// The geometric mean over the kernels that the library may pick, and over where the other blocks land.
  double slowdown(const BesideCalibration& calibration, bool with_traffic = true) const {
    constexpr double kLeastBandwidthLeft = 0.25;
    const double taken = with_traffic ? held_ * calibration.holder_traffic / gpu_.memory_bandwidth : 0;
    const Time memory = alone_.memory / std::max(kLeastBandwidthLeft, 1 - taken);
    const auto time = [&](double more_rounds, Time traffic) {
      return calibration.fixed + overlapped(alone_.sm_work * (1 + calibration.extra_round * more_rounds),
                                            traffic, calibration.memory_overlap);
    };
    const Time undisturbed = time(0, alone_.memory);
    double log_sum = 0;
    double chances = 0;
    for (const KernelPick& pick : picks_) {
      const double usual = rounds_of(pick.tiling, 0);
      for (const auto& [lost, chance] : losses_of(pick.tiling, calibration)) {
        const Time slowed = time(rounds_of(pick.tiling, lost) / usual - 1, memory);
        log_sum += pick.chance * chance * std::log(slowed / undisturbed);
        chances += pick.chance * chance;
      }
    }
    return std::exp(log_sum / chances);
  }

 private:
  double rounds_of(const Tiling& tiling, int lost) const {
    return rounds_beside(dealing_, tiling.blocks, usable_sms(gpu_.sms, tiling.cluster), lost);
  }

  double lost_by(const Tiling& tiling, const BesideCalibration& calibration) const {
    if (tiling.cluster == 1) return held_;
    const double in_pairs = std::min(2.0 * held_, calibration.lost_base + calibration.lost_per_held * held_);
    if (tiling.cluster == 2) return in_pairs;
    // The first blocks land on the SMs that wide clusters cannot use.
    const int spare = gpu_.sms - usable_sms(gpu_.sms, tiling.cluster);
    constexpr double kNarrowest = 4;
    return calibration.wide_cluster_loss * in_pairs * std::clamp((in_pairs - spare) / kNarrowest, 0.0, 1.0);
  }

  /// Whole clusters, each with a weight that falls off from the expected loss.
  std::vector<std::pair<int, double>> losses_of(const Tiling& tiling,
                                                const BesideCalibration& calibration) const {
    const int step = tiling.cluster;
    const int most = std::max(0, usable_sms(gpu_.sms, step) - step);
    const double expected = std::min<double>(lost_by(tiling, calibration), most);
    const double reach = step + (step > 1 ? calibration.lost_doubt * expected : 0);
    std::vector<std::pair<int, double>> losses;
    double sum = 0;
    for (int lost = 0; lost <= most && lost < expected + reach; lost += step) {
      const double weight = 1 - std::abs(lost - expected) / reach;
      if (weight > 0) sum += losses.emplace_back(lost, weight).second;
    }
    for (auto& [lost, weight] : losses) weight /= sum;
    return losses;
  }

  const topology::Gpu& gpu_;
  int held_;
  Dealing dealing_;
  GemmCost alone_;
  std::vector<KernelPick> picks_;
};

Gemm with_all_sms(Gemm gemm) {
  gemm.busy_sms = 0;
  return gemm;
}

/// With few rounds, one more or less is a large error.
Case beside_case(const topology::Gpu& gpu, const Gemm& gemm, const CrowdedGemm& crowded) {
  // With less of the memory's bandwidth for each busy SM, the other work's pace decides: 40 SMs of an H200.
  constexpr Bandwidth kLeastForEach{119e9};
  constexpr int kMostMeasured = 64;
  const std::string type = gemm.dtype == DataType::Fp16 ? "bf16" : name_of(gemm.dtype);
  Case subject{"beside/" + type, "many_rounds", gemm.flops().value};
  if (crowded.rounds(0) <= 6) subject.regime = crowded.rounds(0) <= 2 ? "two_rounds" : "few_rounds";
  if (gemm.is_grouped()) subject = {subject.name + "/grouped", "grouped", subject.size};
  if (gemm.busy_sms * kLeastForEach > gpu.memory_bandwidth)
    subject = {subject.name + "/crowded", "crowded", subject.size};
  if (gemm.busy_sms > kMostMeasured) subject.regime = subject.name += fmt::format("/over_{}", kMostMeasured);
  return subject;
}

}  // namespace

double rounds_beside(Dealing dealing, double tiles, int sms, int lost) {
  const double free = std::max(1, sms - lost);
  const double in_turn = std::ceil(tiles / free);
  if (lost == 0 || tiles <= free || dealing == Dealing::BlockEach) return in_turn;
  if (dealing == Dealing::Fixed) {
    // The blocks start in sets, one as another ends. The first blocks own one tile more than the rest.
    const double sets = std::ceil(sms / free);
    const double longer = std::fmod(tiles, sms);
    const double hidden = sets * free - sms;
    const double more = longer > free ? std::ceil(longer / free) : static_cast<double>(longer > hidden);
    return tiles < sms ? in_turn : std::max(in_turn, sets * std::floor(tiles / sms) + more);
  }
  // No late block owns a second tile.
  if (tiles <= sms + free) return in_turn;
  // A late block starts when another finds the queue empty, and only then does its own two tiles.
  return std::max({in_turn, 4.0, std::ceil((tiles - lost) / free) + 1});
}

double gemm_slowdown(const Predictor& predictor, const Gemm& gemm) {
  if (gemm.busy_sms == 0) return 1;
  const Calibration& calibration = predictor.calibration();
  return CrowdedGemm(predictor.system().node.gpu, calibration, gemm).slowdown(*calibration.beside);
}

std::optional<double> stranded_share(const Predictor& predictor, const Gemm& gemm) {
  const topology::Gpu& gpu = predictor.system().node.gpu;
  if (predictor.calibration().beside->evidence.cases.empty() || gemm.busy_sms < 1 ||
      gemm.busy_sms >= gpu.sms || std::ranges::count(gemm_types(gpu), gemm.dtype) == 0)
    return std::nullopt;
  return 1 - static_cast<double>(gemm.busy_sms) / gpu.sms - 1 / gemm_slowdown(predictor, gemm);
}

Prediction predict_beside(Predictor& predictor, const Gemm& gemm) {
  const topology::Gpu& gpu = predictor.system().node.gpu;
  const BesideCalibration& calibration = *predictor.calibration().beside;
  const Prediction alone = predict_on(predictor, with_all_sms(gemm));
  const CrowdedGemm crowded(gpu, predictor.calibration(), gemm);
  const Time rounds = alone.time * (crowded.slowdown(calibration, false) - 1);

  Prediction prediction = alone;
  prediction.time *= crowded.slowdown(calibration);
  prediction.parts.push_back({"further rounds, for the SMs that are held", rounds});
  prediction.parts.push_back({"the other work's memory traffic", prediction.time - alone.time - rounds});
  if (rounds > 0.2 * prediction.time) prediction.limited_by = "the SMs that other work holds";
  const int cluster = crowded.tiling().cluster;
  const int lost = cluster * static_cast<int>(std::lround(crowded.lost_sms(calibration) / cluster));
  prediction.how += fmt::format("; about {:.0f} with {} held", crowded.rounds(lost), gemm.busy_sms);
  prediction.assumptions.emplace_back(
      "the other work holds its SMs from before the GEMM until after it, and the library is not told of it");

  // The errors of the time alone and of the slowdown are independent.
  calibration.evidence.qualify(prediction, beside_case(gpu, gemm, crowded), gpu.name, Time());
  const auto combined = [&](Time own, Time of_alone) {
    return std::exp(std::hypot(std::log(own / prediction.time), std::log(of_alone / alone.time)));
  };
  prediction.low = std::max(alone.low, prediction.time / combined(prediction.low, alone.low));
  prediction.high = prediction.time * combined(prediction.high, alone.high);
  prediction.floor = alone.floor;
  prediction.calibrated = prediction.calibrated && alone.calibrated;
  return prediction;
}

Trial beside_trial(Predictor& predictor, const Gemm& gemm, std::optional<Time> alone) {
  const CrowdedGemm crowded(predictor.system().node.gpu, predictor.calibration(), gemm);
  std::function<Time(const Calibration&)> time_alone = [alone](const Calibration& /*calibration*/) {
    return alone.value_or(Time());
  };
  if (!alone) time_alone = trial_on(predictor, with_all_sms(gemm), Time()).time;
  return {.part = "beside",
          .subject = beside_case(predictor.system().node.gpu, gemm, crowded),
          .time = [crowded, time_alone](const Calibration& calibration) {
            return time_alone(calibration) * crowded.slowdown(*calibration.beside);
          }};
}

}  // namespace gpucast::model
