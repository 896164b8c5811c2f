#include "review/error_count.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "support/math.hpp"
#include "support/solvers.hpp"

namespace sturdyboost {
namespace {

/// No bet can lose more than this share of the wealth.
constexpr double kLargestStake = 0.9;
/// Half the 95% point of chi-squared with one degree of freedom.
constexpr double kLogWealthInHindsight = 1.9207;
/// The logarithm of 20.
constexpr double kLogWealthInAdvance = 2.9958;
/// A few draws say too little of their own spread, so they must reach further, as in Student's t.
constexpr double kFewDraws = 3;

/// One draw's estimate of the wrong labels.
struct DrawEstimate {
  double value;
  /// The most that it could have been.
  double ceiling;
  double weight;
};

/// As the least and the most that are wrong.
std::array<double, 2> errors_in(const Ledger::Taken& taken, const Dataset& data) {
  const std::int32_t ruling = taken.ruling.value_or(kCannotTell);
  if (ruling == kCannotTell) return {0, 1};
  const double is_wrong = ruling != data.labels.codes[taken.proposal.row] ? 1 : 0;
  return {is_wrong, is_wrong};
}

/// A batch's draws count up to the last that has an answer. Leaving out an earlier one, which may
/// have been passed over for being hard, would bias the count.
std::size_t draws_reached(const Ledger::Batch& batch, const Ledger& ledger) {
  std::size_t count = batch.record.draws.size();
  while (count > 0 && !ledger.taken()[batch.first_draw + count - 1].ruling) --count;
  return count;
}

/// Draws from before rows were added say nothing of those rows. They are left out once that costs
/// more than they bring, which is judged from the numbers of rows and draws alone.
std::span<const Ledger::Batch> batches_to_count(const Ledger& ledger) {
  const std::span<const Ledger::Batch> all = ledger.batches();
  const auto rows = static_cast<double>(ledger.data().rows());
  std::size_t best = 0;
  double least_width = HUGE_VAL;
  double draws = 0;
  double uncovered = 0;
  for (std::size_t first = all.size(); first-- > 0;) {
    const auto reached = static_cast<double>(draws_reached(all[first], ledger));
    draws += reached;
    uncovered += reached * (1 - static_cast<double>(all[first].rows) / rows);
    if (draws == 0) continue;
    const double width = 1.5 / std::sqrt(draws) + uncovered / draws;
    if (width <= least_width) std::tie(least_width, best) = std::pair(width, first);
  }
  return all.subspan(best);
}

/// For the upper bound, and for the lower with every sign reversed, so that it is an upper one too.
struct DrawEstimates {
  std::vector<DrawEstimate> upper;
  std::vector<DrawEstimate> lower;
  /// How many rows the pool had at the last of these draws.
  double pool = 0;
  bool is_any_settled = false;
};

DrawEstimates estimates_of_draws(const Ledger& ledger, double verified) {
  const Dataset& data = ledger.data();
  DrawEstimates estimates;
  std::array<double, 2> outside{};
  std::size_t place = 0;
  for (const Ledger::Batch& batch : batches_to_count(ledger)) {
    const auto added = static_cast<double>(data.rows() - batch.rows);
    for (std::size_t i = 0, reached = draws_reached(batch, ledger); i < reached; ++i) {
      for (; place < batch.first_draw + i; ++place)
        std::ranges::transform(outside, errors_in(ledger.taken()[place], data), outside.begin(),
                               std::plus());
      const Draw& draw = batch.record.draws[i];
      const auto [least, most] = errors_in(ledger.taken()[place], data);
      estimates.is_any_settled = estimates.is_any_settled || least == most;
      // The variance shrinks with the pool, and is greatest before any answer has been learnt from.
      estimates.pool = std::max(static_cast<double>(batch.rows - place) - verified, 1.0);
      const double weight = (batch.record.before.checked == 0 ? 0.5 : 1) / estimates.pool;
      const double low = outside[0] + draw.expected_errors;
      const double high = outside[1] + added + draw.expected_errors;
      estimates.lower.push_back(
          {-low - (least - draw.p_wrong) / draw.chance, batch.record.reach[0] - low, weight});
      estimates.upper.push_back(
          {high + (most - draw.p_wrong) / draw.chance, batch.record.reach[1] + high, weight});
    }
  }
  return estimates;
}

double mean_of_estimates(std::span<const DrawEstimate> estimates) {
  double sum = 0;
  double weight = 0;
  for (const DrawEstimate& each : estimates) {
    sum += each.weight * each.value;
    weight += each.weight;
  }
  return sum / weight;
}

/// The stake on each row of difference that could lose the whole wealth, or a large one if none
/// can.
double ruinous_stake(const DrawEstimate& estimate, double count) {
  return 1 / std::max(estimate.ceiling - count, 1e-6);
}

/// The log of the wealth from betting that estimates fall below `count`.
template <class Stake>
double log_wealth(std::span<const DrawEstimate> estimates, double count, const Stake& stake_on) {
  double sum = 0;
  for (const DrawEstimate& each : estimates)
    sum += math::log(1 + stake_on(each) * (count - each.value));
  return sum;
}

double wealth_in_hindsight(std::span<const DrawEstimate> estimates, double count) {
  const auto loss = [&](double log_scale) {
    const double scale = math::exp(log_scale);
    return -log_wealth(estimates, count, [&](const DrawEstimate& each) {
      return std::min(scale * each.weight, kLargestStake * ruinous_stake(each, count));
    });
  };
  // Past the scale at which every stake is the largest, the loss is flat and a search would stray.
  double largest = 0;
  for (const DrawEstimate& each : estimates)
    largest = std::max(largest, kLargestStake * ruinous_stake(each, count) / each.weight);
  const double top = math::log(std::min(largest, 20.0));
  return -std::min(find_minimum(loss, top - 12, top, 10).value, loss(top));
}

/// The wealth is shared between stakes that halve, with most on the largest, which suits a count
/// near 0.
double wealth_in_advance(std::span<const DrawEstimate> estimates, double count) {
  double total = 0;
  double stake = kLargestStake;
  for (const double share : {0.5, 0.15, 0.1, 0.1, 0.05, 0.05, 0.03, 0.02}) {
    total += share * math::exp(log_wealth(estimates, count, [&](const DrawEstimate& each) {
               return stake * ruinous_stake(each, count);
             }));
    stake /= 2;
  }
  return math::log(total);
}

/// The count, between `least` and `most`, above which the `wealth` passes `limit`.
double upper_bound_from(const std::function<double(double)>& wealth, double limit, double least,
                        double most) {
  const auto excess = [&](double count) { return wealth(count) - limit; };
  const Point high{most, excess(most)};
  if (high.value <= 0) return most;
  const Point low{least, excess(least)};
  return low.value >= 0 ? least : find_root(excess, low, high, 1e-3);
}

}  // namespace

ErrorCount::ErrorCount(const Ledger& ledger, double guess) {
  const Dataset& data = ledger.data();
  const std::size_t verified = data.verified.size() - std::ranges::count(data.verified, 0);
  unknown = data.rows() - verified;
  for (const Ledger::Taken& taken : ledger.taken()) {
    if (!taken.ruling) continue;
    ++checked;
    if (taken.ruling == kCannotTell) {
      ++undecided;
      continue;
    }
    found += taken.ruling != data.labels.codes[taken.proposal.row] ? 1 : 0;
    unknown -= ledger.is_verified(taken.proposal.row) ? 0 : 1;
  }
  const auto least = static_cast<double>(found);
  const auto most = static_cast<double>(found + unknown);
  estimate = least;
  interval = {least, anytime_most = most};
  const DrawEstimates estimates = estimates_of_draws(ledger, static_cast<double>(verified));
  draws = estimates.is_any_settled ? estimates.upper.size() : 0;
  if (draws == 0 || unknown == 0) return;

  const double low = std::clamp(-mean_of_estimates(estimates.lower), least, most);
  const double high = std::clamp(mean_of_estimates(estimates.upper), least, most);
  // Unsettled rows are taken to be wrong as often as settled ones or, the more there are, as
  // guessed.
  const double unsettled = (high - low) / static_cast<double>(data.rows());
  estimate = std::min(low + unsettled * (low + (high - low) * guess), high);
  const double limit = kLogWealthInHindsight * (1 + kFewDraws / static_cast<double>(draws));
  interval = {-upper_bound_from(std::bind_front(wealth_in_hindsight, std::span(estimates.lower)),
                                limit, -low, -least),
              upper_bound_from(std::bind_front(wealth_in_hindsight, std::span(estimates.upper)),
                               limit, high, most)};
  // The rule of three: so many errors could lie in the pool with no draw meeting one.
  const double unmet = kLogWealthInAdvance * estimates.pool / static_cast<double>(draws);
  interval[1] =
      std::max(interval[1], std::min(least + static_cast<double>(undecided) + unmet, most));
  anytime_most = upper_bound_from(std::bind_front(wealth_in_advance, std::span(estimates.upper)),
                                  kLogWealthInAdvance, interval[1], most);
}

}  // namespace sturdyboost
