#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/error.hpp"
#include "core/units.hpp"

namespace gpucast {

/// The bytes of a file or pipe, unpacked if it is gzipped. What a fault means is left to the reader.
class ByteFile {
 public:
  enum class Fault : std::uint8_t { None, CutShort, Damaged, Unreadable };

  /// A file that cannot be opened reads as empty, and `errno` says why. The buffer's default is zlib's.
  explicit ByteFile(const std::filesystem::path& path, unsigned buffer_bytes = 1U << 13);

  bool is_open() const { return file_ != nullptr; }
  bool is_gzipped() const;
  /// The last that reading has met.
  Fault fault() const { return fault_; }

  /// Appends up to `most` bytes, and says how many. Refuses gzip data that inflates beyond what real files
  /// do, before it fills memory or a disk.
  std::size_t append_to(std::string& bytes, std::size_t most);
  std::string read(std::size_t most);

 private:
  void check_inflation() const;

  Location where_;
  std::shared_ptr<void> file_;  ///< zlib's, whose header stays out of this one.
  Fault fault_ = Fault::None;
  Bytes delivered_;
};

}  // namespace gpucast
