#pragma once

// The format of `gpucast trace`, as docs/tracing.md describes it. The tracer includes this header alone and
// links nothing of gpucast's.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gpucast::trace::native {

inline constexpr std::string_view kMagic{"\x89GPUCAST"};
inline constexpr std::string_view kExtension = ".gpucast";
/// New records, and new fields at the end of a record, keep the version: readers pass over them.
inline constexpr std::uint32_t kVersion = 1;
inline constexpr std::size_t kLargestChunk = 64U << 20;

/// FNV-1a.
constexpr std::uint32_t checksum(std::string_view bytes) {
  std::uint32_t hash = 2166136261U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return hash;
}

/// Every field is one of these. The first of each record is a time in nanoseconds since 1970.
using Field = std::uint64_t;
/// Names a Text record that came before. 0 is the empty text.
enum class TextId : Field {};

enum class RecordType : std::uint8_t {
  Text = 1,
  Process,
  Device,
  Window,
  Loss,
  End,
  Work,
  Call,
  Range,
  Gemm,
  GemmEnd,
  Node,
  Edge,
  Communicator,
  NcclCall,
  NcclMethod,
  Sample
};

struct Process {
  static constexpr RecordType kType = RecordType::Process;
  Field time = 0;
  Field pid = 0;
  TextId host{};
  Field rank = 0;
  Field world_size = 0;  ///< 0 if no launcher gave a rank.
  Field cupti_version = 0;
  TextId step_range{};
};

struct Device {
  static constexpr RecordType kType = RecordType::Device;
  Field time = 0;
  Field device = 0;
  TextId name{};
  Field sms = 0;
  Field memory = 0;
};

struct Window {
  static constexpr RecordType kType = RecordType::Window;
  Field time = 0;
  Field open = 0;
};

struct Loss {
  static constexpr RecordType kType = RecordType::Loss;
  Field time = 0;
  Field records = 0;
};

/// The process exited normally, and the file is whole.
struct End {
  static constexpr RecordType kType = RecordType::End;
  Field time = 0;
};

enum class WorkKind : Field { Kernel, Memset, Copy, CopyToPageable };

/// Something that the GPU did. Its time is 0 if it had not finished.
struct Work {
  static constexpr RecordType kType = RecordType::Work;
  Field time = 0;
  Field duration = 0;
  WorkKind kind{};
  TextId name{};  ///< A kernel's is mangled.
  Field device = 0;
  Field stream = 0;
  Field correlation = 0;
  Field node = 0;
  Field bytes = 0;
  Field blocks = 0;
  /// Read early, in case the process dies. A later record of the same work replaces it.
  Field provisional = 0;
  Field threads = 0;  ///< Of one block, as is its shared memory.
  Field shared_bytes = 0;
};

enum class CallType : Field {
  Launch,
  GraphLaunch,
  BlockingCopy,
  EventRecord,
  StreamWait,
  EventSync,
  StreamSync,
  DeviceSync,
  ContextRecord,
  ContextWait,
  ValueWrite,
  ValueWait
};

/// In the order of CUDA's flags.
enum class ValueCondition : Field { AtLeast, Equal, AnyBit, NeitherBit };

/// A call into the CUDA driver.
struct Call {
  static constexpr RecordType kType = RecordType::Call;
  Field time = 0;
  Field duration = 0;
  CallType type{};
  TextId name{};
  Field thread = 0;
  Field correlation = 0;
  Field device = 0;
  Field stream = 0;  ///< 0 if the call names none, or its Work does.
  Field object =
      0;  ///< The event's handle, the value's address, or how often the graph has now been launched.
  Field value = 0;
  ValueCondition condition{};
};

/// One end of an NVTX range. Both have the same key and, unless the key is odd, the same thread.
struct Range {
  static constexpr RecordType kType = RecordType::Range;
  Field time = 0;
  Field thread = 0;
  Field key = 0;
  Field begins = 0;
  TextId name{};
};

/// "step" names the ranges "step", "step 12" and "step#12", but not "steps" or "step_optimizer".
constexpr bool is_range_named(std::string_view range, std::string_view name) {
  return !name.empty() && range.starts_with(name) &&
         range.find_first_not_of("0123456789 #:_-=()[]/", name.size()) == std::string_view::npos;
}

/// A cuBLAS call, as row-major C[m,n] = A[m,k] B[k,n]. What its thread launches until GemmEnd belongs to it.
struct Gemm {
  static constexpr RecordType kType = RecordType::Gemm;
  Field time = 0;
  Field thread = 0;
  Field m = 0;
  Field n = 0;
  Field k = 0;
  Field batch = 0;
  Field a_along_k = 0;
  Field b_along_k = 0;
  TextId input_type{};  ///< These four are in cuBLASLt's words.
  TextId output_type{};
  TextId compute_type{};
  TextId scale_mode{};
};

struct GemmEnd {
  static constexpr RecordType kType = RecordType::GemmEnd;
  Field time = 0;
  Field thread = 0;
};

/// A node of a CUDA graph was made, or took on the parameters of `original`.
struct Node {
  static constexpr RecordType kType = RecordType::Node;
  Field time = 0;
  Field thread = 0;
  Field node = 0;
  Field original = 0;
};

struct Edge {
  static constexpr RecordType kType = RecordType::Edge;
  Field time = 0;
  Field before = 0;
  Field after = 0;
};

/// This process is one of the members of an NCCL communicator.
struct Communicator {
  static constexpr RecordType kType = RecordType::Communicator;
  Field time = 0;
  Field hash = 0;  ///< The same on every member.
  Field rank = 0;
  Field size = 0;
};

enum class NcclFunction : Field {
  AllReduce,
  AllGather,
  ReduceScatter,
  AllToAll,
  Broadcast,
  Reduce,
  Gather,
  Scatter,
  Send,
  Recv
};

struct NcclCall {
  static constexpr RecordType kType = RecordType::NcclCall;
  Field time = 0;
  Field thread = 0;
  Field communicator = 0;  ///< 0 before NCCL 2.25.
  NcclFunction function{};
  Field bytes = 0;   ///< One rank's piece, where the buffer is cut into pieces.
  Field number = 0;  ///< Among the communicator's collectives, or its sends to or receives from the peer.
  Field batch = 0;   ///< Equal for the calls of one ncclGroupStart.
  Field peer = 0;
};

/// How NCCL ran a call.
struct NcclMethod {
  static constexpr RecordType kType = RecordType::NcclMethod;
  Field time = 0;
  Field communicator = 0;
  NcclFunction function{};
  Field bytes = 0;
  TextId type{};  ///< These three are in NCCL's words.
  TextId algorithm{};
  TextId protocol{};
  Field channels = 0;
};

/// What a whole GPU counted over a short time.
struct Sample {
  static constexpr RecordType kType = RecordType::Sample;
  static constexpr double kSectorBytes = 32;
  static constexpr double kWholeShare = 10'000;
  Field time = 0;
  Field duration = 0;
  Field device = 0;
  Field read = 0;  ///< These two are sectors of GPU memory.
  Field written = 0;
  Field tensor_active = 0;  ///< These two are parts of kWholeShare.
  Field issue_active = 0;
};

template <class Record>
using FieldsOf = std::array<Field, sizeof(Record) / sizeof(Field)>;

/// A time is stored as its distance from the one before, with the sign in the lowest bit.
constexpr Field fold_sign(Field difference) { return (difference << 1) ^ (0 - (difference >> 63)); }
constexpr Field unfold_sign(Field folded) { return (folded >> 1) ^ (0 - (folded & 1)); }

}  // namespace gpucast::trace::native
