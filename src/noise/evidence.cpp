#include "noise/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "select/losses.hpp"
#include "support/random.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kMostRows = 30'000;
constexpr std::size_t kMostScores = 3'000'000;

/// Past about this many rows an estimate errs more by the blend's form than by chance, so further
/// rows count for less and less.
constexpr double kRowsToMisfit = 8'000;

/// A sampled row that stands for all its copies.
struct Witness {
  std::size_t position;
  double weight;
  std::uint64_t record;
};

std::vector<Witness> witnesses_in(const Problem& problem, const RowSample& sample) {
  const std::vector<double> weights = sample.take(problem.weights);
  const std::vector<std::uint64_t> records = sample.take(problem.records);
  const std::vector<std::int32_t> labels = sample.take(problem.labels);
  std::vector<Witness> witnesses;
  std::unordered_map<std::uint64_t, std::size_t> places(records.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (weights[i] == 0) continue;
    const std::uint64_t key = records.empty() ? i : mix(records[i], labels[i]);
    const auto [place, is_new] = places.try_emplace(key, witnesses.size());
    if (is_new) witnesses.push_back({i, 0, records.empty() ? mix(sample.size(), i) : records[i]});
    witnesses[place->second].weight += weights[i];
  }
  return witnesses;
}

template <class Item>
void append(std::vector<Item>& to, const std::vector<Item>& sampled,
            std::span<const Witness> witnesses) {
  for (const Witness& witness : witnesses.first(sampled.empty() ? 0 : witnesses.size()))
    to.push_back(sampled[witness.position]);
}

double median_of(std::vector<double> values) {
  if (values.empty()) return 1;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// A heavy record is still one witness, so it is cut to twice the usual weight of its class. The
/// classes keep their totals, and the labels of one record, as in a table of counts, their ratio.
std::vector<double> evened_weights(std::span<const double> weights,
                                   std::span<const std::int32_t> labels,
                                   std::span<const std::uint64_t> records, std::size_t classes) {
  std::vector<double> evened(weights.begin(), weights.end());
  if (std::ranges::adjacent_find(weights, std::not_equal_to()) == weights.end()) return evened;
  std::vector<std::vector<double>> by_class(classes);
  for (std::size_t i = 0; i < weights.size(); ++i) by_class[labels[i]].push_back(weights[i]);
  std::vector<double> usual(classes);
  std::ranges::transform(by_class, usual.begin(), median_of);
  std::unordered_map<std::uint64_t, double> heaviest;
  for (std::size_t i = 0; i < weights.size(); ++i)
    heaviest[records[i]] = std::max(heaviest[records[i]], weights[i] / usual[labels[i]]);
  const bool has_counts = 10 * heaviest.size() < 9 * weights.size();
  std::vector<double> before(classes);
  std::vector<double> after(classes);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    before[labels[i]] += weights[i];
    after[labels[i]] += evened[i] *= std::min(1.0, 2 / heaviest[records[i]]);
  }
  for (std::size_t i = 0; i < weights.size() && !has_counts; ++i)
    evened[i] *= before[labels[i]] / after[labels[i]];
  return evened;
}

/// The verified rows that `sample` lacks: they are too few and too telling to leave to chance.
RowSample other_verified_rows(const Problem& problem, const RowSample& sample,
                              const Context& context) {
  std::vector<std::uint8_t> wanted(problem.verified.begin(), problem.verified.end());
  for (const RowSample::Member& member :
       sample.members().first(wanted.empty() ? 0 : sample.members().size()))
    wanted[member.row] = 0;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < wanted.size(); ++row) {
    if (wanted[row] != 0) rows.push_back(row);
  }
  return RowSample::among(context, problem.rows(), rows, sample.size() / 4);
}

}  // namespace

Evidence::Evidence(const Problem& problem, std::span<const Scores> held_out, const Context& context)
    : classes(problem.classes.size()) {
  std::vector samples{
      RowSample(context, problem.rows(), std::min(kMostRows, kMostScores / classes))};
  if (!samples[0].is_everything())
    samples.push_back(other_verified_rows(problem, samples[0], context));
  std::vector<std::vector<Witness>> witnesses;
  std::vector<std::uint64_t> records;
  for (const RowSample& sample : samples) {
    witnesses.push_back(witnesses_in(problem, sample));
    append(labels, sample.take(problem.labels), witnesses.back());
    append(verified, sample.take(problem.verified), witnesses.back());
    for (const Witness& witness : witnesses.back()) {
      weights.push_back(witness.weight);
      records.push_back(witness.record);
    }
  }
  for (const Scores& all : held_out) {
    Scores& kept = members.emplace_back(rows(), all.outputs());
    for (std::size_t k = 0; k < all.outputs(); ++k) {
      std::vector<double> scores;
      for (std::size_t i = 0; i < samples.size(); ++i)
        append(scores, samples[i].gather([&](std::size_t row) { return all[k][row]; }),
               witnesses[i]);
      std::ranges::copy(scores, kept[k]);
    }
  }
  weights = evened_weights(weights, labels, records, classes);
  weigh(witnesses[0].size(), context.with_team(nullptr));
}

void Evidence::weigh(std::size_t fair_rows, const Context& context) {
  weights = capped_weights(weights, context);
  const auto count = static_cast<double>(rows());
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
  for (double& weight : weights) weight /= mean;
  fair_weight = std::accumulate(weights.begin(), weights.begin() + fair_rows, 0.0);
  independent_rows =
      count * count / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  const double excess = independent_rows * telling_share() / kRowsToMisfit;
  worth = independent_rows / count / std::sqrt(1 + excess * excess);
}

double Evidence::telling_share() const {
  std::vector<double> totals(classes);
  for (std::size_t row = 0; row < rows(); ++row) totals[labels[row]] += weights[row];
  return std::clamp(3 * (1 - std::ranges::max(totals) / static_cast<double>(rows())), 1e-3, 1.0);
}

double Evidence::signal() const {
  if (is_calibrated) return std::numeric_limits<double>::infinity();
  double covariance = 0;
  double variance = 0;
  const auto count = static_cast<double>(rows());
  for (std::size_t k = 0; k < members.front().outputs(); ++k) {
    const std::size_t own = classes == 2 ? 1 : k;
    std::vector<double> scores(rows());
    for (const Scores& member : members)
      std::ranges::transform(scores, std::span(member[k], rows()), scores.begin(), std::plus());
    const double mean =
        std::inner_product(scores.begin(), scores.end(), weights.begin(), 0.0) / count;
    double share = 0;
    for (std::size_t row = 0; row < rows(); ++row)
      share += std::cmp_equal(labels[row], own) ? weights[row] / count : 0;
    for (std::size_t row = 0; row < rows(); ++row) {
      const double gap = weights[row] * (scores[row] - mean);
      covariance += std::cmp_equal(labels[row], own) ? gap : 0;
      variance += gap * gap * share * std::max(1 - share, 0.0);
    }
  }
  return covariance / (std::sqrt(variance) + 1e-6);
}

}  // namespace sturdyboost
