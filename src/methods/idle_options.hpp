#pragma once

#include <string>
#include <vector>

#include "methods/method.hpp"

namespace sturdyboost {

/// A note for each option that the user changed, but that another option's value leaves idle.
std::vector<std::string> notes_on_idle_options(const Method& method, const Settings& settings);

}  // namespace sturdyboost
