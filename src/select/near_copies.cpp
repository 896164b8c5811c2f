#include "select/near_copies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "select/duplicate_rows.hpp"
#include "support/random.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kMostRowsToCompare = 1U << 16U;
constexpr std::size_t kAxes = 16;
constexpr std::size_t kNeighbourhood = 64;
/// A huddle ends where the next row is three times as far away.
constexpr float kSquaredGap = 9;

/// The first row with a key.
struct Spot {
  std::array<float, kAxes> place;
  std::uint64_t key;
  std::int32_t label;
};

std::vector<Spot> distinct_spots(std::span<const std::uint64_t> keys, const Problem& problem,
                                 const RowSample& sample, const Context& context) {
  std::vector<Spot> spots(sample.size());
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    const auto places =
        sample.take<std::uint64_t>(pattern_coordinates(*problem.data, axis, kAxes, context));
    for (std::size_t i = 0; i < places.size(); ++i)
      spots[i].place[axis] = static_cast<float>(places[i]);
  }
  const std::vector<std::uint64_t> all_keys = sample.take(keys);
  const std::vector<std::int32_t> labels = sample.take(problem.labels);
  const std::vector<double> weights = sample.take(problem.weights);
  std::unordered_set<std::uint64_t> seen(spots.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (weights[i] > 0 && seen.insert(all_keys[i]).second)
      spots[kept++] = {spots[i].place, all_keys[i], labels[i]};
  }
  spots.resize(kept);
  return spots;
}

float squared_distance(const Spot& a, const Spot& b) {
  float sum = 0;
  for (std::size_t axis = 0; axis < kAxes; ++axis)
    sum += (a.place[axis] - b.place[axis]) * (a.place[axis] - b.place[axis]);
  return sum;
}

using Neighbourhood = std::vector<std::size_t>;

/// Halves the spots again and again along random directions (Dasgupta and Freund, 2008).
std::vector<Neighbourhood> neighbourhoods(std::span<const Spot> spots, std::uint64_t seed) {
  Random random(seed);
  std::vector<Neighbourhood> parts{Neighbourhood(spots.size())};
  std::iota(parts[0].begin(), parts[0].end(), 0);
  std::vector<float> heights(spots.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    while (parts[i].size() > kNeighbourhood) {
      Neighbourhood& part = parts[i];
      std::array<float, kAxes> direction;
      for (float& step : direction) step = static_cast<float>(random.uniform() - 0.5);
      for (const std::size_t spot : part) {
        heights[spot] =
            std::inner_product(direction.begin(), direction.end(), spots[spot].place.begin(), 0.0F);
      }
      const auto middle = part.begin() + std::ssize(part) / 2;
      std::ranges::nth_element(part, middle, {},
                               [&](std::size_t spot) { return std::pair(heights[spot], spot); });
      Neighbourhood upper(middle, part.end());
      part.erase(middle, part.end());
      parts.push_back(std::move(upper));
    }
  }
  return parts;
}

/// The spots nearest to `own`, in order, up to the first that lies beyond the last gap.
std::vector<std::size_t> up_to_gap(std::size_t own, const Neighbourhood& near,
                                   std::span<const Spot> spots) {
  std::vector<std::pair<float, std::size_t>> others;
  for (const std::size_t other : near) {
    if (other != own) others.emplace_back(squared_distance(spots[own], spots[other]), other);
  }
  std::ranges::sort(others);
  // Equal rows with different keys repeat by nature.
  if (others.empty() || others[0].first == 0) return {};
  std::size_t last = others.size() / 2;
  while (last > 0 && others[last].first <= kSquaredGap * others[last - 1].first) --last;
  std::vector<std::size_t> found;
  for (std::size_t i = 0; last > 0 && i <= last; ++i) found.push_back(others[i].second);
  return found;
}

bool huddles_share_labels(std::span<const Spot> spots, std::span<const Neighbourhood> parts) {
  constexpr std::size_t kPartsToTry = 24;
  double tried = 0;
  double huddled = 0;
  double lead = 0;
  double variance = 0;
  for (const std::size_t part : spread_rows(parts.size(), kPartsToTry)) {
    for (const std::size_t own : parts[part]) {
      ++tried;
      const std::vector<std::size_t> near = up_to_gap(own, parts[part], spots);
      if (near.empty()) continue;
      ++huddled;
      const auto agrees = [&](std::size_t other) { return spots[other].label == spots[own].label; };
      lead += (agrees(near.front()) ? 1 : 0) - (agrees(near.back()) ? 1 : 0);
      variance += agrees(near.front()) != agrees(near.back()) ? 1 : 0;
    }
  }
  return huddled > 0.1 * tried && lead > 5 * std::sqrt(variance);
}

/// For each spot, the first of those that it is joined to.
std::vector<std::size_t> huddle_leaders(std::span<const Spot> spots) {
  std::vector<std::size_t> leaders(spots.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::size_t spot) {
    while (leaders[spot] != spot) spot = leaders[spot] = leaders[leaders[spot]];
    return spot;
  };
  // Each division cuts through some huddles, which the others mend.
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    for (const Neighbourhood& part : neighbourhoods(spots, seed)) {
      for (const std::size_t own : part) {
        const std::vector<std::size_t> near = up_to_gap(own, part, spots);
        for (std::size_t i = 0; i + 1 < near.size(); ++i) {
          const auto [first, second] = std::minmax({leader_of(own), leader_of(near[i])});
          leaders[second] = first;
        }
      }
    }
  }
  for (std::size_t spot = 0; spot < spots.size(); ++spot) leaders[spot] = leader_of(spot);
  return leaders;
}

}  // namespace

void join_near_copies(std::span<std::uint64_t> keys, const Problem& problem,
                      const Context& context) {
  const RowSample sample(context, problem.rows(), kMostRowsToCompare);
  if (!sample.is_everything()) return;
  const std::vector<Spot> spots = distinct_spots(keys, problem, sample, context);
  if (!huddles_share_labels(spots, neighbourhoods(spots, 0))) return;

  const std::vector<std::size_t> leaders = huddle_leaders(spots);
  std::vector<std::size_t> huddle_sizes(spots.size());
  std::vector<std::size_t> class_sizes(problem.classes.size());
  for (std::size_t spot = 0; spot < spots.size(); ++spot) {
    ++huddle_sizes[leaders[spot]];
    ++class_sizes[spots[spot].label];
  }
  std::unordered_map<std::uint64_t, std::uint64_t> joined;
  for (std::size_t spot = 0; spot < spots.size(); ++spot) {
    // A large part of a class is a cluster, which must be learnt from in every fold.
    const Spot& leader = spots[leaders[spot]];
    if (10 * huddle_sizes[leaders[spot]] <= class_sizes[leader.label])
      joined.emplace(spots[spot].key, leader.key);
  }
  for (std::uint64_t& key : keys) {
    if (const auto found = joined.find(key); found != joined.end()) key = found->second;
  }
}

}  // namespace sturdyboost
