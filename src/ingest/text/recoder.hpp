#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace sturdyboost {

/// Turns text of one encoding into another.
class Recoder {
 public:
  /// Takes iconv's names, and refuses others.
  Recoder(const std::string& from, const std::string& to);

  /// Moves characters from the start of `text` to the end of `into`. False if it met bytes that are
  /// no character. One that is merely cut short is left in `text`.
  bool recode(std::string_view& text, std::string& into);

 private:
  std::shared_ptr<void> converter_;
};

/// How many bytes at the start of `text` are UTF-8.
std::size_t valid_utf8_size(std::string_view text);

}  // namespace sturdyboost
