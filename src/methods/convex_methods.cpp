#include <sturdyboost/error.hpp>

#include "boost/newton_booster.hpp"
#include "boost/one_against_rest.hpp"
#include "boost/potential_booster.hpp"
#include "methods/common_options.hpp"
#include "methods/method.hpp"

namespace sturdyboost {
namespace {

Trainer descent(Potential potential, StepRule rule, const Settings& settings) {
  return [options = PotentialOptions{potential, rule, settings.real("learning_rate"),
                                     tree_options(settings)},
          limits = round_limits(settings)](const Problem& problem, const Context& context) {
    return PotentialBooster(problem, options, context).run(limits);
  };
}

template <class Convex>
Shape shape_of(const Settings& /*settings*/, double margin, double /*time*/) {
  return {Convex::value(margin), math::exp(Convex::log_weight(margin))};
}

BoosterFit fit_adaboost(const Settings& settings, const Problem& problem, const Context& context) {
  const Trainer samme = descent(Potential::of<Exponential>(), StepRule::kAdaBoost, settings);
  return (tree_options(settings).single_features ? one_against_rest(samme) : samme)(problem,
                                                                                    context);
}

BoosterFit fit_gentleboost(const Settings& settings, const Problem& problem,
                           const Context& context) {
  return one_against_rest(descent(Potential::of<Exponential>(), StepRule::kLeafMeans, settings))(
      problem, context);
}

BoosterFit fit_madaboost(const Settings& settings, const Problem& problem, const Context& context) {
  const std::string& step = settings.choice("step");
  const StepRule other_rule = step == "adaboost" ? StepRule::kAdaBoost : StepRule::kLineSearch;
  const StepRule rule = step == "half" ? StepRule::kHalf : other_rule;
  return one_against_rest(descent(Potential::of<CappedExponential>(), rule, settings))(problem,
                                                                                       context);
}

BoosterFit fit_hingeboost(const Settings& settings, const Problem& problem,
                          const Context& context) {
  return one_against_rest(descent(Potential::of<Hinge>(), StepRule::kShrinking, settings))(problem,
                                                                                           context);
}

BoosterFit fit_logitboost(const Settings& settings, const Problem& problem,
                          const Context& context) {
  const std::string& form = settings.choice("form");
  if (form == "coordinate") {
    return one_against_rest(descent(Potential::of<Logistic>(), StepRule::kLineSearch, settings))(
        problem, context);
  }
  NewtonOptions options = newton_options(settings, problem, context);
  if (options.tree.single_features)
    throw OptionError("base", "can be features only in the coordinate form");
  if (form == "clipped") {
    options.response_limit = settings.real("z_max");
    options.from_prior = false;
  }
  return NewtonBooster(problem, options, context).run(round_limits(settings));
}

}  // namespace

Method adaboost_method() {
  return {"adaboost", "AdaBoost, and SAMME for more than two classes",
          boosting_options(50, 2) + OptionSpecs{learning_rate_option(1), criterion_option(),
                                                base_option(), calibrate_option()},
          fit_adaboost, shape_of<Exponential>};
}

Method gentleboost_method() {
  return {.name = "gentleboost",
          .summary = "GentleBoost: regression trees on AdaBoost's weights",
          .options =
              boosting_options(100, 8) + OptionSpecs{learning_rate_option(0.1), calibrate_option()},
          .fit = fit_gentleboost,
          .shape = shape_of<Exponential>,
          .revision = 1};
}

Method madaboost_method() {
  return {"madaboost", "MadaBoost: AdaBoost with a cap on each row's weight",
          boosting_options(100, 8) +
              OptionSpecs{OptionSpec::choice("step", {"half", "adaboost", "line-search"},
                                             "How a tree's votes are set."),
                          learning_rate_option(1), criterion_option(), base_option(),
                          calibrate_option()},
          fit_madaboost, shape_of<CappedExponential>};
}

Method hingeboost_method() {
  return {"hingeboost", "Shrinking steps down the hinge loss of support vector machines",
          boosting_options(100, 8) + OptionSpecs{learning_rate_option(1), criterion_option(),
                                                 base_option(), calibrate_option()},
          fit_hingeboost, shape_of<Hinge>};
}

Method logitboost_method() {
  return {"logitboost", "LogitBoost: Newton steps on the log loss, as in other gradient boosters",
          boosting_options(100, 31) + newton_step_options(0.05) +
              OptionSpecs{OptionSpec::choice(
                              "form", {"newton", "clipped", "coordinate"},
                              "Plain Newton steps; those with a bounded working response, from "
                              "even odds; or voting trees with a line search."),
                          OptionSpec::real("z_max", 4, {1, 1e12}, "The bound of the clipped form."),
                          criterion_option(), base_option(), calibrate_option()},
          fit_logitboost, shape_of<Logistic>};
}

}  // namespace sturdyboost
