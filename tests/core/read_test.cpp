#include <gmock/gmock.h>
#include <sturdyboost/sturdyboost.hpp>

#include <fstream>

#include "ingest/text/dates.hpp"

namespace sturdyboost {
namespace {

std::string file_with(const std::string& name, const std::string& text) {
  std::string path = testing::TempDir() + name;
  std::ofstream(path) << text;
  return path;
}

TEST(Reading, AModelReadsNewRowsAsItsTrainingRowsWereRead) {
  std::string text = "price;label\n";
  for (int i = 0; i < 30; ++i) text += "2,5;cheap\n2.400,5;dear\n";
  const Model model =
      train(read_dataset(file_with("prices.csv", text)), {.method = "logitboost"}).model;
  const Table rows = read_table(file_with("new_prices.csv", "price\n2.500\n"), model);
  EXPECT_EQ(rows.columns()[0].at(0), 2500);
}

TEST(Reading, WhatNeedsAHostIsRefused) {
  EXPECT_THROW(read_dataset(file_with("packed.gz", "\x1F\x8B and so on")), InputError);
}

TEST(Reading, DatesHaveTheirSecondsSince1970) {
  const auto seconds = [](const char* text) {
    return parse_date(text, DateOrder::kDayFirst).value_or(Moment{-1}).seconds;
  };
  for (const char* text : {"2024-01-31T12:30:00Z", "2024-01-31 21:30+09:00", "31/1/24 12:30 pm",
                           "January 31, 2024 12:30", "2024-01-31T07:30:00.000-0500"}) {
    EXPECT_EQ(seconds(text), 1'706'704'200) << text;
  }
  for (const char* text : {"2023-02-29", "2024-01-31 24:10", "1/31/24", "1.2.3", "2024-01-31x"}) {
    EXPECT_EQ(seconds(text), -1) << text;
  }
}

TEST(Reading, TimesAndDurationsHaveTheirSeconds) {
  EXPECT_EQ(parse_clock("1:05 pm"), 47'100);
  EXPECT_EQ(parse_clock("-00:30:00"), -1'800);
  EXPECT_EQ(parse_clock("2 days, 0:00:01.5"), 172'801.5);
  EXPECT_EQ(parse_clock("-1 days +23:59:59"), -1);
  EXPECT_EQ(parse_clock("2:1"), std::nullopt);
}

}  // namespace
}  // namespace sturdyboost
