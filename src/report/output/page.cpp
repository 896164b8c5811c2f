#include "report/output/page.hpp"

#include <map>
#include <utility>

namespace sturdyboost {
namespace {

TemplateEngine& template_engine() {
  static TemplateEngine engine;
  return engine;
}

}  // namespace

std::string render_page(std::string_view name, const Json& data) {
  return template_engine()(name, data);
}

void set_template_engine(TemplateEngine engine) { template_engine() = std::move(engine); }

std::string_view template_text(std::string_view name) {
  static const std::map<std::string_view, std::string_view> templates = {
#include "templates.inc"
  };
  return templates.at(name);
}

}  // namespace sturdyboost
