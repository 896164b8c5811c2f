// On the path to a leaf of value v, let z_j be the share of cover that feature j's splits let
// through, and o_j be 1 if the row passes them all and 0 if not. The leaf gives feature i
//
//     v (o_i - z_i) times the integral from 0 to 1 of the product over j != i of g_j(t),
//     where g_j(t) = z_j (1 - t) + o_j t
//
// (Owen 1972). The integrand is a polynomial, so Gauss-Legendre quadrature is exact. At each of its
// points one pass down a tree forms the products and one pass up shares them out, as in Linear
// TreeSHAP (Yu et al. 2022). Neither pass branches, so many rows go through side by side.

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include "model/explain.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/legendre.hpp>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "support/buffer.hpp"
#include "support/simd.hpp"

namespace sturdyboost {
namespace {

/// A tree's numbers for this many rows stay in the cache.
constexpr std::size_t kRowsTogether = 64;

struct QuadraturePoint {
  double t;
  double weight;
};
using Quadrature = std::vector<QuadraturePoint>;

/// Exact from 0 to 1 for polynomials of degree below twice `points`.
Quadrature gauss_legendre(int points) {
  Quadrature rule;
  for (const double root : boost::math::legendre_p_zeros<double>(points)) {
    const double slope = boost::math::legendre_p_prime(points, root);
    const double weight = 1 / ((1 - root * root) * slope * slope);
    rule.push_back({(1 + root) / 2, weight});
    if (root > 0) rule.push_back({(1 - root) / 2, weight});
  }
  return rule;
}

/// Node 0 is the root, and split i has the children 2i + 1 (left) and 2i + 2.
struct Node {
  std::size_t parent = 0;
  /// The last node on the way here that a test of the same feature led to, or else the root.
  std::size_t earlier = 0;
  /// z so far, for the feature whose test leads here.
  double share = 1;
  double cover = 0;
  bool is_leaf = true;
  /// A leaf's value, and 1 for any other node.
  double value = 1;
  /// How many different features are tested on the way here.
  int features = 0;
};

/// One output of a tree, laid out for the two passes.
struct Paths {
  std::span<const Split> splits;
  std::vector<Node> nodes;
  double mean = 0;
  int most_features = 0;
};

Paths lay_out(const Tree& tree, std::size_t value_index) {
  Paths paths{tree.splits, std::vector<Node>(2 * tree.leaves() - 1)};
  std::vector<Node>& nodes = paths.nodes;
  std::vector<std::size_t> node_of_leaf(tree.leaves());
  for (std::size_t i = 0; i < tree.splits.size(); ++i) {
    std::size_t& divided = node_of_leaf[tree.splits[i].leaf];
    nodes[divided].is_leaf = false;
    nodes[2 * i + 1].parent = nodes[2 * i + 2].parent = divided;
    divided = 2 * i + 1;
    node_of_leaf[i + 1] = 2 * i + 2;
  }
  for (std::size_t leaf = 0; leaf < tree.leaves(); ++leaf) {
    Node& node = nodes[node_of_leaf[leaf]];
    node.value = tree.values[leaf * tree.width + value_index];
    node.cover = static_cast<double>(tree.cover[leaf]);
    paths.mean += node.value * node.cover;
  }
  for (std::size_t n = nodes.size() - 1; n > 0; --n) nodes[nodes[n].parent].cover += nodes[n].cover;
  paths.mean /= nodes[0].cover;

  const auto feature = [&](std::size_t n) { return tree.splits[(n - 1) / 2].rule.feature; };
  for (std::size_t n = 1; n < nodes.size(); ++n) {
    Node& node = nodes[n];
    node.earlier = node.parent;
    while (node.earlier > 0 && feature(node.earlier) != feature(n)) {
      node.earlier = nodes[node.earlier].parent;
    }
    node.share = nodes[node.earlier].share * node.cover / nodes[node.parent].cover;
    node.features = nodes[node.parent].features + (node.earlier == 0 ? 1 : 0);
    paths.most_features = std::max(paths.most_features, node.features);
  }
  return paths;
}

/// A number that depends on whether a row had passed a feature's earlier tests, and still passes.
class ByPassing {
 public:
  ByPassing(double failed_before, double fails_here, double passes)
      : base_(failed_before),
        if_passed_(fails_here - failed_before),
        if_passes_(passes - fails_here) {}

  STURDYBOOST_INLINE double operator()(double passed, double passes) const {
    return base_ + passed * if_passed_ + passes * if_passes_;
  }

 private:
  double base_;
  double if_passed_;
  double if_passes_;
};

/// What a test does to its feature's g, as a factor.
ByPassing change_of_product(double before, double after, double t) {
  const double per_before = 1 / (before * (1 - t) + t);
  return {after / before, after * (1 - t) * per_before, (after * (1 - t) + t) * per_before};
}

/// What a test adds to its feature's (o - z) / g. Over a path these add up to the last value.
ByPassing change_of_credit(double before, double after, QuadraturePoint point) {
  const double t = point.t;
  const auto passing = [t](double share) { return (1 - share) / (share * (1 - t) + t); };
  const double so_far = passing(before);
  return {0, point.weight * (-1 / (1 - t) - so_far), point.weight * (passing(after) - so_far)};
}

/// The contributions to one block of rows, tree by tree.
class BlockExplainer {
 public:
  BlockExplainer(const BinColumns& columns, RowRange block, std::size_t features, std::size_t nodes)
      : columns_(columns),
        block_(block),
        rows_(block.size()),
        numbers_(3 * nodes * rows_),
        contributions_(features * rows_) {
    std::fill_n(passes(0), rows_, 1.0);
    std::fill_n(product(0), rows_, 1.0);
  }

  void add(const Paths& paths, const Quadrature& quadrature) {
    for (std::size_t i = 0; i < paths.splits.size(); ++i) test(paths, i);
    for (const QuadraturePoint point : quadrature) {
      for (std::size_t i = 0; i < paths.splits.size(); ++i) descend(paths, i, point.t);
      for (std::size_t i = paths.splits.size(); i-- > 0;) ascend(paths, i, point);
    }
  }

  [[nodiscard]] double contribution(std::size_t row, std::size_t feature) const {
    return contributions_[feature * rows_ + row - block_.begin];
  }

 private:
  /// For each row: o so far, the product of g so far, and the sum of v times that product over the
  /// leaves below.
  double* passes(std::size_t node) { return numbers_.data() + 3 * node * rows_; }
  double* product(std::size_t node) { return passes(node) + rows_; }
  double* below(std::size_t node) { return product(node) + rows_; }

  void test(const Paths& paths, std::size_t split) {
    const Rule& rule = paths.splits[split].rule;
    const Bin* bins = columns_.read(rule.feature, block_, scratch_.data());
    std::array<Bin, kRowsTogether> marks;
    simd::vectorised([&](auto isa) {
      rule.with_right_marker(isa, [&](const auto& mark) STURDYBOOST_INLINE {
        for (std::size_t i = 0; i < kRowsTogether; i += sizeof(simd::Bytes)) {
          auto run = simd::load<simd::Bytes>(bins + i);
          mark(run);
          simd::store(&marks[i], run);
        }
      });
    });
    simd::for_each(
        rows_,
        [goes_right = marks.data(), left = passes(2 * split + 1), right = passes(2 * split + 2),
         passed = passes(paths.nodes[2 * split + 1].earlier)](std::size_t i) STURDYBOOST_INLINE {
          right[i] = passed[i] * (goes_right[i] & 1);
          left[i] = passed[i] - right[i];
        });
  }

  void descend(const Paths& paths, std::size_t split, double t) {
    for (const std::size_t child : {2 * split + 1, 2 * split + 2}) {
      const Node& node = paths.nodes[child];
      const ByPassing factor = change_of_product(paths.nodes[node.earlier].share, node.share, t);
      const double* const passed = passes(node.earlier);
      const double* const still = passes(child);
      const double* const above = product(node.parent);
      double* const own = product(child);
      simd::for_each(rows_, [=](std::size_t i) STURDYBOOST_INLINE {
        own[i] = above[i] * factor(passed[i], still[i]);
      });
    }
  }

  void ascend(const Paths& paths, std::size_t split, QuadraturePoint point) {
    struct Side {
      ByPassing credit;
      const double* still;
      double value;
      const double* below;
    };
    const auto side = [&](std::size_t child) {
      const Node& node = paths.nodes[child];
      return Side{change_of_credit(paths.nodes[node.earlier].share, node.share, point),
                  passes(child), node.value, node.is_leaf ? product(child) : below(child)};
    };
    const Side left = side(2 * split + 1);
    const Side right = side(2 * split + 2);
    const Node& child = paths.nodes[2 * split + 1];
    const double* const passed = passes(child.earlier);
    double* const both = below(child.parent);
    double* const total = &contributions_[paths.splits[split].rule.feature * rows_];
    simd::for_each(rows_, [=](std::size_t i) STURDYBOOST_INLINE {
      const double on_left = left.value * left.below[i];
      const double on_right = right.value * right.below[i];
      both[i] = on_left + on_right;
      total[i] += on_left * left.credit(passed[i], left.still[i]) +
                  on_right * right.credit(passed[i], right.still[i]);
    });
  }

  const BinColumns& columns_;
  RowRange block_;
  std::size_t rows_;
  Buffer<double> numbers_;
  std::vector<double> contributions_;
  std::array<Bin, kBlockRows> scratch_{};
};

/// A slope's contribution is measured from its origin, which is the mean or, if that is usual, 0.
void explain_slopes(const Ensemble& ensemble, const ScoredRows& rows, std::size_t output,
                    Matrix& result, std::size_t first) {
  const std::vector<const Column*> columns = rows.schema.columns_in(*rows.tables.front());
  std::vector<double> values(result.rows());
  for (std::size_t i = 0; i < ensemble.slopes.ramps.size(); ++i) {
    const Ramp& ramp = ensemble.slopes.ramps[i];
    const double weight = ensemble.slopes.weights[i * ensemble.outputs() + output];
    as_numbers(*columns[ramp.feature]).read(0, values);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (const double height = ramp.at(values[row]); height != 0)
        result(row, first + rows.schema.input_of(ramp.feature)) += weight * height;
    }
  }
}

}  // namespace

void explain_output(const ModelData& model, const ModelRows& rows, std::size_t output,
                    Matrix& result, std::size_t first, const Context& context) {
  if (model.ensemble.is_gated()) {
    throw InputError(
        fmt::format("this {} model is not a sum of trees, so its predictions cannot be explained",
                    model.summary.method));
  }
  std::vector<Paths> trees;
  std::map<int, Quadrature> quadratures{{0, {}}};
  const auto points = [](const Paths& paths) { return (paths.most_features + 1) / 2; };
  double baseline = model.ensemble.base[output];
  std::size_t most_nodes = 1;
  for (const Tree& tree : model.ensemble.trees) {
    if (output < tree.output || output >= tree.output + tree.width) continue;
    if (!tree.adds_to(output - tree.output)) continue;
    const Paths& paths = trees.emplace_back(lay_out(tree, output - tree.output));
    if (!quadratures.contains(points(paths))) {
      quadratures[points(paths)] = gauss_legendre(points(paths));
    }
    baseline += paths.mean;
    most_nodes = std::max(most_nodes, paths.nodes.size());
  }

  const BinColumns& columns = rows.scored().bins;
  const Schema& schema = model.learnt();
  const std::size_t features = schema.features.size();
  context.parallel_for(divide_up(columns.rows(), kRowsTogether), [&](std::size_t i) {
    const RowRange block{i * kRowsTogether, std::min((i + 1) * kRowsTogether, columns.rows())};
    BlockExplainer explainer(columns, block, features, most_nodes);
    for (const Paths& paths : trees) {
      context.checkpoint();
      explainer.add(paths, quadratures.at(points(paths)));
    }
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (std::size_t j = 0; j < features; ++j) {
        if (model.used[j] != 0)
          result(row, first + schema.input_of(j)) += explainer.contribution(row, j);
      }
      result(row, first + schema.inputs()) = baseline;
    }
  });
  explain_slopes(model.ensemble, rows.scored(), output, result, first);
}

Matrix Model::explain(const Table& table, const Runtime& runtime) const {
  const Context context(runtime);
  const ModelRows rows(*data_, table, context);
  const std::size_t width = features().size() + 1;
  Matrix result(table.rows(), data_->ensemble.outputs() * width);
  for (std::size_t output = 0; output < data_->ensemble.outputs(); ++output) {
    explain_output(*data_, rows, output, result, output * width, context);
  }
  return result;
}

}  // namespace sturdyboost
