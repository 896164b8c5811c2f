#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "methods/settings.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

class TrainingSet;
struct AuditedFit;

struct Shape {
  double potential;
  double weight;
};

struct Method {
  std::string name;
  std::string summary;
  std::vector<OptionSpec> options;
  BoosterFit (*fit)(const Settings& settings, const Problem& problem, const Context& context);
  /// Null unless the method has a potential of the margin and the time.
  Shape (*shape)(const Settings& settings, double margin, double time) = nullptr;
  /// Whether it can use what the user knows of the noise.
  bool models_noise = false;
  /// Whether its first rounds depend on how many are asked for.
  bool plans_ahead = false;
  /// Whether the number of bins follows the size of the table, unless the user sets it.
  bool chooses_bins = false;
  /// Raised whenever a release changes what the method predicts, so that a study runs its cells
  /// again.
  std::uint64_t revision = 0;
  /// Null unless the method audits the labels as it trains.
  AuditedFit (*fit_and_audit)(const Settings& settings, TrainingSet& rows, const Problem& problem,
                              const Context& context) = nullptr;

  [[nodiscard]] Settings settings(const Options& given) const { return {name, options, given}; }
  [[nodiscard]] Trainer trainer(const Settings& settings) const {
    return [fit = fit, settings](const Problem& problem, const Context& context) {
      return fit(settings, problem, context);
    };
  }
};

/// An empty name gives the default. Throws for an unknown one.
const Method& find_method(std::string_view name);

/// The methods that peeling can wrap.
std::span<const Method> plain_boosters();

Method sturdy_method();
Method noise_aware_method();
Method adaboost_method();
Method logitboost_method();
Method gentleboost_method();
Method madaboost_method();
Method hingeboost_method();
Method robustboost_method();
Method brownboost_method();
Method boost_by_majority_method();
Method adaboost_reg_method();
Method weightboost_method();
Method martingale_method();
Method mmm_method();
Method margin_peeling_method();
Method wm_peeling_method();

}  // namespace sturdyboost
