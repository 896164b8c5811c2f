#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "support/context.hpp"

namespace sturdyboost {

/// Where the rows in memory lie in the whole table, of which a team's worker holds only a part.
class RowPlaces {
 public:
  /// Consecutive rows: `count` of them, from `local` on in memory and `global` on in the table.
  struct Run {
    std::size_t local;
    std::size_t global;
    std::size_t count;
  };

  RowPlaces(const Context& context, std::size_t rows);

  [[nodiscard]] std::size_t total() const { return total_; }
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }

  /// Calls `visit(local, global)` for each row in memory.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Run& run : runs_) {
      for (std::size_t i = 0; i < run.count; ++i) visit(run.local + i, run.global + i);
    }
  }

 private:
  std::size_t total_ = 0;
  std::vector<Run> runs_;
};

/// The context's team, as it would be if each worker had only the `kept` of its `rows`, which are
/// ascending and by default all. Null if there is no team.
std::shared_ptr<const Team> team_of_rows(const Context& context, std::size_t rows,
                                         const std::optional<std::vector<std::size_t>>& kept);

/// Up to `most` rows spread over the table, ascending. They depend on nothing but the two counts.
std::vector<std::size_t> spread_rows(std::size_t rows, std::size_t most);

/// Rows spread over the whole table. Every worker of a team gets the same values from them.
class RowSample {
 public:
  /// A sampled row in this worker's memory, and its position in the sample.
  struct Member {
    std::size_t row;
    std::size_t position;
  };

  RowSample(Context context, std::size_t rows, std::size_t most);
  /// A sample of the `eligible` rows alone, which are ascending.
  static RowSample among(const Context& context, std::size_t rows,
                         const std::vector<std::size_t>& eligible, std::size_t most);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_everything() const { return everything_; }
  [[nodiscard]] std::span<const Member> members() const { return members_; }

  /// `value(row)` for each sampled row.
  template <class Value>
  [[nodiscard]] auto gather(const Value& value) const {
    using Item = std::decay_t<decltype(value(0))>;
    using Wide = std::conditional_t<std::is_floating_point_v<Item>, double, std::int64_t>;
    // Each place is filled by one worker and left 0 by the others, so a sum collects them all.
    std::vector<std::int64_t> bits(size_);
    for (const auto [row, position] : members_) {
      bits[position] = std::bit_cast<std::int64_t>(static_cast<Wide>(value(row)));
    }
    context_.sum_over_team(bits);
    std::vector<Item> items(size_);
    for (std::size_t i = 0; i < size_; ++i)
      items[i] = static_cast<Item>(std::bit_cast<Wide>(bits[i]));
    return items;
  }

  /// The sampled entries of a vector that is empty or has one for each row.
  template <class Item>
  [[nodiscard]] std::vector<Item> take(std::span<const Item> items) const {
    if (context_.max_over_team(static_cast<double>(items.size())) == 0) return {};
    return gather([items](std::size_t row) { return items[row]; });
  }

 private:
  Context context_;
  std::size_t size_ = 0;
  bool everything_ = false;
  std::vector<Member> members_;
};

}  // namespace sturdyboost
