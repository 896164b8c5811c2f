#include "ingest/text/recoder.hpp"

#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <iconv.h>
#include <cerrno>
#include <cstdint>

namespace sturdyboost {

Recoder::Recoder(const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(fmt::format("--encoding {} is not a known encoding", in_quotes(from)));
  }
  converter_.reset(converter, iconv_close);
}

bool Recoder::recode(std::string_view& text, std::string& into) {
  while (true) {
    std::size_t unread = text.size();
    std::size_t room = 2 * unread + 16;
    into.resize(into.size() + room);
    char* in = const_cast<char*>(text.data());
    char* out = into.data() + into.size() - room;
    const int fault = iconv(converter_.get(), &in, &unread, &out, &room) == SIZE_MAX ? errno : 0;
    into.resize(into.size() - room);
    text.remove_prefix(text.size() - unread);
    if (fault != E2BIG) return fault != EILSEQ;
  }
}

std::size_t valid_utf8_size(std::string_view text) {
  if (is_ascii(text)) return text.size();
  std::string_view rest = text;
  std::string unused;
  Recoder("UTF-8", "UTF-16LE").recode(rest, unused);
  return text.size() - rest.size();
}

}  // namespace sturdyboost
