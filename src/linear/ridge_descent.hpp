#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "linear/design.hpp"
#include "model/ensemble.hpp"

namespace sturdyboost {

/// Labelled rows, each held out of one fold's model.
struct FoldedRows {
  std::size_t classes = 2;
  std::size_t fold_count = 2;
  std::vector<std::int32_t> labels;
  std::vector<double> weights;
  std::vector<std::uint8_t> folds;

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  [[nodiscard]] std::size_t outputs() const { return outputs_for(classes); }
  /// Output k of fold f's model is in lane `f * outputs() + k`.
  [[nodiscard]] std::size_t lanes() const { return fold_count * outputs(); }
};

/// Conjugate gradients for every fold's penalised logistic regression at once.
///
/// The weights of the terms are always a sum of the rows, so only each row's share in that sum is
/// kept. Texts have many more terms than rows.
class RidgeDescent {
 public:
  /// Scores start from the `prior`. The arguments must outlive this.
  RidgeDescent(Gram& gram, float constant, const FoldedRows& rows, std::span<const double> prior,
               const Context& context);

  /// Goes on from where it stands, until a step gains little.
  void descend(double penalty);

  [[nodiscard]] const Lanes& shares() const { return shares_; }
  /// Less the prior.
  [[nodiscard]] const Lanes& scores() const { return scores_; }
  /// Each lane's sum over the rows.
  [[nodiscard]] std::vector<double> totals(const Lanes& values) const;

 private:
  /// Returns the fall in the objective, summed over folds.
  double step(float penalty, bool is_first);
  void find_slopes(float penalty);
  [[nodiscard]] std::vector<double> curvatures() const;
  /// For each fold.
  [[nodiscard]] std::vector<double> inner_products(const Lanes& left, const Lanes& right) const;
  /// Sets `target` to `own` times itself plus `factors` times `other`, with both given by fold.
  void blend(Lanes& target, std::span<const double> own, const Lanes& other,
             std::span<const double> factors) const;

  Gram* gram_;
  float constant_square_;
  const FoldedRows* rows_;
  const Context* context_;
  std::vector<float> prior_;
  Lanes shares_, scores_, chances_;
  /// The gradient and the direction as shares, and what each would add to the scores.
  Lanes slopes_, slope_scores_, direction_, direction_scores_;
  std::vector<double> last_norms_;
};

}  // namespace sturdyboost
