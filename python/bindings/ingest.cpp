#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <tuple>

#include "bindings.hpp"
#include "data/schema.hpp"
#include "ingest/frame_columns.hpp"
#include "ingest/identifiers.hpp"
#include "ingest/vector_column.hpp"

namespace sturdyboost::python {
namespace {

using namespace nb::literals;
using Words = std::vector<std::string>;

/// What `read(on_note)` gives, and its notes.
template <class Read>
auto with_notes(const Read& read) {
  Words notes;
  auto result = read([&](std::string_view note) { notes.emplace_back(note); });
  return std::pair(std::move(result), std::move(notes));
}

auto read_texts(const std::string& name, const InVector<std::int32_t>& codes, const Words& texts,
                std::optional<ColumnKind> kind, std::optional<bool> is_text) {
  return with_notes([&](const OnNote& on_note) {
    return read_frame_column(name, Cells(to_span(codes), texts), codes.size(), {kind, is_text},
                             on_note);
  });
}

auto read_texts_like(const Feature& trained, const InVector<std::int32_t>& codes,
                     const Words& texts) {
  return with_notes([&](const OnNote& on_note) {
    return read_frame_column(trained, Cells(to_span(codes), texts), codes.size(), on_note);
  });
}

/// How to read a column that is spread over workers, from the rows that hold each of its texts.
auto feature_from_tally(const std::string& name, const Words& texts,
                        const std::vector<std::size_t>& rows, std::optional<ColumnKind> kind,
                        std::optional<bool> is_text) {
  return with_notes([&](const OnNote& on_note) {
    Feature feature = feature_of(
        read_frame_column(name, Cells(texts, rows), texts.size(), {kind, is_text}, on_note));
    std::ranges::sort(feature.categories);
    feature.categories.erase(std::ranges::unique(feature.categories).begin(),
                             feature.categories.end());
    return feature;
  });
}

/// None if the table can stay as it is, as nearly all can.
std::optional<Table> table_without_missing_numbers(const Table& table, const Model& model) {
  const std::vector<Feature>& features = model.features();
  const auto has_none = [](const Feature& feature) { return feature.spec.missing.empty(); };
  if (std::ranges::all_of(features, has_none)) return std::nullopt;
  std::vector<Column> columns = table.columns();
  const auto found = Schema{features, model.is_positional()}.columns_in(table);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == nullptr) continue;
    columns[found[i] - table.columns().data()] = without_missing_numbers(*found[i], features[i]);
  }
  return table.is_positional() ? Table::positional(std::move(columns)) : Table(std::move(columns));
}

void bind_feature(nb::module_& module) {
  nb::enum_<DecimalMark>(module, "DecimalMark")
      .value("POINT", DecimalMark::kPoint)
      .value("COMMA", DecimalMark::kComma);
  nb::enum_<DateOrder>(module, "DateOrder")
      .value("DAY_FIRST", DateOrder::kDayFirst)
      .value("MONTH_FIRST", DateOrder::kMonthFirst);

  using State = std::tuple<std::string, ColumnKind, bool, Words, Words, std::optional<DecimalMark>,
                           std::optional<DateOrder>, std::string, Words, Words>;
  const auto fields = [](Feature& feature) {
    ColumnSpec& spec = feature.spec;
    return std::tie(feature.name, feature.kind, feature.ignored, feature.categories, feature.pooled,
                    spec.decimal_mark, spec.date_order, spec.date_pattern, spec.missing,
                    spec.not_missing);
  };
  nb::class_<Feature>(module, "Feature")
      .def(nb::init<std::string, ColumnKind, bool>())
      .def_ro("name", &Feature::name)
      .def_ro("kind", &Feature::kind)
      .def_ro("ignored", &Feature::ignored)
      .def_ro("categories", &Feature::categories)
      .def("__getstate__", [fields](Feature& self) { return State(fields(self)); })
      .def("__setstate__",
           [fields](Feature* self, const State& state) { fields(*new (self) Feature) = state; });
}

}  // namespace

void bind_ingest(nb::module_& module) {
  bind_feature(module);
  module.def("read_texts", &read_texts, "name"_a, "codes"_a, "texts"_a, "kind"_a.none(),
             "is_text"_a.none());
  module.def("read_texts_like", &read_texts_like);
  module.def("feature_from_tally", &feature_from_tally, "name"_a, "texts"_a, "rows"_a,
             "kind"_a.none(), "is_text"_a.none());
  module.def("vector_column", [](std::string name, const InVector<float>& numbers,
                                 const InVector<std::int32_t>& lengths) {
    return vector_column(std::move(name), {to_vector(numbers), to_vector(lengths)});
  });
  module.def("marked_if_identifier", &marked_if_identifier);
  module.def("ids_among", [](const Table& table) { return ids_among(table.columns()); });
  module.def("group_numbers", [](const Column& names, const InVector<std::int64_t>& places) {
    return to_array(group_numbers(names, to_span(places)));
  });
  module.def("without_missing_numbers", &table_without_missing_numbers);
}

}  // namespace sturdyboost::python
