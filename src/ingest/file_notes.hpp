#pragma once

#include "support/wording.hpp"

#include <sturdyboost/read.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sturdyboost {

/// Tells the user about one table, without saying a thing twice or a thousand like things.
class FileNotes {
 public:
  explicit FileNotes(OnNote on_note) : on_note_(std::move(on_note)) {}

  void add(std::string_view text) { on_note_(text); }

  /// One note for each `subject` of a `topic`, for the first few subjects.
  void add(const std::string& topic, const std::string& subject, std::string_view text) {
    constexpr std::size_t kMost = 5;
    auto& subjects = subjects_[topic];
    if (subjects.size() >= kMost || std::ranges::count(subjects, subject) > 0) return;
    subjects.push_back(subject);
    add(fmt::format("{} {}{}", subject, text,
                    subjects.size() == kMost ? " (more such go unlisted)" : ""));
  }

 private:
  OnNote on_note_;
  std::map<std::string, std::vector<std::string>> subjects_;
};

}  // namespace sturdyboost
