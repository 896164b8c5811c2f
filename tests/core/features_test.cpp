// Texts, vectors and very many categories: from tokens to a trained model.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "model/model_data.hpp"
#include "samples.hpp"
#include "support/random.hpp"
#include "words/highlights.hpp"
#include "words/near_texts.hpp"

namespace sturdyboost {
namespace {

std::vector<std::string> tokens_of(std::string_view text) {
  Tokens tokens;
  std::vector<std::string> found;
  for (const Token& token : tokens.split(text))
    found.emplace_back(text.substr(token.begin, token.end - token.begin));
  return found;
}

/// Each of a text, a long and a short vector, and a shop says something of the class.
Dataset rich_table(std::size_t rows, std::size_t classes) {
  constexpr std::size_t kWidth = 36;
  Random random(rows);
  std::vector<std::string> texts, shops, labels;
  std::vector<float> vectors;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t label = row % classes;
    labels.push_back(std::to_string(label));
    shops.push_back(std::to_string(classes * random.below(150) + label));
    std::string& text = texts.emplace_back("topic" + std::to_string(label));
    for (int i = 0; i < 6; ++i) text += " w" + std::to_string(random.below(200));
    for (std::size_t i = 0; i < kWidth; ++i)
      vectors.push_back(static_cast<float>(random.normal() + (i == label ? 2 : 0)));
  }
  const Column pairs = Column::vectors("place", {vectors.data(), &vectors[2 * rows]}, 2);
  return {Table({Column::text("note", texts).as_free_text(),
                 Column::vectors("image", vectors, kWidth), pairs, Column::text("shop", shops)}),
          Labels::from_text(labels)};
}

TEST(Tokens, MarksStayInsideTheirWordsAndUnspacedTextIsCut) {
  using testing::ElementsAre;
  EXPECT_THAT(tokens_of("Ọ̀pọ̀ ẹ̀mí, ṣòfò"), ElementsAre("Ọ̀pọ̀", "ẹ̀mí", ",", "ṣòfò"));
  EXPECT_THAT(tokens_of("हिन्दी किताब"), ElementsAre("हिन्दी", "किताब"));
  EXPECT_THAT(tokens_of("我的iPhone坏了🙂🙂"),
              ElementsAre("我", "的", "iPhone", "坏", "了", "🙂", "🙂"));
  EXPECT_THAT(tokens_of("'don’t'"), ElementsAre("'", "don’t", "'"));
  EXPECT_THAT(tokens_of("a\xFF\xE2\x82 b\xF0"), ElementsAre("a", "b"));
}

TEST(Tokens, CaseAndWidthDoNotChangeAWord) {
  Tokens tokens;
  const auto split = tokens.split("Привет ПРИВЕТ ok ＯＫ");
  EXPECT_EQ(split[0].hash, split[1].hash);
  EXPECT_EQ(split[2].hash, split[3].hash);
  EXPECT_NE(split[0].hash, split[2].hash);
}

TEST(Tokens, AnyBytesGiveTokensInOrderThatHighlightingKeepsWhole) {
  const std::vector<std::string> pieces{
      "a",    "Z",    " ",        "\xCC\x81", "ก",    "的", "\xE2\x80\x8D",
      "\xE2", "\x80", "\xF4\x90", "🙂",       {'\0'}, ".",  "'"};
  Random random(0);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text;
    for (std::size_t i = random.below(60); i > 0; --i) text += pieces[random.below(pieces.size())];
    const std::vector<std::string> words = tokens_of(text);
    for (const std::string& word : words) ASSERT_EQ(tokens_of(word).size(), 1);
    std::string joined;
    for (const Passage& passage : highlighted(text, words, text.size())) joined += passage.text;
    ASSERT_EQ(joined, text);
    joined.clear();
    for (const Passage& passage : highlighted(text, std::vector<std::string>{"."}, 20))
      joined += passage.text;
    ASSERT_LE(joined.size(), 26);
  }
}

TEST(NearTexts, ASmallChangeIsACopyAndATemplateIsNot) {
  Corpus corpus;
  for (const char* text : {"the parcel came two days late and the box was torn open",
                           "what is the capital of Peru", "what is the population of Chad",
                           "The parcel came two days late and the box was torn apart"})
    corpus.add(text);
  EXPECT_THAT(first_near_copies(corpus, Context()), testing::ElementsAre(0, 1, 2, 0));
}

TEST(Summaries, AModelIsTheSameOnAnyThreadsAndProcessorAndAfterSaving) {
  for (const std::size_t classes : {2, 3}) {
    const Dataset data = samples::with_flips(rich_table(1200, classes), 0.1);
    const Model model = samples::fit(data, "sturdy", {{"rounds", 5}});
    EXPECT_EQ(model.data().summaries.parts.size(), 5);
    EXPECT_LT(samples::error_of(model, rich_table(600, classes)), 0.02);
    const bool was_fast = simd::use_avx2.exchange(false);
    EXPECT_TRUE(samples::fit(data, "sturdy", {{"rounds", 5}}, 3).to_bytes() == model.to_bytes());
    simd::use_avx2 = was_fast;
    const Matrix chances = model.probabilities(data.features);
    EXPECT_TRUE(Model::from_json(model.to_json()).probabilities(data.features) == chances);
    EXPECT_TRUE(Model::from_bytes(model.to_bytes()).probabilities(data.features) == chances);
  }
}

TEST(Summaries, TheEffectsOfWordsAddUpToTheirScore) {
  const Model model = samples::fit(rich_table(300, 2), "logitboost", {{"rounds", 2}});
  const std::vector<std::string> texts{"w3 Topic1 w3 unheard w7"};
  const WordScorer& scorer = *model.data().summaries.words_of(0);
  const auto intercept_of = [&](const std::string& text) {
    double rest = scorer.score(Column::text("", std::vector{text}), Context())[0][0];
    for (const WordEffect& word : model.explain_words(0, text))
      rest -= word.effects[1] - word.effects[0];
    return rest;
  };
  EXPECT_NEAR(intercept_of(texts[0]), intercept_of("topic0 w2"), 1e-4);
  EXPECT_NEAR(intercept_of("§"), scorer.offsets()[0], 1e-9);
  EXPECT_EQ(telling_words(texts[0], model.explain_words(0, texts[0]), 1).front().word, "Topic1");
  EXPECT_THROW(static_cast<void>(model.explain_words(1, "")), InputError);
}

}  // namespace
}  // namespace sturdyboost
