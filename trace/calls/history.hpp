#pragma once

#include <filesystem>
#include <map>

#include "trace/job.hpp"

// Which calls each rank of a job made, in what order, and how far they got: what a hang is worked out from.
namespace gpucast::trace {

/// What every member of a group must agree on.
struct CallShape {
  CollectiveKind kind = CollectiveKind::AllReduce;
  std::optional<Bytes> size;  ///< Unset if it is not known, or may differ between members.
  DataType dtype = DataType::Fp32;
  int root = 0;  ///< As a place in the group. Zero if it is not known.

  bool agrees_with(const CallShape& other) const {
    return kind == other.kind && root == other.root &&
           (!size || !other.size || (size == other.size && dtype == other.dtype));
  }
};

enum class Progress : std::uint8_t {
  Unknown,     ///< Only its launch is recorded.
  Unfinished,  ///< It may or may not have begun.
  Running,
  Finished
};

enum class Direction : std::uint8_t { None, Send, Receive };

/// The calls that are counted together: a group's collectives, or its messages to or from one peer.
struct Lane {
  std::uint32_t group = 0;  ///< The index in the history.
  Direction direction = Direction::None;
  int peer = 0;  ///< Of a message, as a rank of the job.

  auto operator<=>(const Lane&) const = default;
};

struct RecordedCall {
  CallShape shape;
  std::optional<std::int64_t> sequence;  ///< In its lane. The same on every rank that takes part.
  std::optional<Span> span;              ///< On its rank's clock, if it finished and the record has times.
  Lane lane;
  std::uint32_t entry = 0;  ///< Its place in a dump.
  Progress progress = Progress::Unknown;
  bool joins_previous = false;  ///< It need not wait for the call before it, as in a batch of messages.
};

struct RankHistory {
  int rank = 0;                          ///< From the world's size up if the record does not give it.
  std::string source;                    ///< Its file, or its process.
  std::vector<RecordedCall> calls;       ///< The oldest first. Early or finished ones may be left out.
  std::map<Lane, std::int64_t> reached;  ///< The last sequence number, though that call be left out.
  std::string unfollowed;                ///< What it is in, if that is nothing whose peers are known.
  std::string failure;                   ///< What NCCL says is wrong with it.
  bool lost_a_peer =
      false;       ///< NCCL gave it an error for that, so its host may have stopped through no fault.
  Span recording;  ///< Of a trace: from when all that it ran has its launch in it.
};

struct HistoryGroup {
  ProcessGroup group;
  std::string description;
  bool assumed = false;  ///< The traces name no group: these are all ranks' calls of one kind.
};

enum class HistorySource { Traces, FlightRecorder, NcclLog, RasReport };

constexpr std::string_view noun(HistorySource /*tag*/) { return "kind of record"; }
constexpr auto spellings(HistorySource /*tag*/) {
  using enum HistorySource;
  return std::to_array<Spelling<HistorySource>>({{Traces, "traces"},
                                                 {FlightRecorder, "flight_recorder"},
                                                 {NcclLog, "nccl_log"},
                                                 {RasReport, "ras_report"}});
}

struct CallHistory {
  HistorySource source = HistorySource::Traces;
  int world_size = 0;
  std::vector<HistoryGroup> groups;
  std::vector<RankHistory> ranks;  ///< In order of rank.
  std::vector<std::string> assumptions;

  /// The index of a rank, unless it has no record.
  std::optional<std::size_t> find(int rank) const;
};

struct StackFrame {
  std::string function;
  std::string file;
  std::int64_t line = 0;
};

CallHistory history_of(const Job& job);

/// Reads flight-recorder dumps, NCCL's logs or its RAS report: of several kinds, the first of these. In a
/// folder, a file of another kind and a damaged dump are passed over with a warning.
CallHistory read_call_history(const std::vector<std::filesystem::path>& paths, const Warn& warn);

/// The innermost frame first; empty if the record has none. It reads the dump again, since the stacks of a
/// whole job would not fit in memory.
std::vector<StackFrame> stack_of(const CallHistory& history, const RankHistory& rank,
                                 const RecordedCall& call);

}  // namespace gpucast::trace
