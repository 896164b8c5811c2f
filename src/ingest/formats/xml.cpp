#include "ingest/formats/xml.hpp"

#include <sturdyboost/error.hpp>

#include <boost/property_tree/detail/rapidxml.hpp>

#include <utility>

namespace sturdyboost {
namespace {

namespace rapidxml = boost::property_tree::detail::rapidxml;
using XmlNode = rapidxml::xml_node<char>;

const XmlNode* node_of(const void* node) { return static_cast<const XmlNode*>(node); }

bool is_named(const rapidxml::xml_base<char>& part, std::string_view name) {
  const std::string_view full(part.name(), part.name_size());
  return full.substr(full.find(':') + 1) == name;
}

/// The parser calls itself for each level, and so must not meet thousands of them.
void check_depth(std::string_view text) {
  constexpr int kDeepest = 200;
  int depth = 0;
  for (std::size_t at = text.find('<'); at < text.size() - 1; at = text.find('<', at + 1)) {
    const char next = text[at + 1];
    if (next == '!' || next == '?') continue;
    const std::size_t end = text.find_first_of("<>", at + 1);
    const bool is_empty = end != std::string_view::npos && text[end - 1] == '/';
    depth += next == '/' ? -1 : (is_empty ? 0 : 1);
    if (depth > kDeepest || depth < 0)
      throw InputError("the workbook is damaged: its tags do not pair up");
  }
}

}  // namespace

XmlElement XmlElement::child(std::string_view name) const {
  const XmlNode* node = node_ == nullptr ? nullptr : node_of(node_)->first_node();
  while (node != nullptr && !is_named(*node, name)) node = node->next_sibling();
  return XmlElement(node);
}

std::vector<XmlElement> XmlElement::children(std::string_view name) const {
  std::vector<XmlElement> found;
  const XmlNode* node = node_ == nullptr ? nullptr : node_of(node_)->first_node();
  for (; node != nullptr; node = node->next_sibling()) {
    if (is_named(*node, name)) found.emplace_back(node);
  }
  return found;
}

std::string_view XmlElement::attribute(std::string_view name) const {
  const auto* each = node_ == nullptr ? nullptr : node_of(node_)->first_attribute();
  while (each != nullptr && !is_named(*each, name)) each = each->next_attribute();
  return each == nullptr ? std::string_view() : std::string_view(each->value(), each->value_size());
}

std::string_view XmlElement::text() const {
  if (node_ == nullptr) return {};
  return {node_of(node_)->value(), node_of(node_)->value_size()};
}

std::string_view XmlElement::full_name() const {
  return {node_of(node_)->name(), node_of(node_)->name_size()};
}

struct XmlDocument::Tree : rapidxml::xml_document<char> {};

XmlDocument::XmlDocument(std::string text)
    : text_(std::move(text)), tree_(std::make_unique<Tree>()) {
  check_depth(text_);
  try {
    tree_->parse<rapidxml::parse_no_data_nodes | rapidxml::parse_validate_closing_tags>(
        text_.data());
  } catch (const rapidxml::parse_error& error) {
    throw InputError(std::string("the workbook is damaged: ") + error.what());
  }
}

XmlDocument::~XmlDocument() = default;

XmlElement XmlDocument::root() const { return XmlElement(tree_->first_node()); }

// The text is parsed in place, so a name is still where it was written.
std::size_t XmlDocument::offset_of(XmlElement element) const {
  return element.full_name().data() - text_.data() - 1;
}

std::string escaped_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

}  // namespace sturdyboost
