#include "ingest/formats/text_source.hpp"

#include "ingest/text/recoder.hpp"
#include "ingest/text/spelling.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>

namespace sturdyboost {
namespace {

/// A name that fixes the order of the bytes, so that the mark for it is kept as a character.
std::string exact_encoding(const std::string& encoding, std::string_view bytes) {
  std::string name = folded(encoding);
  std::erase(name, '-');
  if (name != "utf16" && name != "utf32") return encoding;
  const bool is_big_endian = bytes.substr(0, 4).find("\xFE\xFF") != std::string_view::npos;
  return "UTF-" + name.substr(3) + (is_big_endian ? "BE" : "LE");
}

std::string recoded(std::string_view text, const std::string& from, const std::string& to) {
  std::string result;
  if (Recoder(from, to).recode(text, result)) return result;
  throw InputError("a corrected label cannot be written in the encoding " + to);
}

/// Text of the same length whose every line ends in '\n' alone: a space stands for CRLF's CR.
std::string with_plain_line_ends(std::string text) {
  for (std::size_t i = text.find('\r'); i != std::string::npos; i = text.find('\r', i)) {
    text[i] = text[i + 1] == '\n' ? ' ' : '\n';
  }
  return text += '\n';
}

}  // namespace

void TextSource::expect_rows() {
  const std::string_view sample = text_.peek(1);
  if (sample.empty()) return;
  const double row_bytes = std::max<double>(
      static_cast<double>(sample.size()) / count_lines(sample), header_.columns.size());
  header_.expected_rows = static_cast<std::size_t>(1.05 * text_.stream().plain_size() / row_bytes);
}

std::string TextSource::changed_copy(const CellChanges& changes, const Records& records,
                                     FileFormat /*format*/) {
  const std::string encoding = exact_encoding(text_.encoding(), text_.original());
  const bool is_recoded = encoding != "UTF-8";
  const std::string decoded = is_recoded ? recoded(text_.original(), encoding, "UTF-8") : "";
  const std::string& text = is_recoded ? decoded : text_.original();
  const std::string plain = with_plain_line_ends(text);

  std::string_view rest = plain;
  if (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
  std::string copy;
  copy.reserve(text.size());
  std::size_t copied = 0;
  std::size_t line = 1;
  for (std::size_t i = 0; i < changes.rows.size(); ++i) {
    for (; line < records.line(changes.rows[i]); ++line) take_line(rest);
    const auto [old_text, new_text] = replacement(rest, changes.column, changes.values[i]);
    const std::size_t start = old_text.data() - plain.data();
    copy.append(text, copied, start - copied).append(new_text);
    copied = start + old_text.size();
  }
  copy.append(text, copied);
  return is_recoded ? recoded(copy, "UTF-8", encoding) : copy;
}

}  // namespace sturdyboost
