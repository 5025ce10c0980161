#pragma once

#include "core/settings/setting_parts.hpp"
#include "model/parameter.hpp"
#include "model/sharing/sms.hpp"

// What was measured or fitted about how programs use GPUs, whatever the hardware. The files in
// configs/calibration/ explain each figure.
namespace gpucast::model {

struct ProfilerCalibration {
  Time reference_launch;
  Time api_call;
  Time launch;
  Time usual_gap;
  double operator_gaps = 0;
  Time reach;
  double share = 0;
  Time python_call;
  Time graph_node;
  Time graph_launch;
  Time graph_kernel;
  Time stream_kernel;
  Time tracer_kernel;
  Time range;
  double tracer_share = 0;
  double xla_share = 0;
  Time xla_reach;
  double first_tracer = 1;
  double host_between_runs = 0;
  Time longest_step_change;
  double largest_share = 0;
  double doubt = 0;
  double between_runs = 0;

  Parameters parameters() {
    return {{"reference_launch", reference_launch},
            {"api_call", api_call},
            {"launch", launch},
            {"usual_gap", usual_gap},
            {"operator_gaps", operator_gaps, 0, 100},
            {"reach", reach},
            {"share", share, 0, 1},
            {"python_call", python_call},
            {"graph_node", graph_node},
            {"graph_launch", graph_launch},
            {"graph_kernel", graph_kernel},
            {"stream_kernel", stream_kernel},
            {"tracer_kernel", tracer_kernel},
            {"range", range},
            {"tracer_share", tracer_share, 0, 1},
            {"xla_share", xla_share, 0, 1},
            {"xla_reach", xla_reach},
            {"first_tracer", first_tracer, 0, 10},
            {"host_between_runs", host_between_runs, 0, 0.9},
            {"longest_step_change", longest_step_change},
            {"largest_share", largest_share, 0, 1},
            {"doubt", doubt, 0, 1},
            {"between_runs", between_runs, 0, 0.9}};
  }
};

struct HostCalibration {
  Time call;
  Time kernel_gap;
  Time graph_gap;
  Time graph_gap_doubt;
  Time waking;
  Time longest_dispatch;

  Parameters parameters() {
    return {{"call", call},           {"kernel_gap", kernel_gap},
            {"graph_gap", graph_gap}, {"graph_gap_doubt", graph_gap_doubt},
            {"waking", waking},       {"longest_dispatch", longest_dispatch}};
  }
};

struct ReplayCalibration {
  double doubt_of_change = 0;
  Time transfer_latency;
  double communication_sms = 0;

  Parameters parameters() {
    return {{"doubt_of_change", doubt_of_change, 0, 4},
            {"transfer_latency", transfer_latency},
            {"communication_sms", communication_sms, 0, 1}};
  }
};

/// How a kernel's time follows what it consumes, and how that is guessed.
struct UsageCalibration {
  double overlap = 1;
  double memory_ceiling = 1;
  double tensor_ceiling = 1;
  double issue_ceiling = 1;
  double longest_memory_side = 0.99;
  double cached_size = 0;
  double least_uncached = 1;
  double further_passes = 0;
  double by_name = 0;
  double by_class = 0;
  double by_tile = 0;
  double by_time = 0;
  double by_short_time = 0;
  double by_thread_time = 0;
  double by_blocks = 0;
  double by_shared_memory = 0;
  double doubt_of_shapes = 0;
  double doubt_of_counters = 0;
  double doubt_of_launch = 0;
  double doubt_of_name = 0;

  Parameters parameters() {
    return {{"overlap", overlap, 1, 16},
            Parameter::share("memory_ceiling", memory_ceiling),
            Parameter::share("tensor_ceiling", tensor_ceiling),
            Parameter::share("issue_ceiling", issue_ceiling),
            {"longest_memory_side", longest_memory_side, 0.5, 0.99},
            {"cached_size", cached_size, 0.001, 100},
            {"least_uncached", least_uncached, 0, 1},
            {"further_passes", further_passes, 0, 1},
            {"by_name", by_name, 0, 100},
            {"by_class", by_class, 0, 100},
            {"by_tile", by_tile, 0, 100},
            {"by_time", by_time, 0, 100},
            {"by_short_time", by_short_time, 0, 100},
            {"by_thread_time", by_thread_time, 0, 100},
            {"by_blocks", by_blocks, 0, 100},
            {"by_shared_memory", by_shared_memory, 0, 100},
            {"doubt_of_shapes", doubt_of_shapes, 0, 1},
            {"doubt_of_counters", doubt_of_counters, 0, 1},
            {"doubt_of_launch", doubt_of_launch, 0, 1},
            {"doubt_of_name", doubt_of_name, 0, 1}};
  }
};

/// What a whole step draws, and what the power limit then does to it.
struct PowerCalibration {
  double idle = 0;
  double tensor = 0;
  double issue = 0;
  double picojoules_per_byte = 0;
  double exponent = 0;
  double sm_exponent = 1;
  double reached = 1;
  double reached_spread = 0;
  double gemm_spread = 1;
  double doubt = 0;

  Parameters parameters() {
    return {{"idle", idle, 0, 1},
            {"tensor", tensor, 0, 10},
            {"issue", issue, 0, 10},
            {"picojoules_per_byte", picojoules_per_byte, 0, 1000},
            {"exponent", exponent, 0, 1},
            {"sm_exponent", sm_exponent, 1, 8},
            {"reached", reached, 0, 1},
            {"reached_spread", reached_spread, 0, 10},
            Parameter::share("gemm_spread", gemm_spread),
            {"doubt", doubt, 0, 4}};
  }
};

struct TrainingCalibration {
  double step_low = 1;
  double step_high = 1;
  double layer_tie = 0;
  double layout_tie = 0;

  Parameters parameters() {
    return {Parameter::share("step_low", step_low),
            {"step_high", step_high, 1, 100},
            {"layer_tie", layer_tie, 0, 1},
            {"layout_tie", layout_tie, 0, 1}};
  }
};

struct SoftwareCalibration {
  SmSharing sms;
  ProfilerCalibration profiler;
  HostCalibration host;
  ReplayCalibration replay;
  UsageCalibration usage;
  PowerCalibration power;
  Deferred<TrainingCalibration> training;
};

/// Checks and reads those parts of a system's `calibration`.
SoftwareCalibration read_software_calibration(const SettingParts& calibration);

}  // namespace gpucast::model
