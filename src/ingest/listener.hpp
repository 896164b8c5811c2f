#pragma once

#include <sturdyboost/runtime.hpp>

#include <string_view>

namespace sturdyboost {

/// Whoever a table is read for.
class Listener {
 public:
  virtual ~Listener() = default;

  [[nodiscard]] virtual Runtime runtime() = 0;
  /// One line about how the job is going.
  virtual void inform(std::string_view line) = 0;
  /// One line that bears on the result.
  virtual void note(std::string_view line) = 0;
};

}  // namespace sturdyboost
