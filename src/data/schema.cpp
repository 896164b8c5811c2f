#include "data/schema.hpp"

#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>

#include "data/bins.hpp"
#include "data/rarity.hpp"
#include "support/row_loops.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

struct CategoryUse {
  std::string_view text;
  std::int64_t rows = 0;
  std::int64_t weight = 0;
};

/// The categories that occur, in order of their text.
std::vector<CategoryUse> categories_used(const Column& column, std::span<const double> weights,
                                         double unit, const Context& context) {
  const std::size_t categories = column.categories().size();
  const auto totals =
      sum_stripes(context.single_threaded(), column.rows(), 1, 2 * categories,
                  [&](RowRange stripe, std::int64_t* out) {
                    std::array<double, kBlockRows> codes{};
                    for_each_block(stripe, [&](RowRange block) {
                      column.read(block.begin, std::span(codes).first(block.size()));
                      for (std::size_t i = 0; i < block.size(); ++i) {
                        if (codes[i] == kMissingCode) continue;
                        std::int64_t* const use = out + 2 * static_cast<std::size_t>(codes[i]);
                        ++use[0];
                        use[1] += to_fixed(weights[block.begin + i] * unit);
                      }
                    });
                  });
  std::vector<CategoryUse> by_code;
  for (std::size_t code = 0; code < categories; ++code) {
    if (totals[2 * code] > 0)
      by_code.push_back({column.categories()[code], totals[2 * code], totals[2 * code + 1]});
  }
  std::ranges::sort(by_code, {}, &CategoryUse::text);

  std::vector<CategoryUse> used;
  for (const CategoryUse& use : by_code) {
    if (used.empty() || used.back().text != use.text) used.push_back({use.text});
    used.back().rows += use.rows;
    used.back().weight += use.weight;
  }
  return used;
}

/// A name or an address that one row has. Its score would tell that person's label.
bool may_name_one_person(const CategoryUse& use) {
  return use.rows == 1 && use.text.find_first_of(" @") != std::string_view::npos;
}

/// For a column that is left out as an identifier.
std::string_view other_reading(const Column& column) {
  if (column.categories().empty()) return "";
  const std::string& example = column.categories().front();
  if (example.starts_with('[')) return " If it holds vectors, give them as lists, as Parquet can.";
  return example.find(' ') == std::string::npos
             ? ""
             : " If it is free text, name it in --text or text_features.";
}

Feature describe(const Column& column, std::span<const double> weights, double unit,
                 const Context& context) {
  Feature feature{column.name(), column.kind(), column.is_identifier()};
  if (feature.ignored) return feature;
  feature.spec = column.spec();
  feature.width = column.width();
  if (column.kind() != ColumnKind::kCategory) return feature;
  std::vector<CategoryUse> used = categories_used(column, weights, unit, context);
  Rarity rarity;
  for (const CategoryUse& use : used) rarity.add(use.rows);
  feature.ignored = rarity.is_identifier();
  if (feature.ignored) return feature;
  if (rarity.singles_out_rows()) {
    std::erase_if(used, [](const CategoryUse& use) { return Rarity::is_rare(use.rows); });
  }
  if (used.size() > kValueBins) std::erase_if(used, may_name_one_person);
  if (used.size() > limits::kCategories) {
    throw InputError("column " + in_quotes(column.name()) + " has " + std::to_string(used.size()) +
                     " categories, more than the limit of " + std::to_string(limits::kCategories) +
                     "; leave it out");
  }
  std::size_t kept = used.size();
  if (kept > kValueBins) {
    // Among so many, a tree would fit the chance labels of the small ones.
    constexpr std::int64_t kRowsToStandAlone = 100;
    std::ranges::stable_sort(used, std::greater(), &CategoryUse::weight);
    for (kept = 0; kept < kValueBins - 1 && used[kept].rows >= kRowsToStandAlone;) ++kept;
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    (i < kept ? feature.categories : feature.pooled).emplace_back(used[i].text);
  }
  return feature;
}

}  // namespace

Schema infer_schema(const Table& table, std::span<const double> weights,
                    std::vector<std::string>& notes, const Context& context) {
  if (table.columns().empty()) throw InputError("the data has no feature columns");
  const double unit = unit_for_shares(context, weights);
  Schema schema{{}, table.is_positional()};
  for (const Column& column : table.columns()) {
    if (schema.features.emplace_back(describe(column, weights, unit, context)).ignored) {
      notes.push_back("Column " + in_quotes(column.name()) +
                      " hardly repeats a value, so it is treated as an identifier and left out." +
                      std::string(other_reading(column)));
    } else if (column.is_guessed_text()) {
      notes.push_back("Column " + in_quotes(column.name()) + " is read as free text.");
    }
  }
  return schema;
}

std::vector<const Column*> Schema::columns_in(const Table& table) const {
  const std::vector<Column>& columns = table.columns();
  std::vector<const Column*> found(features.size());
  if (positional || table.is_positional()) {
    if (columns.size() != features.size()) {
      throw InputError("the data has " + std::to_string(columns.size()) +
                       " columns, but the model was trained on " + std::to_string(features.size()));
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (!features[i].ignored) found[i] = &columns[i];
    }
    return found;
  }
  std::unordered_map<std::string_view, const Column*> by_name;
  for (const Column& column : columns) by_name.emplace(column.name(), &column);
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (features[i].ignored) continue;
    found[i] = by_name[features[i].name];
    if (found[i] == nullptr) absent.push_back(in_quotes(features[i].name));
  }
  if (!absent.empty()) {
    throw InputError(std::string("the data lacks the column") + (absent.size() > 1 ? "s " : " ") +
                     listed(absent) + ", which the model was trained on");
  }
  return found;
}

}  // namespace sturdyboost
