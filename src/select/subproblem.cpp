#include "select/subproblem.hpp"

#include <algorithm>
#include <utility>

namespace sturdyboost {
namespace {

Table sample_table(const Table& table, const RowSample& sample) {
  std::vector<Column> columns;
  for (const Column& column : table.columns()) {
    std::vector<double> values = sample.gather([&](std::size_t row) { return column.at(row); });
    if (is_coded(column.kind())) {
      columns.push_back(
          Column::categorical(column.name(), {values.begin(), values.end()},
                              {column.categories().begin(), column.categories().end()}));
    } else {
      columns.push_back(Column::numbers(column.name(), std::move(values)));
    }
  }
  return Table::positional(std::move(columns));
}

std::size_t affordable_rows(const Table& table, std::size_t most_rows) {
  // A sample is stored densely, which a very wide table cannot afford.
  constexpr std::size_t kMostValues = 50'000'000;
  return most_rows * table.columns().size() > kMostValues ? SIZE_MAX : most_rows;
}

}  // namespace

Subproblem::Subproblem(const Problem& whole, std::size_t most_rows, const Context& context)
    : problem_(whole),
      context_(context),
      sample_(context, whole.table().rows(), affordable_rows(whole.table(), most_rows)) {
  if (sample_.is_everything()) return;

  context_ = context.with_team(nullptr);
  table_ = sample_table(whole.table(), sample_);
  labels_ = sample_.take(whole.labels);
  weights_ = sample_.take(whole.weights);
  verified_ = sample_.take(whole.verified);
  groups_ = sample_.take(whole.groups);
  times_ = sample_.take(whole.times);
  records_ = sample_.take(whole.records);
  data_.emplace(whole.data->schema(), std::vector<const Table*>{&table_}, weights_, kValueBins,
                context_);
  problem_ = {.data = &*data_,
              .classes = whole.classes,
              .labels = labels_,
              .weights = weights_,
              .seed = whole.seed,
              .verified = verified_,
              .groups = groups_,
              .times = times_,
              .records = records_};
}

Scores sample_scores(const Scores& scores, const RowSample& sample) {
  Scores sampled(sample.size(), scores.outputs());
  for (std::size_t k = 0; k < scores.outputs(); ++k) {
    std::ranges::copy(sample.gather([own = scores[k]](std::size_t row) { return own[row]; }),
                      sampled[k]);
  }
  return sampled;
}

}  // namespace sturdyboost
