#include <algorithm>
#include <array>

#include "boost/peeling.hpp"
#include "methods/common_options.hpp"
#include "methods/method.hpp"
#include "select/cross_validation.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

/// The first removes nothing, so it wins a tie.
constexpr std::array kMarginsTried{-1.0, -0.4, -0.2, -0.1, -0.05, 0.0, 0.05, 0.1};

/// Weighted-misclassification peeling states its threshold as the share of votes against a row.
double to_margin(PeelingVotes votes, double threshold) {
  return votes == PeelingVotes::kAsFitted ? threshold : 1 - 2 * threshold;
}
double to_threshold(PeelingVotes votes, double margin) {
  return votes == PeelingVotes::kAsFitted ? margin : (1 - margin) / 2;
}

bool has_option(const OptionSpecs& specs, std::string_view name) {
  return std::ranges::any_of(specs,
                             [name](const OptionSpec& spec) { return spec.info.name == name; });
}

/// Every booster's further options. They are handed on, and have the chosen booster's defaults.
OptionSpecs boosters_options(const OptionSpecs& own) {
  OptionSpecs specs;
  for (const Method& booster : plain_boosters()) {
    for (OptionSpec spec : booster.options) {
      if (has_option(own, spec.info.name) || has_option(specs, spec.info.name)) continue;
      spec.info.default_value.reset();
      spec.info.help = "For a booster that has this option. " + spec.info.help;
      specs.push_back(std::move(spec));
    }
  }
  return specs;
}

/// A first fit that can memorise the table finds nothing to remove, so few rows get smaller trees.
std::int64_t leaves_of_first_fit(const Problem& problem, const Context& context) {
  constexpr std::size_t kRowsPerLeaf = 250;
  const std::size_t rows = RowPlaces(context, problem.rows()).total();
  return static_cast<std::int64_t>(std::max(rows / kRowsPerLeaf, problem.classes.size()));
}

Peeling plan(PeelingVotes votes, const Settings& settings, std::int64_t first_leaves) {
  const Method& booster =
      *std::ranges::find(plain_boosters(), settings.choice("booster"), &Method::name);
  const OptionSpecs any_boosters = boosters_options({OptionSpec::flag("calibrate", true, "")});
  Options handed_on{{"rounds", settings.values().at("rounds")}};
  if (settings.count("max_depth") == 0) handed_on["leaves"] = settings.values().at("leaves");
  for (const auto& [name, value] : settings.given()) {
    if (has_option(any_boosters, name)) handed_on[name] = value;
  }
  const Settings second = booster.settings(handed_on);
  Options first{{"rounds", settings.values().at("peel_rounds")}};
  if (!settings.given().contains("leaves") && settings.count("max_depth") == 0) {
    first["leaves"] = std::min(first_leaves, static_cast<std::int64_t>(settings.count("leaves")));
  }
  return {booster.trainer(second.with(first)), booster.trainer(second), votes,
          to_margin(votes, settings.real("threshold"))};
}

template <PeelingVotes kVotes>
BoosterFit fit_peeling(const Settings& settings, const Problem& problem, const Context& context) {
  Peeling peeling = plan(kVotes, settings, leaves_of_first_fit(problem, context));
  if (!settings.flag("tune_threshold")) return peel(peeling, problem, context);

  std::vector<Trainer> candidates;
  for (const double margin : kMarginsTried) {
    peeling.least_margin = margin;
    candidates.emplace_back(std::bind_front(peel, peeling));
  }
  const std::size_t best =
      choose_trainer(problem, candidates, context.portion(0.9, "choosing the threshold"));
  BoosterFit fit = candidates[best](problem, context.portion(0.1));
  fit.summary.options["threshold"] = to_threshold(kVotes, kMarginsTried.at(best));
  fit.summary.options["tune_threshold"] = false;
  return fit;
}

OptionSpecs peeling_options(const OptionSpec& threshold) {
  std::vector<std::string> boosters;
  for (const Method& booster : plain_boosters()) boosters.push_back(booster.name);
  std::ranges::sort(boosters);
  const OptionSpecs own =
      OptionSpecs{
          OptionSpec::choice("booster", boosters, "The method of both fits."),
          OptionSpec::integer("peel_rounds", 50, kRoundsAllowed,
                              "The rounds of the first fit, which finds the rows to remove."),
          threshold,
          OptionSpec::flag("tune_threshold", false, "Chooses the threshold by cross-validation.")} +
      boosting_options(300, 8) + OptionSpecs{calibrate_option()};
  return own + boosters_options(own);
}

}  // namespace

Method margin_peeling_method() {
  return {"margin-peeling", "Removes the rows that a first fit gets wrong, and fits again",
          peeling_options(OptionSpec::real(
              "threshold", 0, {-1, 1},
              "A row is removed if its margin, as a share of all votes, is below this.")),
          fit_peeling<PeelingVotes::kAsFitted>};
}

Method wm_peeling_method() {
  return {"wm-peeling",
          "Removes the rows that most of a first fit's trees get wrong, and fits again",
          peeling_options(
              OptionSpec::real("threshold", 0.5, {0, 1},
                               "A row is removed if more than this share of the trees, weighted by "
                               "their accuracy, get it wrong.")),
          fit_peeling<PeelingVotes::kByAccuracy>};
}

}  // namespace sturdyboost
