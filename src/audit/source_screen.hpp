#pragma once

// A quick search for the values of a column among which scores predict labels unusually badly.

#include <sturdyboost/table.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/routing.hpp"

namespace sturdyboost {

/// From one value to another, both included. A single value is a stretch too.
struct Stretch {
  double first;
  double last;

  [[nodiscard]] bool contains(double value) const { return value >= first && value <= last; }
};

struct Lead {
  Stretch values;
  /// By how many standard deviations the scores do worse there than elsewhere.
  double shortfall;
};

class SourceScreen {
 public:
  /// Only the rows with weight are looked at.
  SourceScreen(const Scores& scores, std::span<const std::int32_t> labels,
               std::span<const double> weights);

  /// The single values that stand out, worst first.
  [[nodiscard]] std::vector<Lead> among_values(std::span<const double> values) const;
  /// The stretch that stands out most, if any does.
  [[nodiscard]] std::vector<Lead> along(std::span<const double> values) const;

 private:
  static constexpr std::size_t kGrades = 12;

  /// For each grade of score, its rows and its hits. With two classes a hit is the second label,
  /// and with more it is the predicted one.
  struct Counts {
    std::array<double, kGrades> rows{};
    std::array<double, kGrades> hits{};

    Counts& operator+=(const Counts& other);
  };
  struct Graded {
    std::size_t row;
    std::uint8_t grade;
    bool is_hit;
  };
  struct Part {
    Stretch values;
    Counts counts = {};
  };

  /// In order of value, each with at least `least_rows` rows unless it is the last.
  [[nodiscard]] std::vector<Part> parts_by(std::span<const double> values,
                                           std::size_t least_rows) const;
  /// 0 unless it is both sure and large.
  [[nodiscard]] double shortfall(const Counts& group) const;

  bool has_two_classes_;
  std::vector<Graded> rows_;
  Counts all_;
};

}  // namespace sturdyboost
