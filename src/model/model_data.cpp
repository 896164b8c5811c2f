#include "model/model_data.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "support/text.hpp"

namespace sturdyboost {
namespace {

template <class Visit>
void for_each_rule(Ensemble& ensemble, const Visit& visit) {
  for (Tree& tree : ensemble.trees) {
    for (Split& split : tree.splits) visit(split.rule);
  }
}

}  // namespace

BinColumns ModelData::code(const Table& table, const Context& context) const {
  BinColumns::Source source = schema.columns_in(table);
  for (std::size_t feature = 0; feature < source.size(); ++feature) {
    if (used[feature] == 0) source[feature] = nullptr;
  }
  const std::size_t rows = table.rows();
  return {coders, {&source, 1}, {&rows, 1}, context};
}

Model compile(ModelData data) {
  // The coders refer to the features, so those must be in their final place.
  auto model = std::make_shared<ModelData>(std::move(data));
  const std::vector<Feature>& features = model->schema.features;
  std::vector<std::vector<double>> cuts(features.size());
  model->used.assign(features.size(), 0);
  for (const Tree& tree : model->ensemble.trees) {
    if (const auto* gate = std::get_if<TimesFeature>(&tree.gate)) model->used[gate->feature] = 1;
  }
  for_each_rule(model->ensemble, [&](const Rule& rule) {
    model->used[rule.feature] = 1;
    if (rule.categorical || rule.threshold == kAboveAll) return;
    std::vector<double>& own = cuts[rule.feature];
    const auto place = std::ranges::lower_bound(own, rule.threshold);
    if (place == own.end() || *place != rule.threshold) own.insert(place, rule.threshold);
    if (own.size() < kValueBins) return;
    throw InputError(
        fmt::format("feature {} has too many thresholds", in_quotes(features[rule.feature].name)));
  });
  for_each_rule(model->ensemble, [&](Rule& rule) {
    if (rule.categorical) return;
    const std::vector<double>& own = cuts[rule.feature];
    rule.last_left =
        static_cast<Bin>(std::ranges::lower_bound(own, rule.threshold) - own.begin() + 1);
  });
  model->coders.resize(features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (model->used[i] != 0) model->coders[i] = BinCoder(features[i], cuts[i]);
  }
  model->walk = TreeWalk(model->ensemble.trees);
  return Model(std::move(model));
}

std::vector<double> gain_shares(const Ensemble& ensemble, std::size_t features) {
  std::vector<double> shares(features);
  double total = 0;
  for (const Tree& tree : ensemble.trees) {
    for (const Split& split : tree.splits) {
      shares[split.rule.feature] += split.gain;
      total += split.gain;
    }
    if (const auto* gate = std::get_if<TimesFeature>(&tree.gate)) {
      shares[gate->feature] += std::abs(tree.values.front());
      total += std::abs(tree.values.front());
    }
  }
  if (total == 0) return shares;
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace sturdyboost
