#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <sturdyboost/potential.hpp>
#include <sturdyboost/train.hpp>

#include "bindings.hpp"
#include "methods/idle_columns.hpp"

namespace sturdyboost::python {
namespace {

using namespace nb::literals;

void bind_methods(nb::module_& module) {
  nb::enum_<OptionType>(module, "OptionType")
      .value("BOOLEAN", OptionType::kBoolean)
      .value("INTEGER", OptionType::kInteger)
      .value("REAL", OptionType::kReal)
      .value("CHOICE", OptionType::kChoice);

  nb::class_<OptionInfo>(module, "OptionInfo")
      .def_ro("name", &OptionInfo::name)
      .def_ro("type", &OptionInfo::type)
      .def_ro("default", &OptionInfo::default_value)
      .def_ro("allowed", &OptionInfo::allowed)
      .def_ro("help", &OptionInfo::help);

  nb::class_<MethodInfo>(module, "MethodInfo")
      .def_ro("name", &MethodInfo::name)
      .def_ro("summary", &MethodInfo::summary)
      .def_ro("options", &MethodInfo::options)
      .def_ro("has_potential", &MethodInfo::has_potential);

  module.def("methods", &methods, nb::rv_policy::reference);

  nb::class_<PotentialCurve>(module, "PotentialCurve")
      .def_prop_ro(
          "potential", [](const PotentialCurve& self) { return to_array(self.potential); },
          nb::rv_policy::move)
      .def_prop_ro(
          "weight", [](const PotentialCurve& self) { return to_array(self.weight); },
          nb::rv_policy::move);
  module.def("potential_curve",
             [](std::string_view method, const InVector<double>& margins, const Options& options,
                double time) { return potential_curve(method, to_span(margins), options, time); });
}

/// `sum` changes an array in place. It gets a copy, which may outlive the call in a traceback.
void make_team(Team* self, std::size_t worker, std::size_t workers,
               std::vector<std::size_t> partition_rows, std::vector<std::size_t> own_partitions,
               nb::handle sum) {
  const auto sum_in_python = [sum](std::span<std::int64_t> values) {
    const nb::gil_scoped_acquire lock;
    auto copy = to_array(std::vector(values.begin(), values.end()));
    sum(nb::cast(copy, nb::rv_policy::reference));
    std::copy_n(copy.data(), values.size(), values.begin());
  };
  new (self)
      Team{worker, workers, std::move(partition_rows), std::move(own_partitions), sum_in_python};
}

}  // namespace

void bind_training(nb::module_& module) {
  bind_methods(module);

  nb::class_<Team>(module, "Team").def("__init__", &make_team, nb::keep_alive<1, 6>());

  nb::class_<TrainSettings>(module, "TrainSettings")
      .def(nb::init<>())
      .def_rw("method", &TrainSettings::method)
      .def_rw("options", &TrainSettings::options)
      .def_rw("seed", &TrainSettings::seed)
      .def_rw("validation", &TrainSettings::validation)
      .def_rw("knowledge", &TrainSettings::knowledge)
      .def_rw("encoder", &TrainSettings::encoder)
      .def_rw("team", &TrainSettings::team);

  nb::class_<Fit>(module, "Fit")
      .def_ro("model", &Fit::model, nb::rv_policy::copy)
      .def_ro("audit", &Fit::audit)
      .def("removed_rows", [](const Fit& self) { return to_array(self.removed_rows); });

  module.def(
      "train",
      [](const Dataset& data, const TrainSettings& settings, int threads, nb::handle on_progress) {
        return run_job(threads, on_progress, [&](const Runtime& runtime) {
          return train_past_idle_columns(data, settings, runtime);
        });
      },
      "data"_a, "settings"_a, "threads"_a, "on_progress"_a.none());
}

}  // namespace sturdyboost::python
