#include <sturdyboost/atomic_file.hpp>
#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>
#include <sturdyboost/model.hpp>

#include <nlohmann/json.hpp>
#include <utility>

#include "model/column_spec_json.hpp"
#include "model/file_format.hpp"
#include "model/model_data.hpp"
#include "model/options_json.hpp"

namespace sturdyboost {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson features_json(const ModelData& model) {
  OrderedJson features = OrderedJson::array();
  for (const Feature& feature : model.schema.features) {
    OrderedJson entry{
        {"name", feature.name},
        {"kind", file_format::kColumnKinds.at(static_cast<std::size_t>(feature.kind))},
        {"importance", model.importances[features.size()]}};
    if (feature.ignored) entry["ignored"] = true;
    if (!feature.categories.empty()) entry["categories"] = feature.categories;
    if (!feature.pooled.empty()) entry["pooled"] = feature.pooled;
    if (feature.spec != ColumnSpec()) entry["reading"] = column_spec_json<Json>(feature.spec);
    features.push_back(std::move(entry));
  }
  return features;
}

OrderedJson summary_json(const TrainingSummary& summary) {
  return {{"method", summary.method},
          {"options", options_json<OrderedJson>(summary.options)},
          {"seed", summary.seed},
          {"rows", summary.rows},
          {"status", to_string(summary.status)},
          {"notes", summary.notes},
          {"figures", summary.figures},
          {"round_weights", summary.round_weights},
          {"round_errors", summary.round_errors}};
}

OrderedJson matrix_json(const Matrix& matrix) {
  OrderedJson rows = OrderedJson::array();
  for (std::size_t row = 0; row < matrix.rows(); ++row) rows.emplace_back(matrix.row(row));
  return rows;
}

/// A threshold, or the positions of the categories that go left.
OrderedJson test_json(const Rule& rule) {
  if (!rule.categorical) return rule.threshold;
  OrderedJson positions = OrderedJson::array();
  for (unsigned bin = 1; bin <= kValueBins; ++bin) {
    if (rule.left_bins.contains(bin)) positions.push_back(bin - 1);
  }
  return positions;
}

OrderedJson gate_json(const Gate& gate) {
  if (const auto* damping = std::get_if<Damping>(&gate)) return damping->rate;
  if (const auto* times = std::get_if<TimesFeature>(&gate)) return times->feature;
  OrderedJson branches;
  for (const Fork::Branch& branch : std::get<Fork>(gate).branches) {
    OrderedJson exits = OrderedJson::array();
    for (const auto [node, share] : branch.exits)
      exits.emplace_back(OrderedJson::array_t{node, share});
    branches.push_back({{"change", branch.change}, {"exits", exits}});
  }
  return branches;
}

OrderedJson tree_json(const Tree& tree) {
  OrderedJson::array_t splits;
  splits.reserve(tree.splits.size());
  for (const Split& split : tree.splits) {
    const Rule& rule = split.rule;
    splits.emplace_back(
        OrderedJson::array_t{split.leaf, rule.feature, test_json(rule), rule.missing_left});
  }
  OrderedJson entry{{"output", tree.output}};
  entry["splits"] = std::move(splits);
  entry["values"] = tree.values;
  entry["cover"] = tree.cover;
  if (tree.gate.index() > 0) entry["gate"] = gate_json(tree.gate);
  return entry;
}

OrderedJson model_json(const ModelData& model) {
  const Ensemble& ensemble = model.ensemble;
  OrderedJson file{
      {"format", file_format::kName},
      {"version", file_format::kVersion},
      {"label",
       {{"name", model.label_name},
        {"type", file_format::kLabelTypes.at(static_cast<std::size_t>(model.label_type))},
        {"classes", model.classes}}},
      {"positional", model.schema.positional},
      {"features", features_json(model)},
      {"summary", summary_json(model.summary)},
      {"noise_matrix", matrix_json(model.noise_matrix)},
      {"sharpness", model.sharpness},
      {"total_vote", ensemble.total_vote},
      {"base", ensemble.base},
      {"round_ends", ensemble.round_ends}};
  if (ensemble.is_gated())
    file["gate"] = file_format::kGates.at(ensemble.trees.front().gate.index());
  OrderedJson& trees = file["trees"] = OrderedJson::array();
  for (const Tree& tree : ensemble.trees) trees.push_back(tree_json(tree));
  return file;
}

}  // namespace

std::string Model::to_json() const {
  std::string text;
  try {
    text = model_json(*data_).dump();
  } catch (const OrderedJson::type_error&) {
    throw InputError("the model cannot be saved: a name, category or label is not valid UTF-8");
  }
  text += '\n';
  if (text.size() > limits::kModelBytes) {
    throw InputError("the model is past the limit of " + std::to_string(limits::kModelBytes) +
                     " bytes for a model file; train with fewer rounds or leaves");
  }
  return text;
}

void Model::save(const std::filesystem::path& path) const {
  AtomicFile file(path);
  file.write(to_json());
  file.commit();
}

}  // namespace sturdyboost
