#pragma once

#include "ingest/byte_stream.hpp"
#include "ingest/text/recoder.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace sturdyboost {

/// The longest line of a text file, and the longest row of a CSV file.
inline constexpr std::size_t kLineBytes = std::size_t{64} << 20;
/// Text is parsed in blocks that fit a core's cache.
inline constexpr std::size_t kBlockBytes = std::size_t{256} << 10;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Throws an `InputError` that begins "line N".
[[noreturn]] void refuse_line(std::size_t line, std::string_view problem);

std::size_t count_lines(std::string_view text);
/// Takes the first line off `text`, and returns it without its end.
std::string_view take_line(std::string_view& text);

/// Whole lines, each ending in '\n'.
struct TextBlock {
  std::string text;
  std::size_t first_line = 1;
  std::size_t lines = 0;
};

/// A stream as lines of valid UTF-8, with no byte-order mark and one kind of line end.
class TextReader {
 public:
  /// An empty `encoding` is UTF-8.
  TextReader(ByteStream bytes, const std::string& encoding, bool keeps_original);

  /// The lines ahead: at least `bytes` of them, or all that are left.
  std::string_view peek(std::size_t bytes);
  /// Takes the first `bytes` of what `peek` gave, which must end with a line.
  TextBlock take(std::size_t bytes);
  /// Takes lines off the front: at most `lines`, and about `kBlockBytes` of them.
  TextBlock take_lines(std::size_t lines);

  /// The number of the next line, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Whether nothing follows the first `bytes` of what `peek` gave.
  [[nodiscard]] bool ends_after(std::size_t bytes) const { return ended_ && bytes == whole_; }
  [[nodiscard]] const ByteStream& stream() const { return bytes_; }
  [[nodiscard]] const std::string& encoding() const { return encoding_; }
  /// The bytes so far, if they are kept.
  [[nodiscard]] const std::string& original() const { return *original_; }

 private:
  void fill();
  void decode(Recoder& decoder);
  [[noreturn]] void refuse_encoding(std::size_t offset) const;

  ByteStream bytes_;
  std::string encoding_;
  std::shared_ptr<std::string> original_ = std::make_shared<std::string>();
  std::optional<Recoder> decoder_;
  std::string undecoded_;
  /// Its first `whole_` bytes are checked lines, and the rest is the start of a line.
  std::string text_;
  std::size_t whole_ = 0;
  std::size_t line_ = 1;
  bool ended_ = false;
};

}  // namespace sturdyboost
