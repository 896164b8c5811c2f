#pragma once

#include "ingest/text/spelling.hpp"

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace sturdyboost {

/// The categories or classes that a model knows. They must outlive this.
class Vocabulary {
 public:
  void add(std::span<const std::string> values) {
    for (const std::string& value : values) by_text_.try_emplace(value, &value);
  }

  /// The model's spelling of a cell, or null.
  [[nodiscard]] const std::string* find(std::string_view cell) {
    if (const auto entry = by_text_.find(cell); entry != by_text_.end()) return entry->second;
    if (empty()) return nullptr;
    if (by_key_.empty()) index_keys();
    const auto entry = by_key_.find(value_key(cell));
    return entry == by_key_.end() ? nullptr : entry->second;
  }

  [[nodiscard]] bool empty() const { return by_text_.empty(); }

 private:
  /// Most batches spell every value as training did, and never need this.
  void index_keys() {
    for (const auto& [text, value] : by_text_) {
      const auto [entry, is_new] = by_key_.try_emplace(value_key(text), value);
      if (!is_new) entry->second = nullptr;
    }
  }

  std::unordered_map<std::string_view, const std::string*> by_text_;
  /// Null for a key that two values share.
  TextMap<const std::string*> by_key_;
};

}  // namespace sturdyboost
