#include <gmock/gmock.h>

#include <boost/crc.hpp>
#include <cmath>
#include <cstring>
#include <functional>

#include "model/model_data.hpp"
#include "samples.hpp"

namespace sturdyboost {
namespace {

using testing::HasSubstr;

Model small_model() { return samples::fit(samples::mixed(200, 3), "logitboost", {{"rounds", 2}}); }

std::string refusal_of_file(const std::string& bytes) {
  return samples::refusal([&] { Model::from_bytes(bytes); });
}

/// A compact file with one piece of text replaced, and a checksum to match.
std::string edited_file(std::string file, const std::string& from, const std::string& to) {
  file.replace(file.find(from), from.size(), to);
  boost::crc_32_type crc;
  crc.process_bytes(file.data(), file.size() - 4);
  const std::uint32_t checksum = crc.checksum();
  std::memcpy(&file[file.size() - 4], &checksum, 4);
  return file;
}

TEST(ModelFile, TheNameChoosesTheFormAndTheFirstBytesTellIt) {
  const Model model = small_model();
  for (const char* name : {"model.json", "MODEL.JSON", "-", "/dev/stdout"}) {
    EXPECT_EQ(model.file_contents(name), model.to_json()) << name;
  }
  for (const char* name : {"model.sturdy", "model", "json", "a.json/model"}) {
    EXPECT_EQ(model.file_contents(name), model.to_bytes()) << name;
  }
  EXPECT_EQ(Model::from_bytes(model.to_json()).to_bytes(), model.to_bytes());
}

TEST(ModelFile, AnyCutOrChangedByteOfTheCompactFormIsRefused) {
  const std::string whole = small_model().to_bytes();
  for (std::size_t place = 0; place < whole.size(); ++place) {
    ASSERT_THAT(refusal_of_file(whole.substr(0, place)), HasSubstr("cut off")) << place;
    std::string changed = whole;
    changed[place] ^= 1;
    ASSERT_THAT(refusal_of_file(changed), HasSubstr("damaged")) << place;
  }
}

TEST(ModelFile, ArraysThatDoNotMatchTheHeaderAreRefused) {
  const std::string whole = small_model().to_bytes();
  const auto after = [&](const std::string& from, const std::string& to) {
    return refusal_of_file(edited_file(whole, from, to));
  };
  EXPECT_THAT(after(R"("cover")", R"("other")"), HasSubstr("no array 'cover'"));
  EXPECT_THAT(after("<f8", "<f4"), HasSubstr("of type <f8"));
  // Two rounds for three classes are six trees, which take two bytes each in the first array.
  EXPECT_THAT(after(R"("offset":0,"bytes":12)", R"("offset":0,"bytes":10)"), HasSubstr("too long"));
  EXPECT_THAT(after(R"("offset":0,"bytes":12)", R"("offset":0,"bytes":14)"),
              HasSubstr("too short"));
  EXPECT_THAT(after(R"("version":2)", R"("version":3)"), HasSubstr("upgrade"));
}

TEST(ModelFile, APartFromALaterReleaseIsSkippedUnlessItIsNeeded) {
  const Model model = small_model();
  const std::string members = model.to_json().substr(1);
  EXPECT_EQ(Model::from_json(R"({"vocabulary":[],)" + members).to_json(), model.to_json());
  EXPECT_THAT(refusal_of_file(R"({"needs":["vocabulary"],)" + members),
              HasSubstr("needs 'vocabulary', which is newer"));
}

TEST(ModelFile, BothFormsRefuseTheSameFaultyTrees) {
  const std::vector<std::pair<std::function<void(Tree&)>, std::string>> faults{
      {[](Tree& tree) { tree.splits[0].leaf = 1; }, "a split's leaf"},
      {[](Tree& tree) { tree.splits[0].rule.feature = 99; }, "a split's feature"},
      {[](Tree& tree) { tree.splits[0].rule.categorical ^= true; }, "does not suit"},
      {[](Tree& tree) { tree.splits[0].rule = {.feature = 1, .threshold = NAN}; }, "a threshold"},
      {[](Tree& tree) { tree.output = 3; }, "a tree's output"},
      {[](Tree& tree) { tree.values[0] = NAN; }, "a leaf's value"},
      {[](Tree& tree) { tree.cover[0] = -1; }, "a leaf's cover"}};
  const Model sound = small_model();
  for (const auto& [spoil, message] : faults) {
    const auto data = std::make_shared<ModelData>(sound.data());
    spoil(data->ensemble.trees.front());
    EXPECT_THAT(refusal_of_file(Model(data).to_json()), HasSubstr(message));
    EXPECT_THAT(refusal_of_file(Model(data).to_bytes()), HasSubstr(message));
  }
}

}  // namespace
}  // namespace sturdyboost
