#include "core/input_file.hpp"

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "core/byte_file.hpp"
#include "core/encoding.hpp"
#include "core/error.hpp"
#include "core/quantity_text.hpp"
#include "core/text.hpp"

namespace gpucast {
namespace {

/// Pieces grow, since most files are configs of a few lines and a piece's memory must be cleared.
constexpr unsigned kFirstPiece = 1U << 13;
constexpr unsigned kLargestPiece = 1U << 18;

/// Undoes what other systems and pasting add: CR line ends, no-break spaces and Markdown's code fences.
/// Every line keeps its number.
std::string as_typed(std::string whole) {
  if (!contains(whole, "\r") && !contains(whole, "\xC2\xA0") && !contains(whole, "```")) return whole;
  std::string_view text = whole;
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    if ((plain.empty() || plain.back() == '\n') && text.starts_with("```")) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else if (text.starts_with("\r\n") || text.starts_with("\xC2\xA0")) {
      plain += text[0] == '\r' ? '\n' : ' ';
      text.remove_prefix(2);
    } else {
      plain += text[0] == '\r' ? '\n' : text[0];
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

struct InputFile::State {
  explicit State(const std::filesystem::path& path) : where{path.string()}, file(path, kLargestPiece / 4) {}

  Location where;
  ByteFile file;
  std::optional<Decoder> decoder;
  unsigned piece = kFirstPiece;
};

InputFile::InputFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError({path.string()}, "this is a folder", "Name a file in it");
  }
  state_ = std::make_unique<State>(path);
  if (!state_->file.is_open()) {
    throw InputError(state_->where, "cannot be opened: " + std::generic_category().message(errno),
                     "Check the path");
  }
}

InputFile::~InputFile() = default;

bool InputFile::append_to(std::string& text) {
  const std::size_t start = text.size();
  const std::size_t count = state_->file.append_to(text, state_->piece);
  if (count == state_->piece) state_->piece = std::min(4 * state_->piece, kLargestPiece);
  if (state_->file.fault() == ByteFile::Fault::Unreadable)
    throw InputError(state_->where, "cannot be read", "Copy the file again");
  if (state_->file.fault() == ByteFile::Fault::Damaged)
    throw InputError(state_->where, "its gzip data is damaged", "Copy the file again");
  if (count == 0) return false;
  if (!state_->decoder) state_->decoder.emplace(std::string_view(text).substr(start));
  state_->decoder->convert(text, start);
  return true;
}

bool InputFile::cut_short() const { return state_->file.fault() == ByteFile::Fault::CutShort; }

std::string read_text_file(const std::filesystem::path& path, Bytes limit) {
  const Location where{path.string()};
  InputFile file(path);
  std::string text;
  while (file.append_to(text)) {
    if (static_cast<double>(text.size()) > limit.value) {
      throw InputError(where, "is larger than the limit of " + to_string(limit),
                       "Check that it is the right file");
    }
  }
  if (file.cut_short()) throw InputError(where, "its gzip data is cut short", "Copy the file again");
  if (text.starts_with("PK\x03\x04")) {
    throw InputError(where, "is a zip archive or a spreadsheet", "Unpack it, or save it as plain text");
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(where, "is not a text file", "Check that it is the right file");
  }
  // DOS tools end a file with Ctrl-Z.
  if (text.ends_with('\x1A')) text.pop_back();
  return as_typed(is_ascii(text) ? std::move(text) : as_valid_utf8(text));
}

}  // namespace gpucast
