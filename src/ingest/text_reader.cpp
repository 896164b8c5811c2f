#include "ingest/text_reader.hpp"

#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <utility>

namespace sturdyboost {
namespace {

/// Turns CRLF and CR into LF from `start` on. Unless the text is `complete`, a last CR is left.
void unify_line_ends(std::string& text, std::size_t start, bool complete) {
  const std::string_view from = text;
  std::size_t in = std::min(from.find('\r', start), from.size());
  auto out = text.begin() + in;
  while (in < from.size()) {
    if (++in == from.size()) {
      *out++ = complete ? '\n' : '\r';
    } else if (from[in] != '\n') {
      *out++ = '\n';
    }
    const std::size_t next = std::min(from.find('\r', in), from.size());
    out = std::shift_left(out, text.begin() + next, text.begin() + in - out);
    in = next;
  }
  text.erase(out, text.end());
}

}  // namespace

void refuse_line(std::size_t line, std::string_view problem) {
  throw InputError(fmt::format("line {} {}", line, problem));
}

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
    ++lines;
  }
  return lines;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

TextReader::TextReader(ByteStream bytes, const std::string& encoding, bool keeps_original)
    : bytes_(std::move(bytes)), encoding_(encoding.empty() ? "UTF-8" : encoding) {
  if (keeps_original) bytes_.keep_in(original_);
  if (!encoding.empty()) decoder_.emplace(encoding, "UTF-8");
  std::string_view start = peek(1);
  if (take_line(start).find('\0') != std::string_view::npos) refuse_encoding(0);
  if (text_.starts_with(kByteOrderMark)) take(kByteOrderMark.size());
}

std::string_view TextReader::peek(std::size_t bytes) {
  while (whole_ < bytes && !ended_) fill();
  return std::string_view(text_).substr(0, whole_);
}

TextBlock TextReader::take(std::size_t bytes) {
  std::string rest;
  rest.reserve(text_.size() - bytes + kBlockBytes);
  rest.append(text_, bytes);
  TextBlock block{std::exchange(text_, std::move(rest)), line_};
  block.text.resize(bytes);
  block.lines = count_lines(block.text);
  whole_ -= bytes;
  line_ += block.lines;
  return block;
}

TextBlock TextReader::take_lines(std::size_t lines) {
  std::string_view rest = peek(kBlockBytes / 2);
  for (; lines > 0 && !rest.empty(); --lines) take_line(rest);
  return take(whole_ - rest.size());
}

void TextReader::fill() {
  const std::size_t start = text_.size() - (text_.ends_with('\r') ? 1 : 0);
  ended_ = !bytes_.read(decoder_ ? undecoded_ : text_, kBlockBytes);
  if (decoder_) decode(*decoder_);
  unify_line_ends(text_, start, ended_);
  if (ended_ && !text_.empty() && text_.back() != '\n') text_ += '\n';

  const std::string_view text = text_;
  if (std::min(text.find('\n', start), text.size()) - whole_ > kLineBytes) {
    refuse_line(line_ + count_lines(text.substr(0, whole_)),
                fmt::format("is longer than the limit of {} MB", kLineBytes >> 20U));
  }
  const std::size_t last_end = text.substr(start).rfind('\n');
  if (last_end == std::string_view::npos) return;
  const std::string_view fresh = text.substr(whole_, start + last_end + 1 - whole_);
  whole_ += fresh.size();
  const std::size_t valid = valid_utf8_size(fresh);
  if (valid < fresh.size()) refuse_encoding(whole_ - fresh.size() + valid);
}

void TextReader::decode(Recoder& decoder) {
  std::string_view unread = undecoded_;
  if (!decoder.recode(unread, text_) || (ended_ && !unread.empty())) refuse_encoding(text_.size());
  undecoded_.erase(0, undecoded_.size() - unread.size());
}

void TextReader::refuse_encoding(std::size_t offset) const {
  refuse_line(
      line_ + count_lines(std::string_view(text_).substr(0, offset)),
      fmt::format(
          "is not {} text; name the file's encoding, as in --encoding cp1252 or --encoding utf-16",
          encoding_));
}

}  // namespace sturdyboost
