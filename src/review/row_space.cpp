#include "review/row_space.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "support/random.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kMostCoordinates = 48'000'000;
constexpr std::size_t kFewestAxes = 16;
constexpr std::size_t kMostAxes = 1'024;
/// In standard deviations. A wild value should not put its row far from all others.
constexpr double kFurthest = 4;

/// Missing values go to the mean.
void standardise(std::span<double> values, double weight) {
  double size = 0;
  for (const double value : values)
    size = std::isfinite(value) ? std::max(size, std::abs(value)) : size;
  for (double& value : values) value /= size > 0 ? size : 1;
  double mean = 0;
  double deviation = 1;
  // The second pass measures the spread without the wild values' full effect.
  for (const double limit : {HUGE_VAL, kFurthest}) {
    double count = 1e-300;
    double sum = 0;
    double squares = 0;
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      const double gap = std::clamp(value - mean, -limit * deviation, limit * deviation);
      ++count;
      sum += gap;
      squares += gap * gap;
    }
    mean += sum / count;
    deviation = std::sqrt(std::max(squares / count - (sum / count) * (sum / count), 1e-24));
  }
  for (double& value : values) {
    value = std::isnan(value) ? 0 : std::clamp((value - mean) / deviation, -kFurthest, kFurthest);
    value *= std::sqrt(weight);
  }
}

bool has_levels(const WeightedColumn& each) { return each.column.kind() == ColumnKind::kCategory; }

double total_weight_of(std::span<const WeightedColumn> columns) {
  double total = 0;
  for (const WeightedColumn& each : columns) total += each.weight;
  return total;
}

/// Writes the direction of a vector, so that distances go by the cosine. If `out` is the shorter,
/// entries are added together with random signs, which keeps distances roughly as they were.
void write_direction(std::span<const float> vector, std::span<float> out) {
  double squares = 0;
  for (const double entry : vector) squares += entry * entry;
  if (!std::isfinite(squares) || squares == 0) return;
  const double scale = 1 / std::sqrt(squares);
  for (std::size_t i = 0; i < vector.size(); ++i)
    out[i % out.size()] += static_cast<float>((mix(0, i) % 2 == 0 ? scale : -scale) * vector[i]);
}

}  // namespace

RowSpace::RowSpace(std::vector<WeightedColumn> columns, std::size_t rows, const Context& context) {
  const std::size_t most = std::clamp(kMostCoordinates / rows, kFewestAxes, kMostAxes);
  const double total = total_weight_of(columns);
  std::ranges::stable_sort(columns, std::greater(), &WeightedColumn::weight);
  if (columns.size() > most)
    columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(most), columns.end());
  const double kept = std::max(total_weight_of(columns), 1e-300);
  std::ranges::stable_sort(columns, {}, has_levels);
  std::vector<std::size_t> starts{0};
  for (WeightedColumn& each : columns) {
    const auto affordable =
        static_cast<std::size_t>(static_cast<double>(most) * each.weight / kept);
    starts.push_back(starts.back() + std::clamp<std::size_t>(each.column.width(), 1,
                                                             std::max(affordable, kFewestAxes)));
    each.weight *= total / kept;
    if (has_levels(each)) category_weights_.push_back(static_cast<float>(each.weight));
  }
  axes_ = starts.back() - category_weights_.size();

  points_.resize(rows * width());
  context.parallel_for(columns.size(), [&](std::size_t i) {
    if (columns[i].column.kind() == ColumnKind::kVector)
      return place_vectors(columns[i], starts[i], starts[i + 1] - starts[i]);
    std::vector<double> values(rows);
    columns[i].column.read(0, values);
    if (!has_levels(columns[i])) standardise(values, columns[i].weight);
    for (std::size_t row = 0; row < rows; ++row)
      points_[row * width() + starts[i]] = static_cast<float>(values[row]);
  });
  measure_lengths(rows);
}

void RowSpace::place_vectors(const WeightedColumn& vectors, std::size_t first_axis,
                             std::size_t axes) {
  const std::size_t rows = vectors.column.rows();
  const auto own = [&](std::size_t row) {
    return std::span(points_).subspan(row * width() + first_axis, axes);
  };
  std::vector<double> means(axes);
  double variance = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    write_direction(vectors.column.vector_at(row), own(row));
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const double value = own(row)[axis];
      means[axis] += value / static_cast<double>(rows);
      variance += value * value / static_cast<double>(rows);
    }
  }
  for (const double mean : means) variance -= mean * mean;
  const double scale = std::sqrt(vectors.weight / std::max(variance, 1e-9));
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t axis = 0; axis < axes; ++axis)
      own(row)[axis] = static_cast<float>((own(row)[axis] - means[axis]) * scale);
  }
}

RowSpace RowSpace::of_chances(const Matrix& chances) {
  std::vector<double> means(chances.columns());
  for (std::size_t row = 0; row < chances.rows(); ++row) {
    for (std::size_t k = 0; k < means.size(); ++k)
      means[k] += std::sqrt(chances(row, k)) / static_cast<double>(chances.rows());
  }
  RowSpace space;
  space.axes_ = means.size();
  space.points_.reserve(chances.values().size());
  for (std::size_t row = 0; row < chances.rows(); ++row) {
    for (std::size_t k = 0; k < means.size(); ++k)
      space.points_.push_back(static_cast<float>(std::sqrt(chances(row, k)) - means[k]));
  }
  space.measure_lengths(chances.rows());
  return space;
}

void RowSpace::measure_lengths(std::size_t rows) {
  squared_lengths_.resize(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const float value : point(row).first(axes_)) squared_lengths_[row] += value * value;
    for (const float weight : category_weights_) squared_lengths_[row] += weight;
  }
}

double RowSpace::squared_distance(std::size_t row, std::size_t other) const {
  const std::span<const float> here = point(row);
  const std::span<const float> there = point(other);
  float sum = 0;
  for (std::size_t axis = 0; axis < axes_; ++axis)
    sum += (here[axis] - there[axis]) * (here[axis] - there[axis]);
  for (std::size_t axis = axes_; axis < here.size(); ++axis)
    sum += here[axis] == there[axis] ? 0 : 2 * category_weights_[axis - axes_];
  return sum;
}

RowSpace::Landmarks::Landmarks(const RowSpace& space, std::span<const std::size_t> rows)
    : space_(&space), lanes_(round_up(rows.size(), kLanes) * (space.width() + 1)) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    float* const lane = &lanes_[i / kLanes * kLanes * (space.width() + 1) + i % kLanes];
    for (std::size_t axis = 0; axis < space.width(); ++axis)
      lane[axis * kLanes] = space.point(rows[i])[axis];
    lane[space.width() * kLanes] = space.squared_lengths_[rows[i]];
  }
}

void RowSpace::Landmarks::add_kernel(std::size_t row, float weight, float decay,
                                     std::span<float> out) const {
  using simd::Floats;
  constexpr std::size_t kPerVector = sizeof(Floats) / sizeof(float);
  constexpr std::size_t kVectors = kLanes / kPerVector;
  const std::span<const float> point = space_->point(row);
  const std::size_t axes = space_->axes_;
  const float length = space_->squared_lengths_[row];
  simd::vectorised([&](auto /*target*/) {
    const float* lanes = lanes_.data();
    for (float* sums = out.data(); sums != out.data() + out.size();) {
      std::array<Floats, kVectors> products{};
      for (std::size_t axis = 0; axis < axes; ++axis) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < kVectors; ++i, lanes += kPerVector)
          products[i] += point[axis] * simd::load<Floats>(lanes);
      }
      for (std::size_t axis = axes; axis < point.size(); ++axis) {
        const Floats match = Floats{} + space_->category_weights_[axis - axes];
#pragma GCC unroll 4
        for (std::size_t i = 0; i < kVectors; ++i, lanes += kPerVector)
          products[i] += simd::load<Floats>(lanes) == point[axis] ? match : Floats{};
      }
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kVectors; ++i, lanes += kPerVector, sums += kPerVector) {
        // The rational quadratic kernel: close to a Gaussian, for one division.
        const Floats squared = length + simd::load<Floats>(lanes) - 2 * products[i];
        Floats radial = 1 / (1 + decay / 4 * squared);
        radial *= radial;
        simd::store(sums, simd::load<Floats>(sums) + weight * (products[i] + radial * radial));
      }
    }
  });
}

}  // namespace sturdyboost
