#include "host/native_host.hpp"
#include "support/wording.hpp"

#include <inja/inja.hpp>

namespace sturdyboost {
namespace {

void add_number_formats(inja::Environment& environment) {
  environment.add_callback("fixed", 2, [](inja::Arguments& arguments) {
    return fixed(arguments[0]->get<double>(), arguments[1]->get<int>());
  });
  environment.add_callback("percent", 2, [](inja::Arguments& arguments) {
    return percent(arguments[0]->get<double>(), arguments[1]->get<int>());
  });
  environment.add_callback("commas", 1, [](inja::Arguments& arguments) {
    return with_commas(arguments[0]->get<std::size_t>());
  });
}

}  // namespace

std::string render_with_inja(std::string_view name, const Json& data) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback([&](const auto& /*folder*/, const std::string& included) {
    return environment.parse(template_text(included));
  });
  add_number_formats(environment);
  return environment.render(template_text(name), data);
}

}  // namespace sturdyboost
