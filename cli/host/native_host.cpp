#include "host/native_host.hpp"

#include <utf8proc.h>
#include <cstdlib>

namespace sturdyboost {
namespace {

std::string normalise_with_utf8proc(std::string_view text, UnicodeForm form) {
  int options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
  if (form == UnicodeForm::kCompatible) options |= UTF8PROC_COMPAT;
  if (form == UnicodeForm::kCaseFolded) options |= UTF8PROC_CASEFOLD;
  utf8proc_uint8_t* result = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.begin()), std::ssize(text),
                   &result, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(size)};
}

}  // namespace

Host native_host() { return {native_archiver(), open_with_arrow, normalise_with_utf8proc}; }

}  // namespace sturdyboost
