#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "linear/design.hpp"
#include "words/corpus.hpp"

namespace sturdyboost {

/// The terms that a model knows, and how much each weighs: the rarer the more, as in TF-IDF.
class Lexicon {
 public:
  /// `holders` has, for each key, how many of the `texts` held it.
  Lexicon(std::vector<TermKey> keys, std::vector<std::uint32_t> holders, std::uint32_t texts);
  /// The commonest terms, up to `most`. None is in just one text.
  /// The texts that `is_copy` marks, if it is given, do not count.
  static Lexicon of(const Corpus& corpus, std::size_t most, const std::vector<bool>& is_copy = {});

  [[nodiscard]] const std::vector<TermKey>& keys() const { return keys_; }
  [[nodiscard]] const std::vector<std::uint32_t>& holders() const { return holders_; }
  [[nodiscard]] std::uint32_t texts() const { return texts_; }

  static constexpr std::uint32_t kUnknown = UINT32_MAX;
  struct Reading {
    /// Its columns are the units that have a known term.
    Design design;
    /// Each unit's column, or `kUnknown`.
    std::vector<std::uint32_t> columns;
  };
  /// Words and pairs make up half of each text's length, and spellings the other half.
  [[nodiscard]] Reading read(const Corpus& corpus) const;

 private:
  std::vector<TermKey> keys_;
  std::vector<std::uint32_t> holders_;
  std::uint32_t texts_;
  std::vector<float> rarities_;
  boost::unordered_flat_map<TermKey, std::uint32_t> places_;
};

}  // namespace sturdyboost
