#include "noise/committee.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "boost/linear_booster.hpp"
#include "noise/class_profiles.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

struct Kind {
  std::size_t leaves;
  double l2;
  double row_fraction;
  double column_fraction;
  bool random_thresholds;
  double learning_rate;
};

/// The most useful first: smooth and deep, nearly additive, bagged, smooth and additive, a forest.
/// Averaging over folds and members makes up for steps that would be long for one booster.
constexpr std::array kKinds{Kind{64, 10, 0.7, 0.4, true, 0.18}, Kind{4, 2, 0.7, 0.4, false, 0.11},
                            Kind{32, 10, 0.5, 0.25, false, 0.14}, Kind{4, 2, 0.7, 0.4, true, 0.11},
                            Kind{128, 1, 1, 0.25, true, 0.11}};
constexpr Kind kAlone{64, 10, 0.5, 0.5, false, 0.11};

/// Nanoseconds for one round of every member in one fold, as `round_cost` reckons them.
constexpr double kBudget = 6e6;
/// The least step grows with the cost of a round, so that costly tables need fewer rounds.
constexpr double kStepPerHaste = 0.07;
constexpr double kManyRows = 50'000;
constexpr double kMostLinearFeatures = 2'000;

struct Size {
  double rows = 0;
  double features = 0;
  double bins = 0;
  double classes = 0;

  [[nodiscard]] double round_cost(const NewtonOptions& member) const {
    const double leaves = std::min(static_cast<double>(member.tree.leaves), rows / 4);
    const double passes = 1 + static_cast<double>(std::bit_width(member.tree.leaves)) / 3;
    return (classes > 2 ? classes : 1) * (rows * (5 + 0.3 * passes * features) + leaves * bins);
  }
};

Size size_of(const Problem& problem, const Context& context) {
  const std::size_t features = problem.data->schema().features.size();
  Size size{.rows = static_cast<double>(RowPlaces(context, problem.rows()).total()),
            .features = static_cast<double>(features),
            .classes = static_cast<double>(problem.classes.size())};
  for (std::size_t feature = 0; feature < features; ++feature)
    size.bins += static_cast<double>(problem.data->bins(feature));
  return size;
}

NewtonOptions member_of(const Kind& kind, const Size& size, const SturdyOptions& options) {
  // Deep trees have leaves enough to serve all classes at once, each with a share of the curvature.
  const bool joint = kind.leaves > 8;
  const std::size_t growth =
      std::size_t{size.classes > 2 ? 2U : 1U} * (size.rows >= kManyRows ? 4 : 1);
  return {.tree = {.leaves = std::min(kind.leaves * (joint ? 1 : growth),
                                      options.leaves.value_or(SIZE_MAX)),
                   .l2 = joint ? kind.l2 * 2 / size.classes : kind.l2,
                   .min_leaf_weight = 0.05,
                   .min_leaf_share = joint ? std::min(3 / size.rows, 0.05) : 0,
                   .category_smoothing = 10,
                   .category_cost = 1,
                   .row_fraction = kind.row_fraction,
                   .column_fraction = kind.column_fraction,
                   .random_thresholds = kind.random_thresholds},
          .learning_rate = kind.learning_rate,
          .joint_trees = joint};
}

}  // namespace

std::vector<Member> Committee::under(const Matrix& noise) const {
  std::vector<Member> all;
  const auto add = [&](const BoosterMaker& make) {
    all.emplace_back(
        [make, own = limits](const Problem& problem, const Folds& parts, const Context& context) {
          return cross_fit(problem, parts, make, own, context);
        });
  };
  for (NewtonOptions booster : boosters) {
    booster.noise = noise;
    booster.tree.histogram_budget /= folds;
    add([booster](const Problem& problem, const Context& context) {
      return std::make_unique<NewtonBooster>(problem, booster, context);
    });
  }
  if (has_simple_members) {
    add([noise](const Problem& problem, const Context& context) {
      return std::make_unique<LinearBooster>(problem, noise, context);
    });
    all.emplace_back([](const Problem& problem, const Folds& parts, const Context& context) {
      return cross_fit_profiles(problem, parts, NumberScale::kRanks, context);
    });
  }
  return all;
}

Committee choose_committee(const Problem& problem, const SturdyOptions& options, double effort,
                           const Context& context) {
  const Size size = size_of(problem, context);
  Committee committee{{}, options.folds.value_or(size.rows < kManyRows ? 5 : 3)};
  double cost = 0;
  for (const Kind& kind : kKinds) {
    const NewtonOptions member = member_of(kind, size, options);
    const double allowed = effort * kBudget * (committee.boosters.size() < 2 ? 3 : 1);
    if (cost + size.round_cost(member) > allowed) break;
    cost += size.round_cost(member);
    committee.boosters.push_back(member);
  }
  // They keep a tree for every feature, with up to a leaf for every category.
  committee.has_simple_members = committee.boosters.size() >= 2 && size.rows < kManyRows &&
                                 size.features <= kMostLinearFeatures && !options.leaves;
  if (committee.boosters.size() < 2) {
    committee.boosters = {member_of(kAlone, size, options)};
    cost = size.round_cost(committee.boosters.front());
  }
  const double haste =
      std::clamp(std::sqrt(2 * cost / (effort * kBudget)), size.classes > 2 ? 2.0 : 1.5, 4.0);
  for (NewtonOptions& member : committee.boosters) {
    member.learning_rate =
        options.learning_rate.value_or(std::max(member.learning_rate, haste * kStepPerHaste));
  }
  committee.limits = {options.rounds.value_or(10 * static_cast<std::size_t>(60 / haste)),
                      haste > 2 ? 15U : 20U};
  return committee;
}

}  // namespace sturdyboost
