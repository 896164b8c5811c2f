#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sturdyboost {

/// One distinct text of a column.
struct Word {
  std::string_view text;
  std::size_t rows = 0;
  /// 0 if it is not known.
  std::size_t first_line = 0;
};

/// Lists of numbers, one after another. A missing list has the length 0.
struct NumberLists {
  std::vector<float> numbers;
  std::vector<std::int32_t> lengths;
};

/// A column as it was read, before anything is concluded from it.
///
/// Plain numbers are kept as numbers, and all else as words, so that the slow work of
/// understanding a cell is done once for each distinct one.
class Cells {
 public:
  /// `numbers` is NaN wherever the cell is empty or a word.
  explicit Cells(std::vector<double> numbers);
  /// Row i holds `texts[codes[i]]`, or nothing for `kMissingCode`, and is on line i + 1.
  Cells(std::span<const std::int32_t> codes, std::span<const std::string> texts);
  /// A row for each text, which stands for so many rows of a table that is elsewhere.
  Cells(std::span<const std::string> texts, std::span<const std::size_t> rows);
  explicit Cells(NumberLists lists);
  Cells();
  Cells(Cells&&) noexcept;
  ~Cells();

  /// Rows must ascend. Empty text is no word.
  void set_word(std::size_t row, std::string_view text, std::size_t line);
  /// Puts `more` after the first `rows`. Makes room for `expected_rows` in all.
  void append(const Cells& more, std::size_t rows, std::size_t expected_rows);

  /// In the order of their first rows.
  [[nodiscard]] const std::vector<Word>& words() const { return words_; }
  /// For each of `rows`, its place in `words()`, or `kMissingCode`.
  std::vector<std::int32_t> take_codes(std::size_t rows);
  /// For each of `rows`, its number, or its word's entry in `values`, or NaN.
  std::vector<double> take_numbers(std::size_t rows, const std::vector<double>& values);
  NumberLists take_lists() { return std::move(lists_); }

 private:
  struct Dictionary;

  std::int32_t count_word(const Word& word);

  std::vector<double> numbers_;
  /// Ends at the last row that has a word.
  std::vector<std::int32_t> codes_;
  std::vector<Word> words_;
  NumberLists lists_;
  /// Null until there is a word.
  std::unique_ptr<Dictionary> dictionary_;
};

}  // namespace sturdyboost
