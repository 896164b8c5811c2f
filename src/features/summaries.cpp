#include "features/summaries.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace sturdyboost {
namespace {

bool is_summarised_whole(const Feature& feature) {
  return feature.kind == ColumnKind::kText || feature.kind == ColumnKind::kVector;
}

bool is_blank(const Column& column) {
  for (std::size_t row = 0; row < column.rows(); ++row) {
    if (is_coded(column.kind()) ? !column.string_at(row).empty() : !std::isnan(column.at(row)))
      return false;
  }
  return true;
}

/// The column as the feature's kind. A column with no values may have come as any.
Column as_trained(const Column& column, const Feature& feature) {
  const bool is_text = feature.kind == ColumnKind::kText;
  if (!is_summarised_whole(feature)) return column;
  if (is_text && is_coded(column.kind())) return column.as_free_text();
  if (!is_text && column.width() == feature.width) return column;
  if (!is_blank(column)) {
    throw InputError(fmt::format(
        "column {} held {} in training, but now does not", in_quotes(feature.name),
        is_text ? std::string("text") : fmt::format("vectors of {} numbers", feature.width)));
  }
  return is_text ? Column::categorical(feature.name, std::vector(column.rows(), kMissingCode), {})
                 : Column::vectors(feature.name, std::vector(column.rows() * feature.width, NAN),
                                   feature.width);
}

}  // namespace

Scores VectorEntries::score(const Column& vectors, const Context& /*context*/) const {
  Scores entries(vectors.rows(), count);
  for (std::size_t i = 0; i < count; ++i)
    vectors.component(i).read(0, {entries[i], entries.rows()});
  return entries;
}

const WordScorer* Summaries::words_of(std::size_t feature) const {
  for (const auto& [source, by] : parts) {
    const auto* const words = std::get_if<WordScorer>(by.get());
    if (source == feature && words != nullptr) return words;
  }
  return nullptr;
}

Schema Summaries::widen(const Schema& inputs, std::size_t outputs) const {
  Schema wide{inputs.features, true};
  for (Feature& feature : wide.features) feature.ignored |= is_summarised_whole(feature);
  for (const auto& [source, by] : parts) {
    const auto* const entries = std::get_if<VectorEntries>(by.get());
    if (entries == nullptr && !std::holds_alternative<LevelScorer>(*by))
      wide.opinions.push_back(wide.features.size());
    const std::size_t count = entries != nullptr ? entries->count : outputs;
    wide.features.insert(wide.features.end(), count, Feature{inputs.features[source].name});
    wide.sources.insert(wide.sources.end(), count, source);
  }
  return wide;
}

Table Summaries::widen(const Schema& inputs, const Table& table, const Context& context) const {
  const std::vector<const Column*> columns = inputs.columns_in(table);
  std::vector<Scores> scores;
  for (auto part = parts.begin(); part != parts.end();) {
    const std::size_t source = part->source;
    Column read = as_trained(*columns[source], inputs.features[source]);
    for (; part != parts.end() && part->source == source; ++part) {
      const Summariser& by = *part->by;
      const bool reads_strings =
          std::holds_alternative<WordScorer>(by) || std::holds_alternative<LevelScorer>(by);
      if (!reads_strings && is_coded(read.kind())) {
        EncoderName known = encoder;
        read = encoded(read, known, context.portion(0));
      }
      scores.push_back(std::visit([&](const auto& each) { return each.score(read, context); }, by));
    }
  }
  return with_scores(inputs, table, std::move(scores));
}

Table with_scores(const Schema& inputs, const Table& table, std::vector<Scores> scores) {
  const std::vector<const Column*> own = inputs.columns_in(table);
  std::vector<Column> columns;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const bool is_read = own[i] != nullptr && !is_summarised_whole(inputs.features[i]);
    columns.push_back(is_read ? *own[i] : Column::sparse_view("", {}, {}, table.rows()));
  }
  const auto owner = std::make_shared<const std::vector<Scores>>(std::move(scores));
  for (const Scores& summary : *owner) {
    for (std::size_t k = 0; k < summary.outputs(); ++k)
      columns.push_back(Column::view("", summary[k], table.rows(), 1, owner));
  }
  return Table::positional(std::move(columns));
}

}  // namespace sturdyboost
