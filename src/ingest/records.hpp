#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Every cell's own text, for showing rows to the user as they wrote them.
class Records {
 public:
  Records() = default;
  /// `cells` holds whole rows, one after another, and `lines` the line that each starts on.
  Records(std::span<const std::string_view> cells, std::span<const std::size_t> lines);

  void append(Records more);
  [[nodiscard]] std::vector<std::string_view> row(std::size_t row) const;
  [[nodiscard]] std::size_t line(std::size_t row) const { return lines_[row]; }
  [[nodiscard]] std::size_t size() const { return lines_.size(); }

 private:
  struct Page {
    std::size_t first_row;
    std::string text;
    /// Where each cell starts, and where the last ends.
    std::vector<std::uint32_t> bounds;
  };

  std::vector<Page> pages_;
  std::size_t width_ = 0;
  std::vector<std::size_t> lines_;
};

}  // namespace sturdyboost
