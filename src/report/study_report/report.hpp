#pragma once

#include <sturdyboost/study.hpp>

#include <string>

namespace sturdyboost {

/// report.html: one page that needs no script and no network.
std::string study_report(const Study& study, const StudySummary& summary);

}  // namespace sturdyboost
