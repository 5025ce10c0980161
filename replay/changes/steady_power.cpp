// A GPU's power follows what its kernels use. Where the mean over a step is above the limit, the clock falls
// within about half a second. A short trace may have caught any part of that fall.

#include <cmath>
#include <map>

#include "replay/changes/changes.hpp"

namespace gpucast::replay {
namespace {

/// Shorter GEMMs, and those that wait for memory, say little of the clock.
constexpr Time kTellingGemm = microseconds(30);
constexpr double kTellingTensorShare = 0.5;

/// The fall takes up little of a trace that is this long.
constexpr Time kSettledTrace{2};

/// One GPU's work, as recorded or as changed.
struct Load {
  struct Kernel {
    Time duration;
    Balance balance;
    bool is_gemm = false;
  };
  std::vector<Kernel> kernels;
  Time first = Time(HUGE_VAL);
  Time last;
};

class SteadyPower {
 public:
  explicit SteadyPower(Changes& changes)
      : changes_(changes), law_(changes.calibration.usage), power_(changes.calibration.power) {}

  /// `as_steady` takes the recording for the steady state of its own system.
  void apply(bool as_steady) {
    const Timeline recorded = sim::simulate(changes_.built.graph);
    const Timeline changed = simulate_changed();
    for (std::size_t rank = 0; rank < changes_.job.ranks.size(); ++rank) {
      std::map<int, std::vector<ActivityId>> on_gpus;
      const trace::Trace& trace = changes_.job.ranks[rank];
      for (const ActivityId id : trace.activities.ids())
        on_gpus[trace.streams[trace.activities[id].stream].device].push_back(id);
      for (const auto& [device, activities] : on_gpus) {
        const Load before = load_of(rank, activities, recorded, false);
        const double steady = steady_throttle(before, changes_.recorded, std::nullopt);
        const double had = as_steady ? steady
                                     : throttle_reached(steady, usual_progress(trace, before),
                                                        gemm_slowdown(rank, activities));
        const Load after = load_of(rank, activities, changed, true);
        // The model's own times are those of a rested GPU.
        const double held = changes_.what_if.predict ? 1 : had;
        const double wanted = steady_throttle(after, changes_.target, held);
        rescale(rank, activities, after, wanted / held, as_steady ? wanted / held : std::max(wanted, steady));
      }
    }
  }

 private:
  Timeline simulate_changed() const {
    TaskGraph& graph = changes_.built.graph;
    IdTable<TaskId, sim::Task> tasks = graph.tasks;
    for (const TaskId task : tasks.ids()) graph.tasks[task].duration *= changes_.effect.factors[task].value;
    Timeline timeline = sim::simulate(graph);
    graph.tasks = std::move(tasks);
    return timeline;
  }

  Load load_of(std::size_t rank, std::span<const ActivityId> activities, const Timeline& timeline,
               bool changed) const {
    Load load;
    for (const ActivityId id : activities) {
      const TaskId task = changes_.built.ranks[rank].activities[id].work;
      const KernelWork& work = changes_.work[rank][id];
      const double factor = changed ? changes_.effect.factors[task].value : 1;
      const Balance recorded(work.recorded.usage, law_);
      load.kernels.push_back(
          {changes_.built.graph.tasks[task].duration * factor,
           changed ? Balance(recorded.usage_after(work.slowdowns), law_) : recorded,
           changes_.job.ranks[rank].activities[id].kernel_class == trace::KernelClass::Gemm});
      load.first = std::min(load.first, timeline[task].start);
      load.last = std::max(load.last, timeline[task].finish);
    }
    return load;
  }

  /// A throttle is the slowdown of tensor work. Other work loses more: it runs at the full clock in a burst,
  /// which tensor cores do not.
  double slowdown_by(double throttle, const Load::Kernel& kernel) const {
    const double sms = kernel.is_gemm ? throttle : std::pow(throttle, power_.sm_exponent);
    return kernel.balance.slowdown({1, throttle, sms});
  }

  /// The throttle at which the load would settle. `held` is the one that its times include; unset, the
  /// result.
  double steady_throttle(const Load& load, const ActivityModel* model, std::optional<double> held) const {
    const topology::Gpu& gpu = model->predictor().system().node.gpu;
    const Power sms = gpu.datasheet.power * gpu.clock_ratio() * gpu.sms / gpu.datasheet.sms;
    const Power memory(power_.picojoules_per_byte * 1e-12 * gpu.memory_bandwidth.value);
    decltype(Power() * Time()) energy;
    for (const Load::Kernel& kernel : load.kernels) {
      const Usage& usage = kernel.balance.usage();
      energy += (sms * (power_.tensor * usage.tensor + power_.issue * usage.issue) + memory * usage.memory) *
                kernel.duration;
    }
    double throttle = held.value_or(1);
    for (int round = 0; round < (held ? 1 : 4); ++round) {
      Time span = load.last - load.first;
      Time busy;
      Time saved;
      for (const Load::Kernel& kernel : load.kernels) {
        busy += kernel.duration;
        if (throttle != 1) saved += kernel.duration * (1 - slowdown_by(1 / throttle, kernel));
      }
      if (span <= Time()) return 1;
      // Kernels on several streams may overlap.
      span -= saved * (span / std::max(span, busy));
      const Power wanted = gpu.datasheet.power * power_.idle + energy / span;
      throttle = std::pow(std::max(1.0, wanted / gpu.power_limit), power_.exponent);
    }
    return throttle;
  }

  /// The median, by time, of the GEMMs' times over those of a rested GPU.
  std::optional<double> gemm_slowdown(std::size_t rank, std::span<const ActivityId> activities) const {
    const trace::Trace& trace = changes_.job.ranks[rank];
    std::vector<std::pair<double, Time>> ratios;
    Time total;
    for (const ActivityId id : activities) {
      const auto operation = trace.activities[id].operation;
      const Gemm* const gemm = operation ? std::get_if<Gemm>(&trace.operations[*operation]) : nullptr;
      const Time time = changes_.built.graph.tasks[changes_.built.ranks[rank].activities[id].work].duration;
      if (gemm == nullptr || gemm->is_grouped() || time < kTellingGemm ||
          changes_.work[rank][id].recorded.usage.tensor < kTellingTensorShare)
        continue;
      if (const model::Prediction* rested = changes_.recorded->predict(*gemm)) {
        ratios.emplace_back(time / rested->time, time);
        total += time;
      }
    }
    std::ranges::sort(ratios);
    Time below;
    for (const auto& [ratio, time] : ratios) {
      below += time;
      if (2 * below >= total) return ratio;
    }
    return std::nullopt;
  }

  /// How far such traces have got towards the steady state. The GPU rests while a profiler or the counters
  /// start, but not when the tracer's window opens.
  double usual_progress(const trace::Trace& trace, const Load& load) const {
    if (trace.recorder == trace::Recorder::Tracer && trace.counters.empty()) return 1;
    // PyTorch's profiler starts during its steps of warm-up. The others have none.
    const bool rested = !trace.counters.empty() || trace.recorder == trace::Recorder::XlaProfiler;
    return std::lerp(rested ? 0 : power_.reached, 1.0,
                     std::min(1.0, (load.last - load.first) / kSettledTrace));
  }

  /// Weighs that progress against what this trace's GEMMs show.
  double throttle_reached(double steady, double progress, std::optional<double> seen) const {
    const double usual = 1 + (steady - 1) * progress;
    if (!seen) return usual;
    const double spread = (steady - 1) * power_.reached_spread;
    const double trust = spread * spread / (spread * spread + power_.gemm_spread * power_.gemm_spread);
    return std::clamp(std::lerp(usual, *seen, trust), 1.0, steady * steady);
  }

  void rescale(std::size_t rank, std::span<const ActivityId> activities, const Load& load, double throttle,
               double at_stake) {
    if (throttle == 1 && at_stake == 1) return;
    const double doubt = std::exp(std::abs(std::log(at_stake)) * power_.doubt);
    for (std::size_t index = 0; index < activities.size(); ++index) {
      if (changes_.work[rank][activities[index]].recorded.clue == Clue::None) continue;
      const Load::Kernel& kernel = load.kernels[index];
      changes_.effect.factors[changes_.built.ranks[rank].activities[activities[index]].work] *=
          {slowdown_by(throttle / doubt, kernel), slowdown_by(throttle, kernel),
           slowdown_by(throttle * doubt, kernel)};
    }
    changes_.assume("steps run back to back for seconds, at the clock that the GPU's power limit allows");
  }

  Changes& changes_;
  const model::UsageCalibration& law_;
  const model::PowerCalibration& power_;
};

}  // namespace

void hold_to_power_limit(Changes& changes) {
  if (changes.work.empty()) return;
  const topology::Gpu& before = changes.recorded->predictor().system().node.gpu;
  const topology::Gpu& after = changes.target->predictor().system().node.gpu;
  const bool other_limit =
      before.power_limit / before.datasheet.power != after.power_limit / after.datasheet.power;
  const bool measured = before.architecture == topology::Architecture::Hopper &&
                        after.architecture == topology::Architecture::Hopper;
  if (other_limit) changes.assume("no measurement at another power limit backs its effect");
  if (changes.what_if.unprofiled && !measured)
    changes.assume(
        "the GPU's clock stays as recorded: its fall at the power limit is measured only on Hopper");
  const bool settles = changes.what_if.unprofiled && measured;
  if (settles || other_limit) SteadyPower(changes).apply(!settles);
}

}  // namespace gpucast::replay
