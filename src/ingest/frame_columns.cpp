#include "ingest/frame_columns.hpp"

#include "ingest/column_typer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sturdyboost {
namespace {

struct FrameSetting {
  explicit FrameSetting(const OnNote& on_note) : notes(on_note) {}

  TableHeader header{.format = FileFormat::kFrame, .decimal_mark = std::nullopt};
  ReadOptions options;
  FileNotes notes;
  TableSetting table{header, options, notes};
};

}  // namespace

Column read_frame_column(const std::string& name, Cells cells, std::size_t rows,
                         FrameColumnHints hints, const OnNote& on_note) {
  FrameSetting frame(on_note);
  ColumnTyper typer(name, frame.table, {});
  if (hints.is_text == true) return typer.column(cells, rows, ColumnKind::kText);
  ColumnKind kind = typer.find_kind(cells, hints.declared);
  if (kind == ColumnKind::kText && hints.is_text == false) kind = ColumnKind::kCategory;
  return typer.column(cells, rows, kind, kind != hints.declared);
}

Column read_frame_column(const Feature& trained, Cells cells, std::size_t rows,
                         const OnNote& on_note) {
  FrameSetting frame(on_note);
  ColumnTyper typer(trained.name, frame.table, trained.spec);
  typer.expect(trained.categories);
  typer.expect(trained.pooled);
  return typer.column(cells, rows, trained.kind);
}

Column without_missing_numbers(const Column& column, const Feature& trained) {
  const std::vector<double> sentinels = missing_numbers(trained.spec);
  if (sentinels.empty() || column.kind() != ColumnKind::kNumber) return column;
  std::vector<double> values(column.rows());
  column.read(0, values);
  for (const double sentinel : sentinels) std::ranges::replace(values, sentinel, double{NAN});
  return Column::numbers(column.name(), std::move(values));
}

Feature feature_of(const Column& column) {
  Feature feature{column.name(), column.kind(), column.is_identifier()};
  feature.spec = column.spec();
  feature.width = column.width();
  if (!feature.ignored && feature.kind == ColumnKind::kCategory) {
    feature.categories.assign(column.categories().begin(), column.categories().end());
  }
  return feature;
}

}  // namespace sturdyboost
