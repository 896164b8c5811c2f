#include "report/study_report/comparison_text.hpp"

#include "support/wording.hpp"

#include <algorithm>

namespace sturdyboost {
namespace {

std::string p_text(double p_value) { return p_value < 1e-4 ? "< 0.0001" : fixed(p_value, 4); }

std::string statistic(std::string_view name, double value, double p_value) {
  return fmt::format("{} {} (p {}{})", name, fixed(value, 4), p_value < 1e-4 ? "" : "= ",
                     p_text(p_value));
}

RankText describe_test(const RankTest& test, std::string heading) {
  RankText text{&test, std::move(heading), {{"method", "mean rank", "Holm's p", ""}}, {}};
  for (std::size_t j = 0; j < test.methods.size(); ++j) {
    const auto step = std::ranges::find(test.holm, test.methods[j], &HolmTest::method);
    const bool is_control = step == test.holm.end();
    std::string verdict;
    if (!is_control && step->rejected) verdict = step->z > 0 ? "worse" : "better";
    text.table.push_back({printable(test.methods[j]), fixed(test.mean_ranks[j], 4),
                          is_control ? "control" : p_text(step->adjusted_p_value), verdict});
  }
  if (test.blocks < 2) return text;
  text.statistics = {
      statistic("Friedman's chi-squared", test.friedman_chi2, test.friedman_p_value),
      statistic("Corrected for ties", test.tie_corrected_chi2, test.tie_corrected_p_value),
      statistic("Iman and Davenport's F", test.iman_davenport_f, test.p_value),
      "Nemenyi's critical difference " + fixed(test.critical_difference, 3)};
  return text;
}

}  // namespace

std::vector<RankText> describe(const Comparison& comparison) {
  const RankTest& coarse = comparison.by_dataset;
  const RankTest& fine = comparison.by_dataset_and_noise;
  std::vector texts{describe_test(coarse, "Ranks in " + counted(coarse.blocks, "data set"))};
  if (fine.blocks == coarse.blocks) return texts;
  texts[0].heading += ", averaged over noise rates";
  texts.push_back(describe_test(
      fine, fmt::format("Ranks in {} of data set by noise rate", counted(fine.blocks, "block"))));
  texts[1].statistics.emplace_back("These blocks share data, so the p-values are too small.");
  return texts;
}

std::string comparison_text(const Comparison& comparison) {
  std::string text;
  for (const RankText& part : describe(comparison)) {
    text += fmt::format("{}\n{}", part.heading, aligned(part.table, "lrrl"));
    for (const std::string& line : part.statistics) text += line + "\n";
    text += "\n";
  }
  return fmt::format("{}{}\n", text, printable(comparison.conclusion));
}

}  // namespace sturdyboost
