#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/collective.hpp"

// Single lines of what NCCL logs under NCCL_DEBUG=INFO.
namespace gpucast::trace {

/// "host:pid:tid [device] NCCL INFO text".
struct NcclLine {
  std::string_view host;  ///< It may begin with the end of another program's unfinished line.
  std::string_view process;
  int device = 0;
  std::string_view text;

  /// The word after `key`. Empty if there is none.
  std::string_view word_after(std::string_view key) const;
  /// The same as a number from 0 to `most`.
  std::optional<std::int64_t> number_after(std::string_view key, std::int64_t most) const;
};

inline constexpr std::string_view kNcclInfo = " NCCL INFO ";

/// Whatever a launcher or logger put before it.
std::optional<NcclLine> parse_nccl_line(std::string_view line);

/// As an error passes up through NCCL, each function logs "FILE:LINE -> CODE". True for the code of a peer or
/// network that went away.
bool traces_remote_error(const NcclLine& line);

/// What the subsystem COLL prints on every rank, for every call.
struct CollLine {
  CollectiveKind kind = CollectiveKind::AllReduce;
  bool receives = false;
  Bytes counted;  ///< One rank's share, if the kind has_shares().
  DataType dtype = DataType::Fp32;
  Reduction reduction = Reduction::Sum;
  int root = 0;  ///< The peer of a send or receive.
  int ranks = 0;
  std::string_view communicator;
};

constexpr bool has_shares(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == AllGather || kind == ReduceScatter || kind == AllToAll || kind == Gather || kind == Scatter;
}

/// Unset if a field is missing or out of range, as where another line broke into it.
std::optional<CollLine> parse_coll_line(const NcclLine& line);

/// What the subsystem TUNING prints on a communicator's first rank, without naming the communicator.
struct TuningLine {
  std::optional<CollectiveKind> kind;  ///< From 2.23.
  Bytes size;
  bool is_share = false;  ///< From 2.24 the size is one rank's share, if the kind has_shares().
  std::optional<Method> method;
  CollectiveLibrary library = CollectiveLibrary::Nccl;
};

std::optional<TuningLine> parse_tuning_line(const NcclLine& line);

}  // namespace gpucast::trace
