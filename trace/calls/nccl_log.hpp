#pragma once

#include <deque>
#include <set>

#include "trace/calls/call_log.hpp"
#include "trace/calls/history.hpp"
#include "trace/calls/nccl_lines.hpp"

namespace gpucast::trace {

/// Counts the calls in NCCL's logs, and keeps each communicator's last. A file may hold one process or many,
/// and memory does not grow with its length.
class NcclLogReader {
 public:
  /// Throws NotATrace if NCCL wrote no line of it.
  void read(const std::filesystem::path& path, const Warn& warn);

  /// It has no ranks if no call was logged.
  CallLog finish() &&;
  /// The same holds.
  CallHistory history() &&;

 private:
  /// Sends and receives in a row, each with another peer: one group call, as far as the log shows.
  struct Exchange {
    std::map<int, LoggedCall> sends;
    std::set<int> receives;
  };

  struct LatestCall {
    std::size_t line = 0;  ///< Counted through all files.
    std::int64_t sequence = 0;
    Bytes size;
    CollectiveKind kind{};
    DataType dtype{};
    int root = 0;  ///< Or the peer, as a place in the communicator.
    Direction direction{};
  };

  /// One rank's end of a communicator.
  struct Member {
    std::string host;
    std::string process;
    int device = 0;
    std::optional<int> rank;
    CallGroup group;
    std::map<LoggedCall, std::size_t> counts;
    Exchange exchange;
    std::string identity;  ///< The same for all members of a communicator. Empty if the log does not say.
    bool is_being_made = false;
    bool lost_a_peer = false;  ///< Of its whole process: the line names no communicator.
    std::deque<LatestCall> latest;
    std::map<std::pair<Direction, int>, std::int64_t> made;  ///< Collectives, and messages by peer.

    void end_exchange();
    void keep(const CollLine& logged, std::size_t line);
  };

  struct Process {
    std::multimap<std::string, Member*, std::less<>> members;       ///< By the communicator's address.
    std::map<std::pair<CollectiveKind, Bytes>, LoggedCall> recent;  ///< By kind and the size that was logged.
    std::optional<LoggedCall> last;
  };

  class HistoryWriter;

  /// False for a damaged line.
  bool read_line(const NcclLine& line);
  Member& member_of(const NcclLine& line, std::string_view address, bool starts_anew);
  void mark_lost_peer(const NcclLine& line, bool lost);
  void describe_member(const NcclLine& line);
  void add_call(const NcclLine& line, const CollLine& logged);
  void add_pick(const NcclLine& line, const TuningLine& tuning);
  void count_picks_as_calls();
  std::vector<RankCalls> calls_by_rank();

  CallLog log_;
  std::size_t lines_ = 0;
  std::deque<Member> members_;
  std::map<std::string, Process, std::less<>> processes_;  ///< By their number, which hosts may share.
  std::map<LoggedCall, TuningLine> picks_;
  /// Picks that follow no call, by process.
  std::map<std::tuple<std::string, CollectiveKind, Bytes, bool>, std::pair<TuningLine, std::size_t>>
      lone_picks_;
};

}  // namespace gpucast::trace
