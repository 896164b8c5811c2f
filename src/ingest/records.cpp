#include "ingest/records.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace sturdyboost {

Records::Records(std::span<const std::string_view> cells, std::span<const std::size_t> lines)
    : lines_(lines.begin(), lines.end()) {
  if (lines.empty()) return;
  width_ = cells.size() / lines.size();
  Page page{0, {}, {0}};
  page.bounds.reserve(cells.size() + 1);
  for (const std::string_view cell : cells) page.bounds.push_back(page.bounds.back() + cell.size());
  page.text.reserve(page.bounds.back());
  for (const std::string_view cell : cells) page.text += cell;
  pages_.push_back(std::move(page));
}

void Records::append(Records more) {
  for (Page& page : more.pages_) {
    page.first_row += size();
    pages_.push_back(std::move(page));
  }
  width_ = std::max(width_, more.width_);
  lines_.insert(lines_.end(), more.lines_.begin(), more.lines_.end());
}

std::vector<std::string_view> Records::row(std::size_t row) const {
  const Page& page = *std::prev(std::ranges::upper_bound(pages_, row, {}, &Page::first_row));
  const std::uint32_t* bounds = &page.bounds[(row - page.first_row) * width_];
  std::vector<std::string_view> cells(width_);
  for (std::size_t i = 0; i < width_; ++i) {
    cells[i] = {page.text.data() + bounds[i], bounds[i + 1] - bounds[i]};
  }
  return cells;
}

}  // namespace sturdyboost
