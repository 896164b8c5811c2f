#include "features/prototypes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/math.hpp"
#include "support/random.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kNeighbours = 12;

bool is_complete(std::span<const float> vector) {
  return std::ranges::all_of(vector, Prototypes::is_ordinary);
}

/// The means of the clusters that have rows enough to hide each one.
std::vector<float> cluster_means(const Column& vectors, const SparseMatrix& nearest) {
  constexpr std::size_t kFewestMembers = 3;
  Matrix sums(nearest.columns(), vectors.width());
  std::vector<std::size_t> members(nearest.columns());
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    const std::size_t cluster = nearest.row(row).front().column;
    std::ranges::transform(sums.row(cluster), vectors.vector_at(row), sums.row(cluster).begin(),
                           std::plus());
    ++members[cluster];
  }
  std::vector<float> means;
  for (std::size_t cluster = 0; cluster < members.size(); ++cluster) {
    if (members[cluster] < kFewestMembers) continue;
    for (const double sum : sums.row(cluster))
      means.push_back(static_cast<float>(sum / static_cast<double>(members[cluster])));
  }
  return means;
}

}  // namespace

Prototypes::Prototypes(std::vector<float> centres, std::size_t width, double reach)
    : centres_(std::move(centres)),
      width_(width),
      reach_(reach),
      mean_(width),
      offsets_(width, count()),
      squares_(count()) {
  for (std::size_t i = 0; i < centres_.size(); ++i)
    mean_[i % width] += centres_[i] / static_cast<float>(count());
  for (std::size_t centre = 0; centre < count(); ++centre) {
    for (std::size_t i = 0; i < width; ++i) {
      const float offset = offsets_[i][centre] = centres_[centre * width + i] - mean_[i];
      squares_[centre] += offset * offset;
    }
  }
}

Prototypes Prototypes::of(const Column& vectors, std::uint64_t seed, const Context& context) {
  constexpr std::size_t kRowsToCluster = 6'000;
  constexpr std::size_t kRowsInCluster = 12;
  constexpr std::size_t kMostClusters = 256;
  constexpr int kPasses = 3;
  std::vector<std::size_t> rows = spread_rows(vectors.rows(), kRowsToCluster);
  std::erase_if(rows, [&](std::size_t row) { return !is_complete(vectors.vector_at(row)); });
  Random(seed).shuffle(rows);
  const Column sample = vectors.take(rows);
  std::vector<float> centres;
  for (std::size_t row = 0; row < std::min(rows.size() / kRowsInCluster, kMostClusters); ++row)
    centres.insert(centres.end(), sample.vector_at(row).begin(), sample.vector_at(row).end());

  double reach = 1;
  for (int pass = 0; pass < kPasses && !centres.empty(); ++pass) {
    const SparseMatrix nearest = Prototypes(centres, vectors.width(), 1).nearest(sample, context);
    centres = cluster_means(sample, nearest);
    reach = 1e-30;
    for (std::size_t row = 0; row < rows.size(); ++row)
      reach += nearest.row(row).back().value / (2 * static_cast<double>(rows.size()));
  }
  return {std::move(centres), vectors.width(), reach};
}

SparseMatrix Prototypes::nearest(const Column& vectors, const Context& context) const {
  const std::size_t kept = std::min(kNeighbours, count());
  std::vector<std::pair<float, std::uint32_t>> found(vectors.rows() * kept, {NAN, 0});
  const Context alone = context.single_threaded();
  parallel_blocks(context, vectors.rows(), 0.1 * centres_.size(), [&](RowRange block) {
    context.checkpoint();
    std::vector<std::pair<float, std::uint32_t>> distances(count());
    Lanes products(1, count());
    for (std::size_t row = block.begin; row < block.end; ++row) {
      const std::span<const float> vector = vectors.vector_at(row);
      if (!is_complete(vector)) continue;
      SparseMatrix centred(width_);
      centred.reserve(width_);
      for (std::size_t i = 0; i < width_; ++i) centred.add(i, vector[i] - mean_[i]);
      centred.end_row();
      centred.multiply(offsets_, products, alone);
      for (std::uint32_t centre = 0; centre < count(); ++centre)
        distances[centre] = {squares_[centre] - 2 * products[0][centre], centre};
      std::ranges::partial_sort_copy(distances, std::span(found).subspan(row * kept, kept));
    }
  });
  SparseMatrix nearest(count());
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    for (const auto& [distance, centre] : std::span(found).subspan(row * kept, kept)) {
      if (std::isfinite(distance)) nearest.add(centre, distance - found[row * kept].first);
    }
    nearest.end_row();
  }
  return nearest;
}

SparseMatrix Prototypes::nearness(const Column& vectors, const Context& context) const {
  const SparseMatrix gaps = nearest(vectors, context);
  SparseMatrix near(count());
  for (std::size_t row = 0; row < gaps.rows(); ++row) {
    double squares = 0;
    for (const auto& gap : gaps.row(row)) squares += math::exp(-2 * gap.value / reach_);
    for (const auto [centre, gap] : gaps.row(row))
      near.add(centre, static_cast<float>(math::exp(-gap / reach_) / std::sqrt(squares)));
    near.end_row();
  }
  return near;
}

}  // namespace sturdyboost
