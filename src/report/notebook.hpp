#pragma once

#include <sturdyboost/model.hpp>

#include <string>

/// HTML for a notebook's cell, which must leave the notebook's own styles alone.
namespace sturdyboost {

/// A whole page, in a frame.
std::string notebook_view(const std::string& page);

/// What a model is, and which columns it relies on.
std::string notebook_view(const Model& model);

}  // namespace sturdyboost
