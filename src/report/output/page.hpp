#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace sturdyboost {

using Json = nlohmann::json;

/// Fills in the template `name` from src/report/templates, escaping every string that it prints.
///
/// A page extends "page.html", which needs a `title` and has the blocks `body` and `script`.
/// Templates are inja's, and may call `length(list)`, `fixed(number, decimals)`,
/// `percent(share, decimals)` and `commas(count)`.
std::string render_page(std::string_view name, const Json& data);

/// What a host does that with: inja in the native command, and Jinja in the Python package.
using TemplateEngine = std::function<std::string(std::string_view name, const Json& data)>;
void set_template_engine(TemplateEngine engine);
std::string_view template_text(std::string_view name);

}  // namespace sturdyboost
