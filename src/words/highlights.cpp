#include "words/highlights.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#include "support/wording.hpp"
#include "words/tokens.hpp"

namespace sturdyboost {

std::vector<TellingWord> telling_words(std::string_view text, std::span<const WordEffect> effects,
                                       std::size_t favoured, std::optional<std::size_t> rival) {
  constexpr std::size_t kMostWords = 5;
  constexpr double kNegligibleShare = 0.2;
  Tokens tokens;
  std::unordered_map<std::uint64_t, std::size_t> places;
  std::vector<TellingWord> words;
  for (const WordEffect& each : effects) {
    const std::string_view word = text.substr(each.begin, each.end - each.begin);
    const auto [place, is_new] = places.try_emplace(tokens.split(word).front().hash, words.size());
    if (is_new) words.push_back({std::string(word), 0});
    words[place->second].effect += each.effects[favoured] - (rival ? each.effects[*rival] : 0);
  }
  std::ranges::stable_sort(words, std::greater(), &TellingWord::effect);
  words.resize(std::min(words.size(), kMostWords));
  const double least = words.empty() ? 0 : std::max(kNegligibleShare * words[0].effect, 0.0);
  std::erase_if(words, [least](const TellingWord& word) { return word.effect <= least; });
  return words;
}

std::vector<Passage> highlighted(std::string_view text, std::span<const std::string> words,
                                 std::size_t bytes) {
  Tokens tokens;
  std::set<std::uint64_t> wanted;
  for (const std::string& word : words) {
    for (const Token& token : tokens.split(word)) wanted.insert(token.hash);
  }
  const auto is_wanted = [&](const Token& token) { return wanted.contains(token.hash); };
  const std::span<const Token> all = tokens.split(text);
  const auto first = std::ranges::find_if(all, is_wanted);
  std::size_t done = 0;
  if (first != all.end() && first->end > bytes / 2 && text.size() > bytes) {
    done = std::ranges::find_if(all, [&](const Token& token) {
             return token.begin + bytes / 4 >= first->begin;
           })->begin;
  }
  const std::size_t end = done + bytes;
  std::vector<Passage> passages;
  if (done > 0) passages.push_back({"...", false});
  for (const Token& token : all) {
    if (!is_wanted(token) || token.end > end) continue;
    passages.push_back({std::string(text.substr(done, token.begin - done)), false});
    passages.push_back({std::string(text.substr(token.begin, token.end - token.begin)), true});
    done = token.end;
  }
  passages.push_back({shortened(text.substr(done), end - done), false});
  return passages;
}

}  // namespace sturdyboost
