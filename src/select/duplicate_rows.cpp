#include "select/duplicate_rows.hpp"

#include <array>
#include <cmath>

#include "support/math.hpp"
#include "support/random.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kBins = kValueBins + 1;

/// Each row's sum of `term(feature, bin)` over every `step`-th feature, wrapping round.
template <class Term>
std::vector<std::uint64_t> sum_over_features(const BinnedData& data, const Context& context,
                                             const Term& term, std::size_t first = 0,
                                             std::size_t step = 1) {
  std::vector<std::uint64_t> sums(data.rows());
  std::uint64_t of_usual_bins = 0;
  for (std::size_t feature = first; feature < data.schema().features.size(); feature += step) {
    if (data.schema().features[feature].ignored) continue;
    std::array<std::uint64_t, kBins> terms{};
    for (std::size_t bin = 0; bin < data.bins(feature); ++bin) terms[bin] = term(feature, bin);
    if (const Bin* const bins = data.columns().dense(feature)) {
      parallel_rows(context, sums.size(),
                    [bins, in = terms.data(), out = sums.data()](std::size_t row)
                        STURDYBOOST_INLINE { out[row] += in[bins[row]]; });
      continue;
    }
    const BinColumns::Exceptions& column = data.columns().sparse(feature);
    of_usual_bins += terms[column.usual];
    for (std::size_t i = 0; i < column.rows.size(); ++i) {
      sums[column.rows[i]] += terms[column.bins[i]] - terms[column.usual];
    }
  }
  for (std::uint64_t& sum : sums) sum += of_usual_bins;
  return sums;
}

}  // namespace

std::vector<std::uint64_t> pattern_hashes(const BinnedData& data, const Context& context) {
  return sum_over_features(data, context, [](std::size_t feature, std::size_t bin) {
    return mix(0, feature * kBins + bin);
  });
}

std::vector<std::uint64_t> pattern_coordinates(const BinnedData& data, std::size_t axis,
                                               std::size_t axes, const Context& context) {
  const auto offset = [&data](std::size_t feature, std::size_t bin) {
    const std::uint64_t place =
        data.is_categorical(feature) ? mix(feature, bin) % kBins : bin * kBins / data.bins(feature);
    return mix(1, feature) % 2 == 0 ? place : kBins - place;
  };
  return sum_over_features(data, context, offset, axis, axes);
}

std::vector<double> log_expected_repeats(const BinnedData& data, const Context& context) {
  const std::size_t features = data.schema().features.size();
  std::vector<std::size_t> starts{0};
  for (std::size_t feature = 0; feature < features; ++feature)
    starts.push_back(starts.back() + data.bins(feature));
  std::vector<std::int64_t> counts(starts.back());
  context.parallel_for(features, [&](std::size_t feature) {
    std::int64_t* const own = &counts[starts[feature]];
    if (const Bin* const bins = data.columns().dense(feature)) {
      for (const Bin bin : std::span(bins, data.rows())) ++own[bin];
      return;
    }
    const BinColumns::Exceptions& column = data.columns().sparse(feature);
    for (const Bin bin : column.bins) ++own[bin];
    own[column.usual] += static_cast<std::int64_t>(data.rows() - column.rows.size());
  });
  context.sum_over_team(counts);

  constexpr double kUnit = 0x1p-20;
  const double log_rows = math::log(static_cast<double>(RowPlaces(context, data.rows()).total()));
  const auto surprises =
      sum_over_features(data, context, [&](std::size_t feature, std::size_t bin) {
        const double log_count = math::log(static_cast<double>(counts[starts[feature] + bin]));
        return static_cast<std::uint64_t>(std::llround((log_rows - log_count) / kUnit));
      });
  std::vector<double> result(surprises.size());
  for (std::size_t row = 0; row < result.size(); ++row) {
    result[row] = log_rows - static_cast<double>(surprises[row]) * kUnit;
  }
  return result;
}

}  // namespace sturdyboost
