#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <sturdyboost/model.hpp>

#include "bindings.hpp"
#include "model/model_data.hpp"
#include "words/highlights.hpp"

namespace sturdyboost::python {
namespace {

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

/// A method of the model that gives a result for each row of a table.
template <auto Method>
auto for_rows(const Model& model, const Table& table, int threads) {
  return to_array(
      run_job(threads, [&](const Runtime& runtime) { return (model.*Method)(table, runtime); }));
}

auto margins(const Model& model, const Table& table, const Labels& labels, int threads) {
  return to_array(run_job(
      threads, [&](const Runtime& runtime) { return model.margins(table, labels, runtime); }));
}

using WordEffects = std::vector<std::pair<std::string, double>>;

/// For each text feature, each row's words that speak most for its class.
auto words_for(const Model& model, const Table& table, const InVector<std::int32_t>& classes) {
  const std::vector<const Column*> columns = model.data().schema.columns_in(table);
  std::map<std::string, std::vector<WordEffects>> found;
  for (std::size_t feature = 0; feature < columns.size(); ++feature) {
    if (model.data().summaries.words_of(feature) == nullptr) continue;
    std::vector<WordEffects>& rows = found[model.features()[feature].name];
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string_view text = columns[feature]->string_at(row);
      WordEffects& words = rows.emplace_back();
      for (auto& [word, effect] :
           telling_words(text, model.explain_words(feature, text), classes(row)))
        words.emplace_back(std::move(word), effect);
    }
  }
  return found;
}

/// Stages outlive the call that made them, so they get no callbacks.
Stages stages(const Model& model, const Table& table, int threads) {
  return model.stages(table, Runtime{.threads = threads});
}

nb::tuple reduced(const Model& model) {
  const std::string file = model.to_bytes();
  return nb::make_tuple(nb::type<Model>(), nb::make_tuple(nb::bytes(file.data(), file.size())));
}

void bind_descriptions(nb::module_& module) {
  nb::class_<TrainingSummary>(module, "TrainingSummary")
      .def_ro("method", &TrainingSummary::method)
      .def_ro("options", &TrainingSummary::options)
      .def_ro("seed", &TrainingSummary::seed)
      .def_prop_ro("status", [](const TrainingSummary& self) { return to_string(self.status); })
      .def_prop_ro("stalled",
                   [](const TrainingSummary& self) { return self.status == Status::kStalled; })
      .def_ro("notes", &TrainingSummary::notes)
      .def_ro("figures", &TrainingSummary::figures)
      .def_ro("round_weights", &TrainingSummary::round_weights)
      .def_ro("round_errors", &TrainingSummary::round_errors);
}

}  // namespace

void bind_model(nb::module_& module) {
  bind_descriptions(module);

  nb::class_<Stages>(module, "Stages")
      .def("next", &Stages::next, Unlocked())
      .def("scores", [](const Stages& self) { return to_array(self.scores()); })
      .def("probabilities", [](const Stages& self) { return to_array(self.probabilities()); })
      .def("predict",
           [](const Stages& self) { return to_array(most_probable(self.probabilities())); });

  nb::class_<Model>(module, "Model")
      .def_static("load", &Model::load, Unlocked())
      .def("save", &Model::save, Unlocked())
      .def("to_json", &Model::to_json, Unlocked())
      // A constructor and its bytes are what skops, unlike pickle, can keep safely.
      .def("__init__",
           [](Model* self, const nb::bytes& file) {
             new (self) Model(Model::from_bytes({file.c_str(), file.size()}));
           })
      .def("__reduce__", &reduced)
      // The pickles of release 0.1.0 hold JSON.
      .def("__setstate__",
           [](Model* self, std::string_view json) { new (self) Model(Model::from_json(json)); })
      .def("probabilities", &for_rows<&Model::probabilities>)
      .def("predict", &for_rows<&Model::predict>)
      .def("scores", &for_rows<&Model::scores>)
      .def("explain", &for_rows<&Model::explain>)
      .def("words_for", &words_for, Unlocked())
      .def("margins", &margins)
      .def("with_class_weights",
           [](const Model& self, const InVector<double>& weights) {
             return self.with_class_weights(to_span(weights));
           })
      .def("stages", &stages, Unlocked(), nb::keep_alive<0, 2>())
      .def_prop_ro("features", &Model::features, nb::rv_policy::reference_internal)
      .def_prop_ro("is_positional", &Model::is_positional)
      .def_prop_ro("classes", &Model::classes)
      .def_prop_ro("label_type", &Model::label_type)
      .def_prop_ro("encoder", [](const Model& self) { return self.data().summaries.encoder.name; })
      .def_prop_ro("rounds", &Model::rounds)
      .def_prop_ro("summary", &Model::summary)
      .def("importances", [](const Model& self) { return to_array(self.importances()); })
      .def("noise_matrix", [](const Model& self) { return to_array(self.noise_matrix()); });
}

}  // namespace sturdyboost::python
