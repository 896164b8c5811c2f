#include "ingest/dataset.hpp"

#include "ingest/row_reader.hpp"

#include <utility>

namespace sturdyboost {
namespace {

class CallerListener final : public Listener {
 public:
  CallerListener(OnNote on_note, Runtime runtime)
      : on_note_(std::move(on_note)), runtime_(std::move(runtime)) {}

  [[nodiscard]] Runtime runtime() override { return runtime_; }
  void inform(std::string_view /*line*/) override {}
  void note(std::string_view line) override {
    if (on_note_) on_note_(line);
  }

 private:
  OnNote on_note_;
  Runtime runtime_;
};

}  // namespace

Dataset read_dataset(const std::string& path, const ColumnRoles& roles, const ReadOptions& options,
                     const OnNote& on_note, const Runtime& runtime) {
  CallerListener listener(on_note, runtime);
  return read_dataset(path, roles, options, listener);
}

Table read_table(const std::string& path, const Model& model, const ReadOptions& options,
                 const OnNote& on_note, const Runtime& runtime) {
  CallerListener listener(on_note, runtime);
  const ReadRequest request{.labelled = false, .expected = Expectation::of(model)};
  return RowReader(path, request, options, listener).all().data.features;
}

Dataset read_dataset(const std::string& path, const ColumnRoles& roles, const ReadOptions& options,
                     Listener& listener) {
  return RowReader(path, {.roles = roles}, options, listener).all().data;
}

Table read_columns(const std::string& path, const std::vector<NamedColumn>& columns,
                   const ReadOptions& options, Listener& listener) {
  Expectation expected;
  for (const NamedColumn& column : columns) {
    expected.features.push_back({column.name, column.kind});
    if (column.optional) expected.optional.push_back(column.name);
  }
  const ReadRequest wanted = {.labelled = false, .expected = expected};
  return RowReader(path, wanted, options, listener).all().data.features;
}

}  // namespace sturdyboost
