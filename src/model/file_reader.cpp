#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>
#include <sturdyboost/model.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <utility>

#include "model/column_spec_json.hpp"
#include "model/file_format.hpp"
#include "model/model_data.hpp"
#include "model/options_json.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

using Json = nlohmann::json;

/// Sums and products of numbers up to this stay finite.
constexpr double kLargest = 1e100;

[[noreturn]] void refuse(std::string_view fault) {
  throw InputError("the model file is damaged: " + std::string(fault));
}

void require(bool condition, std::string_view fault) {
  if (!condition) refuse(fault);
}

const Json::array_t& items(const Json& array) { return array.get_ref<const Json::array_t&>(); }

std::uint64_t whole(const Json& value, std::uint64_t most, std::string_view what) {
  if (value.is_number_unsigned() && value.get<std::uint64_t>() <= most) return value;
  refuse(std::string(what) + " is out of range");
}

double real(const Json& value, std::string_view what, double least = -kLargest) {
  if (value.is_number() && value.get<double>() >= least && value.get<double>() <= kLargest) {
    return value;
  }
  refuse(std::string(what) + " is out of range");
}

std::vector<double> reals(const Json& array, std::string_view what, double least = -kLargest) {
  std::vector<double> values;
  values.reserve(array.size());
  for (const Json& value : items(array)) values.push_back(real(value, what, least));
  return values;
}

template <class Enum>
Enum named(const Json& name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) refuse(in_quotes(name.get<std::string>()) + " is not a known kind");
  return static_cast<Enum>(found - names.begin());
}

void check_size(std::size_t bytes) {
  if (bytes <= limits::kModelBytes) return;
  throw InputError("the model file is larger than the limit of " +
                   std::to_string(limits::kModelBytes) + " bytes");
}

/// Before parsing, since each level costs the parser far more memory than its one byte.
void check_nesting(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += letter == '\\' ? 1 : 0;
    } else if (letter == ']' || letter == '}') {
      depth -= depth > 0 ? 1 : 0;
    } else if ((letter == '[' || letter == '{') && ++depth > limits::kModelNesting) {
      throw InputError("the model file is nested deeper than the limit of " +
                       std::to_string(limits::kModelNesting) + " levels");
    }
  }
}

void check_version(const Json& file) {
  if (!file.is_object() || !file.contains("format") || file["format"] != file_format::kName) {
    throw InputError("this is not a sturdyboost model file");
  }
  const std::uint64_t version = whole(file.at("version"), ~std::uint64_t{0}, "the version");
  require(version > 0, "the version is out of range");
  if (version <= file_format::kVersion) return;
  throw InputError("the model file has format version " + std::to_string(version) +
                   ", which is newer than this release reads (" +
                   std::to_string(file_format::kVersion) + "); upgrade sturdyboost");
}

void read_label(const Json& label, ModelData& model) {
  model.label_name = label.at("name");
  model.label_type = named<LabelType>(label.at("type"), file_format::kLabelTypes);
  label.at("classes").get_to(model.classes);
  const std::size_t count = model.classes.size();
  require(count >= 2 && count <= limits::kClasses, "the number of classes is out of range");
  require(std::set(model.classes.begin(), model.classes.end()).size() == count, "a class repeats");
}

void read_features(const Json& features, ModelData& model) {
  require(!features.empty() && features.size() <= limits::kColumns,
          "the number of features is out of range");
  for (const Json& entry : items(features)) {
    const Feature& feature = model.schema.features.emplace_back(Feature{
        entry.at("name"), named<ColumnKind>(entry.at("kind"), file_format::kColumnKinds),
        entry.value("ignored", false), entry.value("categories", std::vector<std::string>()),
        entry.value("pooled", std::vector<std::string>()),
        read_column_spec(entry.value("reading", Json::object()))});
    require(bin_count(feature, {}) <= kValueBins + 1, "a feature has too many categories");
    require(feature.kind == ColumnKind::kCategory ||
                (feature.categories.empty() && feature.pooled.empty()),
            "a numeric feature has categories");
    model.importances.push_back(real(entry.at("importance"), "an importance", 0));
  }
}

TrainingSummary read_summary(const Json& entry) {
  std::vector<std::string_view> statuses;
  for (int status = 0; status <= static_cast<int>(Status::kStalled); ++status) {
    statuses.push_back(to_string(static_cast<Status>(status)));
  }
  TrainingSummary summary;
  summary.method = entry.at("method");
  summary.options = read_options(entry.at("options"));
  summary.seed = whole(entry.at("seed"), ~std::uint64_t{0}, "the seed");
  summary.rows = whole(entry.at("rows"), ~std::uint64_t{0}, "the number of rows");
  summary.status = named<Status>(entry.at("status"), statuses);
  entry.at("notes").get_to(summary.notes);
  entry.at("figures").get_to(summary.figures);
  summary.round_weights = reals(entry.at("round_weights"), "a round's weight");
  summary.round_errors = reals(entry.at("round_errors"), "a round's error");
  return summary;
}

Matrix read_noise_matrix(const Json& rows, std::size_t classes) {
  if (items(rows).empty()) return {};
  require(rows.size() == classes, "the noise matrix has the wrong shape");
  Matrix matrix(classes, classes);
  for (std::size_t k = 0; k < classes; ++k) {
    const std::vector<double> row = reals(rows[k], "the noise matrix", 0);
    require(row.size() == classes, "the noise matrix has the wrong shape");
    require(std::abs(std::reduce(row.begin(), row.end()) - 1) < 1e-6,
            "a row of the noise matrix does not sum to 1");
    std::ranges::copy(row, matrix.row(k).begin());
  }
  return matrix;
}

Split read_split(const Json& entry, std::size_t leaves, std::span<const Feature> features) {
  require(items(entry).size() == 4, "a split does not have four parts");
  Split split;
  Rule& rule = split.rule;
  split.leaf = static_cast<std::uint32_t>(whole(entry[0], leaves - 1, "a split's leaf"));
  rule.feature =
      static_cast<std::uint32_t>(whole(entry[1], features.size() - 1, "a split's feature"));
  const Feature& feature = features[rule.feature];
  require(!feature.ignored, "a split tests an ignored feature");
  rule.missing_left = entry[3];
  rule.categorical = feature.kind == ColumnKind::kCategory;
  if (!rule.categorical) {
    require(entry[2].is_number(), "a threshold is not a number");
    rule.threshold = entry[2];
    return split;
  }
  if (rule.missing_left) rule.left_bins.insert(kMissingBin);
  for (const Json& position : items(entry[2])) {
    const std::uint64_t bin = whole(position, kValueBins, "a split's category") + 1;
    require(bin < bin_count(feature, {}), "a split's category is out of range");
    rule.left_bins.insert(static_cast<unsigned>(bin));
  }
  return split;
}

Tree read_tree(const Json& entry, std::size_t outputs, std::span<const Feature> features) {
  Tree tree;
  const Json::array_t& splits = items(entry.at("splits"));
  require(splits.size() < limits::kLeaves, "a tree has too many leaves");
  tree.splits.reserve(splits.size());
  for (const Json& split : splits)
    tree.splits.push_back(read_split(split, tree.leaves(), features));
  tree.output = whole(entry.at("output"), outputs - 1, "a tree's output");
  tree.values = reals(entry.at("values"), "a leaf's value");
  tree.width = tree.values.size() / tree.leaves();
  require(tree.width > 0 && tree.width <= outputs - tree.output &&
              tree.width * tree.leaves() == tree.values.size(),
          "a tree has the wrong number of values");
  for (const Json& cover : items(entry.at("cover"))) {
    tree.cover.push_back(
        static_cast<std::int64_t>(whole(cover, std::uint64_t{1} << 48U, "a leaf's cover")));
    require(tree.cover.back() > 0, "a leaf's cover is out of range");
  }
  require(tree.cover.size() == tree.leaves(), "a tree has the wrong number of covers");
  return tree;
}

Fork::Branch read_branch(const Json& entry) {
  Fork::Branch branch{real(entry.at("change"), "a branch's change")};
  double total = 0;
  for (const Json& exit : items(entry.at("exits"))) {
    branch.exits.push_back(
        {static_cast<std::uint32_t>(whole(exit.at(0), ~std::uint32_t{0}, "an exit's node")),
         real(exit.at(1), "an exit's share", 0)});
    total += branch.exits.back().share;
  }
  require(total < 1 + 1e-9, "a branch passes on more mass than it has");
  return branch;
}

Gate read_gate(const Json& kind, const Json& entry, const Tree& tree,
               std::span<const Feature> features) {
  require(tree.width == 1, "a gated tree has several outputs");
  if (kind == "damping") return Damping{real(entry, "a damping rate", 0)};
  if (kind == "fork") return Fork{{read_branch(entry.at(0)), read_branch(entry.at(1))}};
  require(kind == "feature", "the kind of gate is not known");
  const auto feature =
      static_cast<std::uint32_t>(whole(entry, features.size() - 1, "a gate's feature"));
  require(tree.splits.empty() && !features[feature].ignored &&
              features[feature].kind != ColumnKind::kCategory,
          "a linear term is not a slope for a numeric feature");
  return TimesFeature{feature};
}

Ensemble read_ensemble(const Json& file, const ModelData& model) {
  Ensemble ensemble{reals(file.at("base"), "a base score")};
  require(ensemble.outputs() == outputs_for(model.classes.size()),
          "the base scores do not match the classes");
  ensemble.total_vote = real(file.at("total_vote"), "the total vote", 0);
  for (const Json& entry : items(file.at("trees"))) {
    Tree& tree =
        ensemble.trees.emplace_back(read_tree(entry, ensemble.outputs(), model.schema.features));
    if (file.contains("gate") || entry.contains("gate")) {
      tree.gate = read_gate(file.at("gate"), entry.at("gate"), tree, model.schema.features);
    }
  }
  for (const Json& end : items(file.at("round_ends"))) {
    ensemble.round_ends.push_back(whole(end, ensemble.trees.size(), "a round's end"));
  }
  require(std::ranges::is_sorted(ensemble.round_ends) &&
              ensemble.trees_before(ensemble.rounds()) == ensemble.trees.size(),
          "the rounds do not match the trees");
  return ensemble;
}

Model read_model(const Json& file) {
  check_version(file);
  ModelData model;
  read_label(file.at("label"), model);
  model.schema.positional = file.at("positional");
  read_features(file.at("features"), model);
  model.summary = read_summary(file.at("summary"));
  model.noise_matrix = read_noise_matrix(file.at("noise_matrix"), model.classes.size());
  model.sharpness = real(file.at("sharpness"), "the sharpness", std::numeric_limits<double>::min());
  model.ensemble = read_ensemble(file, model);
  return compile(std::move(model));
}

}  // namespace

Model Model::from_json(std::string_view text) {
  check_size(text.size());
  check_nesting(text);
  try {
    return read_model(Json::parse(text));
  } catch (const Json::parse_error& error) {
    throw InputError(
        "the model file is cut off, damaged or not a model: it stops being JSON at byte " +
        std::to_string(error.byte));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse(message.substr(message.find(' ') + 1));
  }
}

Model Model::load(const std::filesystem::path& path) {
  try {
    std::error_code failure;
    const std::size_t bytes = std::filesystem::file_size(path, failure);
    if (failure) throw InputError("the model file cannot be read: " + failure.message());
    check_size(bytes);
    std::string text(bytes, '\0');
    if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
      throw InputError("the model file cannot be read");
    }
    return from_json(text);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

}  // namespace sturdyboost
