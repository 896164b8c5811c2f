#include <algorithm>
#include <array>
#include <span>

#include "boost/one_against_rest.hpp"
#include "boost/timed_booster.hpp"
#include "methods/common_options.hpp"
#include "methods/method.hpp"
#include "select/cross_validation.hpp"
#include "support/math.hpp"

namespace sturdyboost {
namespace {

constexpr std::array kEpsilonsTried{0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.26, 0.33};
/// Epsilon is chosen with the first, and then the others are tried.
constexpr std::array kThetasTried{1.0, 0.2, 2.0};

Timetable timetable_of(const Settings& settings) {
  constexpr double kTypicalEpsilon = 0.1;
  const double epsilon = settings.has("epsilon") ? settings.real("epsilon") : kTypicalEpsilon;
  if (!settings.has("sigma_f")) return Timetable::brown(epsilon);
  return Timetable::robust(epsilon, settings.has("theta") ? settings.real("theta") : 0,
                           settings.real("sigma_f"));
}

Shape timed_shape(const Settings& settings, double margin, double time) {
  const Timetable::Moment now = timetable_of(settings).at(time);
  const double z = (margin - now.centre) / now.width;
  return {math::erfc(z) / 2, math::exp(-z * z)};
}

Trainer timed_trainer(const Settings& settings) {
  return one_against_rest(
      [options =
           TimedOptions{timetable_of(settings), settings.flag("adaptive"), tree_options(settings)},
       limits = round_limits(settings)](const Problem& problem, const Context& context) {
        return TimedBooster(problem, options, context).run(limits);
      });
}

/// A fit that stalls, runs out of rounds or ends with one tree says so in a note.
bool ended_well(const TrainingSummary& summary) { return summary.notes.empty(); }

Settings with_best(const std::vector<Options>& changes, const Settings& settings,
                   const Problem& problem, const Context& context) {
  std::vector<Trainer> candidates;
  candidates.reserve(changes.size());
  for (const Options& change : changes) candidates.push_back(timed_trainer(settings.with(change)));
  return settings.with(changes[choose_trainer(problem, candidates, context, ended_well)]);
}

/// Unless their size is given, stumps are tried too: larger trees can fit the noise of a small
/// table.
std::vector<Options> epsilons_and_sizes(const Settings& settings) {
  const bool size_is_given = settings.given().contains("leaves") || settings.count("max_depth") > 0;
  std::vector<Options> changes;
  for (const double epsilon : kEpsilonsTried) {
    if (!size_is_given) changes.push_back({{"epsilon", epsilon}, {"leaves", 2}});
    changes.push_back({{"epsilon", epsilon}});
  }
  return changes;
}

std::vector<Options> thetas() {
  std::vector<Options> changes(kThetasTried.size());
  std::ranges::transform(kThetasTried, changes.begin(),
                         [](double theta) { return Options{{"theta", theta}}; });
  return changes;
}

BoosterFit fit_timed(const Settings& given, const Problem& problem, const Context& context) {
  const bool lacks_theta = given.has("sigma_f") && !given.has("theta");
  const bool searches = !given.has("epsilon") && !given.flag("adaptive");
  Settings settings =
      lacks_theta ? given.with({{"theta", searches ? kThetasTried.front() : 0.0}}) : given;
  if (searches) {
    // Adapting keeps the final fit from stalling where the folds, with fewer rows, did not.
    settings = with_best(epsilons_and_sizes(given), settings.with({{"adaptive", true}}), problem,
                         context.portion(lacks_theta ? 0.6 : 0.85, "choosing epsilon"));
    if (lacks_theta)
      settings = with_best(thetas(), settings, problem, context.portion(0.25, "choosing theta"));
  } else if (!given.has("epsilon")) {
    settings = settings.with({{"epsilon", kEpsilonsTried.front()}});
  }
  BoosterFit fit = timed_trainer(settings)(problem, context.portion(searches ? 0.15 : 1));
  fit.summary.options = settings.given();
  return fit;
}

OptionSpecs timed_options(const OptionSpecs& own) {
  return boosting_options(1000, 4) +
         OptionSpecs{
             OptionSpec::real("epsilon", std::nullopt, Range::between(0, 0.5),
                              "The training error to aim for: a little above the share of wrong "
                              "labels. By default it is chosen by cross-validation.")} +
         own +
         OptionSpecs{OptionSpec::flag(
                         "adaptive", false,
                         "Raises epsilon by 0.01 whenever training is stuck. Unless epsilon is "
                         "given, it then starts at 0.01, with no cross-validation."),
                     criterion_option(), base_option(), calibrate_option()};
}

}  // namespace

Method robustboost_method() {
  return {
      "robustboost", "RobustBoost: gives up on rows that it cannot get right in the time left",
      timed_options(
          {OptionSpec::real("theta", std::nullopt, {0, 100},
                            "The margin to aim for. By default it is chosen along with epsilon, "
                            "and is 0 if that is given."),
           OptionSpec::real("sigma_f", 0.1, {1e-6, 100}, "The potential's width at the end.")}),
      fit_timed, timed_shape};
}

Method brownboost_method() {
  return {"brownboost", "BrownBoost: RobustBoost's forerunner, with no margin to aim for",
          timed_options({}), fit_timed, timed_shape};
}

}  // namespace sturdyboost
