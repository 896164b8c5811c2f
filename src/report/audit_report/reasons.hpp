#pragma once

#include "report/audit_report/audit_view.hpp"

#include <sturdyboost/model.hpp>

namespace sturdyboost {

/// "age = 17", or "message has refund, broken".
std::string reason_text(const Feature& feature, const Reason& reason, std::string_view cell);

/// Words what speaks against the labels of the first `most_rows` suspects: "age = 17; city = Oslo".
/// `model` and `data` are those that the audit was made of.
void add_reasons(AuditView& view, const Model& model, const Dataset& data, std::size_t most_rows,
                 const Runtime& runtime);

}  // namespace sturdyboost
