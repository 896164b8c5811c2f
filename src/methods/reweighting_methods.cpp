// Boosters that limit the weight of hard rows by other means than a potential of the margin.

#include "boost/damped_booster.hpp"
#include "boost/majority_booster.hpp"
#include "boost/one_against_rest.hpp"
#include "boost/soft_margin_booster.hpp"
#include "methods/common_options.hpp"
#include "methods/method.hpp"

namespace sturdyboost {
namespace {

BoosterFit fit_majority(const Settings& settings, const Problem& problem, const Context& context) {
  return one_against_rest([&](const Problem& binary, const Context& part) {
    return MajorityBooster(binary, settings.count("rounds"), settings.real("advantage"),
                           tree_options(settings), part)
        .run(round_limits(settings));
  })(problem, context);
}

BoosterFit fit_soft_margin(const Settings& settings, const Problem& problem,
                           const Context& context) {
  return one_against_rest([&](const Problem& binary, const Context& part) {
    return SoftMarginBooster(binary, settings.real("mistrust"), tree_options(settings), part)
        .run(round_limits(settings));
  })(problem, context);
}

BoosterFit fit_damped(const Settings& settings, const Problem& problem, const Context& context) {
  return one_against_rest([&](const Problem& binary, const Context& part) {
    return DampedBooster(binary, settings.real("damping"), tree_options(settings), part)
        .run(round_limits(settings));
  })(problem, context);
}

}  // namespace

Method boost_by_majority_method() {
  return {.name = "boost-by-majority",
          .summary = "Boost-by-majority: equal votes, and no weight for rows already won or lost",
          .options = boosting_options(101, 8) +
                     OptionSpecs{OptionSpec::real(
                                     "advantage", 0.05, Range::between(0, 0.5),
                                     "By how much each tree is expected to beat an error of 1/2."),
                                 criterion_option(), calibrate_option()},
          .fit = fit_majority,
          .plans_ahead = true};
}

Method adaboost_reg_method() {
  return {.name = "adaboost-reg",
          .summary = "AdaBoost_Reg: a soft margin for the rows that have carried most weight",
          .options =
              boosting_options(100, 8) +
              OptionSpecs{OptionSpec::real("mistrust", 0.1, {0, 100},
                                           "The penalty C on a row's influence; 0 gives AdaBoost."),
                          criterion_option(), calibrate_option()},
          .fit = fit_soft_margin,
          .revision = 1};
}

Method weightboost_method() {
  return {"weightboost", "WeightBoost: votes and weights shrink where the score is already large",
          boosting_options(100, 8) +
              OptionSpecs{OptionSpec::real("damping", 0.5, {0, 100},
                                           "The rate beta at which they shrink; 0 gives AdaBoost."),
                          criterion_option(), calibrate_option()},
          fit_damped};
}

}  // namespace sturdyboost
