#include "ingest/cells.hpp"

#include <sturdyboost/table.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cmath>
#include <memory_resource>
#include <utility>

namespace sturdyboost {

/// A column of identifiers has millions of words, too many to allocate one by one.
struct Cells::Dictionary {
  std::pmr::monotonic_buffer_resource texts;
  boost::unordered_flat_map<std::string_view, std::int32_t> code_of;
};

Cells::Cells(std::vector<double> numbers) : numbers_(std::move(numbers)) {}

Cells::Cells(std::span<const std::int32_t> codes, std::span<const std::string> texts) {
  std::vector<std::int32_t> word_of(texts.size(), kMissingCode);
  codes_.assign(codes.size(), kMissingCode);
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (codes[row] == kMissingCode) continue;
    std::int32_t& word = word_of.at(codes[row]);
    if (word == kMissingCode) word = count_word({texts[codes[row]], 0, row + 1});
    ++words_[word].rows;
    codes_[row] = word;
  }
}

Cells::Cells(std::span<const std::string> texts, std::span<const std::size_t> rows) {
  for (std::size_t i = 0; i < texts.size(); ++i) codes_.push_back(count_word({texts[i], rows[i]}));
}

Cells::Cells(NumberLists lists) : lists_(std::move(lists)) {}

Cells::Cells() = default;
Cells::Cells(Cells&&) noexcept = default;
Cells::~Cells() = default;

void Cells::set_word(std::size_t row, std::string_view text, std::size_t line) {
  if (text.empty()) return;
  if (codes_.size() < row) codes_.resize(row, kMissingCode);
  codes_.push_back(count_word({text, 1, line}));
}

void Cells::append(const Cells& more, std::size_t rows, std::size_t expected_rows) {
  if (!more.numbers_.empty()) {
    numbers_.reserve(expected_rows);
    numbers_.insert(numbers_.end(), more.numbers_.begin(), more.numbers_.end());
  }
  if (const auto& [numbers, lengths] = more.lists_; !lengths.empty()) {
    lists_.numbers.insert(lists_.numbers.end(), numbers.begin(), numbers.end());
    lists_.lengths.insert(lists_.lengths.end(), lengths.begin(), lengths.end());
  }
  if (more.words_.empty()) return;
  std::vector<std::int32_t> recoded = {kMissingCode};
  for (const Word& word : more.words_) recoded.push_back(count_word(word));
  codes_.reserve(expected_rows);
  codes_.resize(rows, kMissingCode);
  for (const std::int32_t code : more.codes_) codes_.push_back(recoded[code + 1]);
}

std::vector<std::int32_t> Cells::take_codes(std::size_t rows) {
  codes_.resize(rows, kMissingCode);
  return std::move(codes_);
}

std::vector<double> Cells::take_numbers(std::size_t rows, const std::vector<double>& values) {
  numbers_.resize(rows, NAN);
  for (std::size_t row = 0; row < codes_.size(); ++row) {
    if (codes_[row] != kMissingCode) numbers_[row] = values[codes_[row]];
  }
  return std::move(numbers_);
}

std::int32_t Cells::count_word(const Word& word) {
  if (!dictionary_) dictionary_ = std::make_unique<Dictionary>();
  auto entry = dictionary_->code_of.find(word.text);
  if (entry == dictionary_->code_of.end()) {
    auto* const copy = static_cast<char*>(dictionary_->texts.allocate(word.text.size() + 1, 1));
    const std::string_view text(copy, word.text.copy(copy, word.text.size()));
    entry = dictionary_->code_of.emplace(text, words_.size()).first;
    words_.push_back({text, 0, word.first_line});
  }
  words_[entry->second].rows += word.rows;
  return entry->second;
}

}  // namespace sturdyboost
