// The boosters that provably tolerate random flips. They build branching programs, not votes.

#include <array>

#include "boost/martingale_booster.hpp"
#include "boost/merging_booster.hpp"
#include "boost/one_against_rest.hpp"
#include "methods/common_options.hpp"
#include "methods/method.hpp"
#include "select/cross_validation.hpp"

namespace sturdyboost {
namespace {

constexpr std::array kFlipRatesTried{0.0, 0.1, 0.2, 0.3};

using Grow = BoosterFit (*)(const Settings&, const BranchingOptions&, const Problem&,
                            const Context&);

BoosterFit grow_martingale(const Settings& settings, const BranchingOptions& options,
                           const Problem& problem, const Context& context) {
  return MartingaleBooster(problem, options, settings.flag("adaptive"), context)
      .run(round_limits(settings));
}

BoosterFit grow_mmm(const Settings& settings, const BranchingOptions& options,
                    const Problem& problem, const Context& context) {
  return split_and_merge(problem, options, settings.count("rounds"), context);
}

template <Grow kGrow>
BoosterFit fit_program(const Settings& settings, const Problem& problem, const Context& context) {
  const auto trainer = [&](double flip_rate) {
    return one_against_rest(std::bind_front(
        kGrow, settings,
        BranchingOptions{flip_rate, settings.real("impurity"), tree_options(settings)}));
  };
  if (settings.has("flip_rate")) return trainer(settings.real("flip_rate"))(problem, context);

  std::vector<Trainer> candidates;
  std::ranges::transform(kFlipRatesTried, std::back_inserter(candidates), trainer);
  const std::size_t best =
      choose_trainer(problem, candidates, context.portion(0.9, "choosing the flip rate"));
  BoosterFit fit = candidates[best](problem, context.portion(0.1));
  fit.summary.options["flip_rate"] = kFlipRatesTried.at(best);
  return fit;
}

OptionSpecs branching_options(std::int64_t rounds) {
  return boosting_options(rounds, 2) +
         OptionSpecs{
             OptionSpec::real("flip_rate", std::nullopt, {0, 0.499},
                              "The share of labels that are wrong. By default it is chosen by "
                              "cross-validation."),
             OptionSpec::real(
                 "impurity", 0.03, Range::between(0, 0.5),
                 "A node is left alone once its true minority seems to be below this share."),
             criterion_option(), calibrate_option()};
}

}  // namespace

Method martingale_method() {
  return {"martingale", "Martingale boosting: a walk through layers of trees, a layer a round",
          branching_options(101) +
              OptionSpecs{OptionSpec::flag("adaptive", false,
                                           "Takes longer steps in layers with better trees.")},
          fit_program<grow_martingale>};
}

Method mmm_method() {
  OptionSpecs options = branching_options(2000);
  // Later merges change earlier rounds' leaves, so there is no round to stop early at.
  std::erase_if(options, [](const OptionSpec& spec) { return spec.info.name == "patience"; });
  return {.name = "mmm",
          .summary = "MMM: a branching program grown by splitting and merging leaves",
          .options = options,
          .fit = fit_program<grow_mmm>,
          .plans_ahead = true};
}

}  // namespace sturdyboost
