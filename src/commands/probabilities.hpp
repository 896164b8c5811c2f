#pragma once

#include "ingest/listener.hpp"
#include "report/audit_report/audit_view.hpp"

#include <sturdyboost/matrix.hpp>

#include <string>
#include <vector>

namespace sturdyboost {

/// Reads a column `p_<class>` or `<class>` for each class: the data's rows by classes. Rows are
/// matched by the data's identifier if the file has that too, and otherwise by position.
Matrix read_probabilities(const std::string& path, const std::vector<std::string>& classes,
                          const AuditedFile& data, Listener& listener);

}  // namespace sturdyboost
