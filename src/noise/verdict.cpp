#include "noise/verdict.hpp"

#include <algorithm>

#include "noise/noise_model.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

constexpr double kNegligibleRate = 0.005;
constexpr double kLargeOverlap = 0.12;

bool is_settled(const Audit& audit) {
  return audit.noise_rate_interval[1] - audit.noise_rate_interval[0] < 0.1;
}

std::string on_the_rate(const Audit& audit, const NoiseFacts& facts, double overlap) {
  if (std::ranges::count(facts.trusted, 0) == 0)
    return "No label could be judged: all are trusted, or have too few rows.";
  const auto [low, high] = audit.noise_rate_interval;
  const std::string range = "between " + percent(low) + " and " + percent(high);
  const std::string rate = percent(audit.noise_rate);
  if (facts.rate)
    return "You stated that " + rate + " of the labels are wrong. With the data, that puts it " +
           range + ".";
  if (!facts.matrix.empty())
    return "Given the noise that you stated, about " + rate + " of the labels are wrong.";
  const std::string hidden = overlap < kLargeOverlap
                                 ? ""
                                 : " But the classes overlap: about " + percent(overlap) +
                                       " of the rows are hard cases, and the data leaves open how "
                                       "many of those are mislabelled. "
                                       "The first suspects are still the ones to check.";
  if (high < 4 * kNegligibleRate && low < kNegligibleRate) {
    return (hidden.empty() ? "The labels look clean" : "The clear cases look clean") +
           std::string(": at most ") + percent(high) + " of them are wrong." + hidden;
  }
  if (low >= kNegligibleRate && is_settled(audit)) {
    return "About " + rate + " of the labels are wrong (very likely " + range + ")." + hidden;
  }
  const std::string guess = audit.noise_rate < kNegligibleRate
                                ? "The best guess is that the labels are clean"
                                : "The best guess is that " + rate + " of the labels are wrong";
  return guess + ", but the data leaves the rate open: it may be anywhere " + range +
         ". The classes overlap, or the rows are few, so a wrong label looks much like a hard "
         "case. "
         "Checking some rows chosen at random, and marking them as verified, narrows it.";
}

/// Empty unless the rate is settled and one confusion stands out from the mean of the others.
std::string on_the_pattern(const Audit& audit) {
  const Mistake worst = most_common_mistake(audit.noise_matrix);
  if (!is_settled(audit) || audit.noise_rate_interval[0] < kNegligibleRate || worst.chance < 0.03 ||
      worst.chance < 2 * worst.mean_of_others)
    return "";
  return " The most common mistake: about " + percent(worst.chance) +
         " of the rows that are truly " + in_quotes(audit.classes[worst.true_class]) +
         " are labelled " + in_quotes(audit.classes[worst.label]) + ".";
}

}  // namespace

std::string verdict(const Audit& audit, const NoiseFacts& facts, double overlap) {
  return on_the_rate(audit, facts, overlap) + on_the_pattern(audit) +
         (facts.has_verified_rows
              ? " If the verified rows were the suspects of an earlier audit, more wrong labels "
                "may be left than this says: those rows were the evidence of noise. State the "
                "remaining rate."
              : "");
}

}  // namespace sturdyboost
