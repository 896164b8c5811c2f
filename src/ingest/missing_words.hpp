#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sturdyboost {

/// The ways in which a table says that a value is missing. The given words must outlive this.
class MissingWords {
 public:
  /// Where a table `has_nulls` of its own, a word such as NA was kept on purpose.
  MissingWords(std::span<const std::string> added, std::span<const std::string> removed,
               bool has_nulls = false)
      : added_(added), removed_(removed), has_nulls_(has_nulls) {}

  [[nodiscard]] bool among_text(std::string_view cell) const;
  /// Among numbers and dates, more words can mean nothing else.
  [[nodiscard]] bool among_numbers(std::string_view cell) const;

 private:
  std::span<const std::string> added_;
  std::span<const std::string> removed_;
  bool has_nulls_;
};

}  // namespace sturdyboost
