#pragma once

#include "ingest/source.hpp"
#include "ingest/text/spelling.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// The same for "Weight Kg" and "weight_kg".
std::string name_key(std::string_view name);

/// Finds a file's columns by name.
class ColumnNames {
 public:
  explicit ColumnNames(const TableHeader& header);

  /// The column of that very name. Throws if there are two.
  [[nodiscard]] std::optional<std::size_t> exactly(std::string_view name) const;
  /// Failing that, the one column whose name differs only in case or spacing.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The column that the user gave to `option`, by name or by number. Throws if there is none.
  [[nodiscard]] std::size_t given(std::string_view option, std::string_view name) const;
  /// The same for several. A name that no column has may be a list, as in "a,b".
  [[nodiscard]] std::vector<std::size_t> all_given(std::string_view option,
                                                   const std::vector<std::string>& names) const;

  /// "the columns are 'a', 'b' and 3 more".
  [[nodiscard]] std::string summary() const;

 private:
  /// None for a name that two columns share.
  using Index = TextMap<std::optional<std::size_t>>;

  const TableHeader* header_;
  Index by_name_;
  Index by_key_;
};

}  // namespace sturdyboost
