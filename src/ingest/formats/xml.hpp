#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// An element of an `XmlDocument`, or none. Names are matched without their prefixes.
class XmlElement {
 public:
  explicit XmlElement(const void* node = nullptr) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }

  [[nodiscard]] XmlElement child(std::string_view name) const;
  [[nodiscard]] std::vector<XmlElement> children(std::string_view name) const;
  /// These are empty where there is nothing.
  [[nodiscard]] std::string_view attribute(std::string_view name) const;
  [[nodiscard]] std::string_view text() const;
  /// With its prefix.
  [[nodiscard]] std::string_view full_name() const;

 private:
  const void* node_;
};

/// XML, as Boost.PropertyTree's parser reads it.
class XmlDocument {
 public:
  explicit XmlDocument(std::string text);
  ~XmlDocument();

  [[nodiscard]] XmlElement root() const;
  /// Where the element's start tag is in the text that was given.
  [[nodiscard]] std::size_t offset_of(XmlElement element) const;

 private:
  struct Tree;
  std::string text_;
  std::unique_ptr<Tree> tree_;
};

/// Text as it must be written in XML or HTML.
std::string escaped_markup(std::string_view text);

}  // namespace sturdyboost
