#include "model/ensemble_checks.hpp"

#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "model/file_format.hpp"

namespace sturdyboost::file_format {
namespace {

void check_rule(const Rule& rule, std::span<const Feature> features) {
  require(rule.feature < features.size(), "a split's feature is out of range");
  const Feature& feature = features[rule.feature];
  require(!feature.ignored, "a split tests an ignored feature");
  require(rule.categorical == (feature.kind == ColumnKind::kCategory),
          "a split's test does not suit its feature");
  require(std::isfinite(rule.threshold), "a threshold is not a number");
  if (!rule.categorical) return;
  for (std::size_t bin = bin_count(feature, {}); bin <= kValueBins; ++bin) {
    require(!rule.left_bins.contains(bin), "a split's category is out of range");
  }
}

void check_leaves(const Tree& tree, std::size_t outputs) {
  constexpr std::int64_t kLargestCover = std::int64_t{1} << 48U;
  require(tree.leaves() <= limits::kLeaves, "a tree has too many leaves");
  require(tree.output < outputs, "a tree's output is out of range");
  require(tree.width > 0 && tree.width <= outputs - tree.output &&
              tree.width * tree.leaves() == tree.values.size(),
          "a tree has the wrong number of values");
  for (const double value : tree.values) {
    require(std::abs(value) <= kLargest, "a leaf's value is out of range");
  }
  require(tree.cover.size() == tree.leaves(), "a tree has the wrong number of covers");
  for (const std::int64_t cover : tree.cover) {
    require(cover > 0 && cover <= kLargestCover, "a leaf's cover is out of range");
  }
}

void check_gate(const Tree& tree, std::span<const Feature> features) {
  require(tree.gate.index() == 0 || tree.width == 1, "a gated tree has several outputs");
  const auto* times = std::get_if<TimesFeature>(&tree.gate);
  if (times == nullptr) return;
  require(times->feature < features.size(), "a gate's feature is out of range");
  const Feature& feature = features[times->feature];
  require(tree.splits.empty() && !feature.ignored && feature.kind != ColumnKind::kCategory,
          "a linear term is not a slope for a numeric feature");
}

}  // namespace

void check_ensemble(const Ensemble& ensemble, std::span<const Feature> features) {
  for (const Tree& tree : ensemble.trees) {
    for (std::size_t i = 0; i < tree.splits.size(); ++i) {
      require(tree.splits[i].leaf <= i, "a split's leaf is out of range");
      check_rule(tree.splits[i].rule, features);
    }
    check_leaves(tree, ensemble.outputs());
    check_gate(tree, features);
  }
  for (const Ramp& ramp : ensemble.slopes.ramps) {
    require(!features[ramp.feature].ignored && is_measured(features[ramp.feature].kind),
            "a slope is not for a numeric feature");
  }
  require(std::ranges::is_sorted(ensemble.round_ends) &&
              ensemble.trees_before(ensemble.rounds()) == ensemble.trees.size(),
          "the rounds do not match the trees");
}

}  // namespace sturdyboost::file_format
