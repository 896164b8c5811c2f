#pragma once

#include <sturdyboost/read.hpp>
#include "commands/command.hpp"

#include <sturdyboost/audit.hpp>

#include <string>
#include <vector>

namespace sturdyboost {

/// The options for what the user knows about the wrong labels.
class KnowledgeOptions {
 public:
  ArgumentGroup arguments(ColumnRoles& roles);
  /// Reads the matrix, if one is given, in the order of `classes`.
  [[nodiscard]] NoiseKnowledge values(const std::vector<std::string>& classes,
                                      Console& console) const;
  [[nodiscard]] const std::string& matrix_path() const { return matrix_path_; }

 private:
  NoiseKnowledge knowledge_;
  std::string matrix_path_;
};

}  // namespace sturdyboost
