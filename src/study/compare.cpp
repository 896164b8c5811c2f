#include <fmt/format.h>
#include <sturdyboost/compare.hpp>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "study/rank_test.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

struct Mean {
  double sum = 0.0;
  double count = 0.0;

  void add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return sum / count; }
};

/// Each method's mean score in one block.
using Block = std::map<std::string, Mean>;

std::string place_of(const std::string& method, const std::string& dataset, double noise) {
  return fmt::format("method {} on {} at noise {}", in_quotes(method), in_quotes(dataset),
                     number_text(noise));
}

void check(const std::vector<std::string>& methods, const CompareSettings& settings) {
  if (methods.size() < 2) {
    throw InputError(
        fmt::format("a comparison needs at least two methods, found {}", methods.size()));
  }
  if (std::isnan(settings.alpha) || settings.alpha <= 0 || settings.alpha >= 1) {
    throw OptionError("alpha", "must be between 0 and 1, got " + brief(settings.alpha));
  }
  if (!settings.control.empty() && !std::ranges::binary_search(methods, settings.control)) {
    throw OptionError("control",
                      fmt::format("must be one of {}, got {}", listed(methods, methods.size()),
                                  in_quotes(settings.control)));
  }
}

template <class Key>
Matrix means_of(const std::map<Key, Block>& blocks, std::size_t methods) {
  Matrix means(blocks.size(), methods);
  auto out = means.values().begin();
  for (const auto& [key, block] : blocks) {
    for (const auto& [method, mean] : block) *out++ = mean.value();
  }
  return means;
}

std::string conclude(const RankTest& test, double alpha) {
  const auto leaders = std::ranges::count(test.mean_ranks, test.mean_ranks.front());
  const std::string lead = listed(std::span(test.methods).first(leaders), test.methods.size()) +
                           (leaders == 1 ? " ranks first" : " share the first rank");
  if (test.blocks == 1) return lead + ", but one data set is too few to test a difference.";

  const std::string verdict =
      fmt::format(" over {} data sets (p = {})", test.blocks, brief(test.p_value));
  if (test.p_value > alpha)
    return fmt::format("{}, but no difference is significant{}.", lead, verdict);

  std::vector<std::string> better;
  std::vector<std::string> worse;
  for (const HolmTest& step : test.holm) {
    if (step.rejected) (step.z > 0 ? worse : better).push_back(step.method);
  }
  std::string holm;
  if (!worse.empty()) holm = "ahead of " + listed(worse, worse.size());
  if (!better.empty())
    holm += (holm.empty() ? "behind " : " and behind ") + listed(better, better.size());
  if (holm.empty()) holm = "apart from no single method";
  return fmt::format("{}; the methods differ{}, and Holm's test sets {} {}.", lead, verdict,
                     test.control, holm);
}

}  // namespace

Comparison compare(std::span<const Score> scores, const CompareSettings& settings) {
  std::set<std::string> names;
  std::map<std::pair<std::string, double>, Block> cells;
  for (const auto& [dataset, method, noise, value] : scores) {
    if (!std::isfinite(value) || !std::isfinite(noise)) {
      throw InputError(fmt::format("the score of {} is missing or infinite, or its noise rate is",
                                   place_of(method, dataset, noise)));
    }
    names.insert(method);
    cells[{dataset, noise}][method].add(value);
  }
  const std::vector methods(names.begin(), names.end());
  check(methods, settings);

  std::map<std::string, Block> datasets;
  for (const auto& [key, block] : cells) {
    for (const std::string& method : methods) {
      if (!block.contains(method)) {
        throw InputError(
            fmt::format("there is no score for {}; ranks need every method in every block",
                        place_of(method, key.first, key.second)));
      }
      datasets[key.first][method].add(block.at(method).value());
    }
  }

  RankTest by_dataset = rank_test(means_of(datasets, methods.size()), methods, settings);
  std::string conclusion = conclude(by_dataset, settings.alpha);
  return {settings.alpha, rank_test(means_of(cells, methods.size()), methods, settings),
          std::move(by_dataset), std::move(conclusion)};
}

}  // namespace sturdyboost
