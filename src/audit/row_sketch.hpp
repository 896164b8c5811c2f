#pragma once

// Lets a model recognise its training rows as a set, while it keeps none of them.

#include <sturdyboost/table.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "model/model_data.hpp"

namespace sturdyboost {

/// A hash of each row's values in these columns. Numbers count to single precision, so that a trip
/// through a file of text changes nothing.
std::vector<std::uint64_t> row_hashes(std::span<const Column* const> columns, std::size_t rows,
                                      const Context& context);

/// How many rows fall in each of a few hundred buckets, by a hash of their label and their values
/// in the model's most important features.
std::vector<std::int64_t> row_sketch(const ModelData& model, const Table& table,
                                     std::span<const std::int32_t> labels, const Context& context);

/// Whether two sketches are more alike than those of different rows could be. That shows once each
/// set of rows holds about a fifth of the other.
bool share_rows(std::span<const std::int64_t> one, std::span<const std::int64_t> other);

}  // namespace sturdyboost
