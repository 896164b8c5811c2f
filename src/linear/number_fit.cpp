#include "linear/number_fit.hpp"

#include "linear/number_design.hpp"
#include "linear/ridge.hpp"

namespace sturdyboost {
namespace {

Scores held_out_on(std::span<const Column* const> columns, const NumberDesign& design,
                   const Ridge& ridge, const FoldedRows& rows, const Context& context) {
  Slopes by_lane{design.ramps, {}};
  for (std::size_t term = 0; term < design.ramps.size(); ++term) {
    for (std::size_t lane = 0; lane < rows.lanes(); ++lane)
      by_lane.weights.push_back(ridge.weights[term][lane] * design.units[term]);
  }
  Scores all(rows.size(), ridge.offsets);
  by_lane.add(columns, all, 0, context);
  Scores own(rows.size(), rows.outputs());
  for (std::size_t k = 0; k < own.outputs(); ++k) {
    for (std::size_t row = 0; row < own.rows(); ++row)
      own[k][row] = all[rows.folds[row] * own.outputs() + k][row];
  }
  return own;
}

Slopes mean_slopes(const NumberDesign& design, const Ridge& ridge) {
  const Matrix weights = ridge.mean_weights();
  Slopes slopes{design.ramps, {}};
  double total = 1e-300;
  for (std::size_t term = 0; term < weights.rows(); ++term) {
    for (const double weight : weights.row(term)) {
      slopes.weights.push_back(weight * design.units[term]);
      slopes.ramps[term].gain += weight * weight * design.powers[term];
    }
    total += slopes.ramps[term].gain;
  }
  for (Ramp& ramp : slopes.ramps) ramp.gain /= total;
  return slopes;
}

}  // namespace

NumberFit fit_numbers(std::span<const Column* const> columns, const FoldedRows& rows,
                      const Context& context) {
  const RowSample sample(context, rows.size(),
                         NumberDesign::affordable_rows(columns, rows.size(), context));
  NumberDesign design(columns, sample, context);
  const FoldedRows sampled{rows.classes, rows.fold_count, sample.take<std::int32_t>(rows.labels),
                           sample.take<double>(rows.weights),
                           sample.take<std::uint8_t>(rows.folds)};
  constexpr float kConstant = 0.2F;
  const Ridge ridge = fit_ridge({.rows = std::move(design.rows), .constant = kConstant}, sampled,
                                context.with_team(nullptr));
  return {mean_slopes(design, ridge), ridge.mean_offsets(),
          held_out_on(columns, design, ridge, rows, context)};
}

}  // namespace sturdyboost
