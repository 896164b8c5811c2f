#pragma once

#include "ingest/text/spelling.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sturdyboost {

/// The categories or classes that a model knows. They must outlive this.
class Vocabulary {
 public:
  void add(std::span<const std::string> values) {
    if (!values.empty()) lists_.push_back(values);
  }

  /// The model's spelling of a cell, or null. Call it after the last `add`.
  [[nodiscard]] const std::string* find(std::string_view cell) {
    if (const std::string* const exact = find_exactly(cell)) return exact;
    if (empty()) return nullptr;
    if (by_key_.empty()) index_keys();
    const auto entry = by_key_.find(value_key(cell));
    return entry == by_key_.end() ? nullptr : entry->second;
  }

  [[nodiscard]] bool empty() const { return lists_.empty(); }

 private:
  /// A batch of one row must not wait for an index of a million categories.
  const std::string* find_exactly(std::string_view cell) {
    constexpr int kSearchesWorthAnIndex = 32;
    if (searches_ == kSearchesWorthAnIndex) {
      const auto entry = by_text_.find(cell);
      return entry == by_text_.end() ? nullptr : entry->second;
    }
    if (++searches_ == kSearchesWorthAnIndex) {
      for (const auto values : lists_) {
        for (const std::string& value : values) by_text_.try_emplace(value, &value);
      }
    }
    for (const auto values : lists_) {
      if (const auto found = std::ranges::find(values, cell); found != values.end()) return &*found;
    }
    return nullptr;
  }

  /// Most batches spell every value as training did, and never need this.
  void index_keys() {
    for (const auto values : lists_) {
      for (const std::string& value : values) {
        const auto [entry, is_new] = by_key_.try_emplace(value_key(value), &value);
        if (!is_new && entry->second != nullptr && *entry->second != value) entry->second = nullptr;
      }
    }
  }

  std::vector<std::span<const std::string>> lists_;
  int searches_ = 0;
  std::unordered_map<std::string_view, const std::string*> by_text_;
  /// Null for a key that two values share.
  TextMap<const std::string*> by_key_;
};

}  // namespace sturdyboost
