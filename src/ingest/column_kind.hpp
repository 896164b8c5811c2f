#pragma once

#include "ingest/cells.hpp"
#include "ingest/column_voice.hpp"
#include "ingest/missing_words.hpp"

#include <sturdyboost/table.hpp>

#include <span>
#include <string>
#include <vector>

namespace sturdyboost {

struct KindFound {
  ColumnKind kind = ColumnKind::kNumber;
  /// Words that stand in for many of a column's numbers or dates, such as "unknown".
  std::vector<std::string> placeholders = {};
};

/// What a column of text holds. One with a few strays still counts as numbers or dates, so that
/// converting it refuses them.
///
/// If it `is_stored_as_text` where it could have been numbers, digits alone are codes.
KindFound find_kind(std::span<const Word> words, bool is_stored_as_text,
                    const MissingWords& missing, const ColumnVoice& voice);

}  // namespace sturdyboost
