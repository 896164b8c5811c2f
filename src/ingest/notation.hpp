#pragma once

#include "ingest/cells.hpp"
#include "ingest/column_voice.hpp"
#include "ingest/text/dates.hpp"

#include <sturdyboost/table.hpp>

#include <optional>
#include <span>
#include <string>

/// "1,234" and "01/02/2024" can each be read in two ways. What settles it is the user's option, or
/// else what the model was trained with, or else the other cells. If those contradict the model,
/// such a cell is refused: following them would make a row's prediction depend on its neighbours.
namespace sturdyboost {

class NumberNotation {
 public:
  NumberNotation(const TableSetting& table, std::optional<DecimalMark> trained);

  /// For a table whose first rows were not surveyed, lets the column's own words vote.
  void survey(std::span<const Word> words);
  /// The mark under which a plain number needs no thought, if there is one.
  [[nodiscard]] std::optional<DecimalMark> safe_mark() const;
  /// What a model is to remember.
  [[nodiscard]] std::optional<DecimalMark> decided() const;

  /// `text` is the word, tidied.
  std::optional<double> read(const Word& word, const std::string& text, const ColumnVoice& voice);

 private:
  std::optional<double> read_either_way(const Word& word, const std::string& text,
                                        const ColumnVoice& voice);

  std::optional<DecimalMark> given_;
  std::optional<DecimalMark> trained_;
  std::optional<DecimalMark> shown_;
  char separator_;
  bool has_stored_points_ = false;
  bool assumed_point_ = false;
};

class DateNotation {
 public:
  DateNotation(const ReadOptions& options, const ColumnSpec& known);

  /// Lets the words show their order. False if one of them stays in doubt.
  bool survey(std::span<const Word> words);
  [[nodiscard]] std::optional<DateOrder> decided() const { return order_; }

  std::optional<double> read(const Word& word, const std::string& text, const ColumnVoice& voice);

 private:
  std::optional<Moment> read_either_way(const Word& word, const std::string& text,
                                        const ColumnVoice& voice);

  std::string pattern_;
  std::optional<DateOrder> order_;
  bool is_given_ = false;
  bool is_trained_ = false;
  /// The first word, in any batch, that fits both orders, and the first that fits only the other.
  std::string doubtful_;
  std::string contrary_;
};

}  // namespace sturdyboost
