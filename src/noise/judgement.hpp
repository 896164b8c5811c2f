#pragma once

#include <sturdyboost/audit.hpp>

#include <cstddef>
#include <span>

#include "noise/noise_facts.hpp"
#include "noise/noise_model.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

/// Judges each label, given the log-odds of each row's true class from models that never saw it.
Audit judge_labels(const Problem& problem, const Scores& scores, const NoiseModel& noise,
                   const NoiseFacts& facts, const Context& context);

/// Extends the audit of the `kept` rows of `data` to all its rows. The model, which was trained on
/// the kept ones alone, judges the others; a row with no label gets its prediction as suggestion.
void judge_left_out_rows(Audit& audit, double caution, const Model& model, const Dataset& data,
                         std::span<const std::size_t> kept, const Runtime& runtime);

}  // namespace sturdyboost
