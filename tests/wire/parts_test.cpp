// Armor in numbered parts.
#include "wire/armor_digits.hpp"
#include "wire/armor_samples.hpp"

namespace pqwrap {
namespace {

using namespace testing;

std::string chat_of(const std::vector<std::string>& parts) {
  std::string chat;
  for (const std::string& part : parts) chat += "9:41 Noor: " + part + "ok?\n";
  return chat;
}

std::string as_part(const Bytes& part) {
  return "BEGIN PQWRAP PART " + wire::body_of(part) + " END PQWRAP PART";
}

TEST(Parts, EachFitsAndTheyReadInAnyOrder) {
  const Bytes object = object_of(2400, card);
  std::mt19937 random(object.size());
  for (std::size_t limit = smallest_part_size; limit < 3500; limit += limit < 260 ? 1 : 97) {
    std::vector<std::string> parts = must(armor_in_parts(object, limit));
    for (const std::string& part : parts) ASSERT_LE(part.size(), limit);
    std::ranges::shuffle(parts, random);
    ASSERT_EQ(only_object(chat_of(parts)), object) << limit;
  }
}

TEST(Parts, MatchTheDocumentedFormat) {
  const Bytes object = object_of(4756);
  const std::vector<std::string> parts = must(armor_in_parts(object, 2000));
  ASSERT_EQ(parts.size(), 4U);
  EXPECT_TRUE(parts[1].starts_with("BEGIN PQWRAP PART 2 OF 4\n"));
  EXPECT_TRUE(parts[1].ends_with("\nEND PQWRAP PART\n"));
  wire::ArmorCheck check;
  check.add(Bytes{sealed, 1});
  const auto crc = [&](unsigned byte) {
    return static_cast<std::uint8_t>(check.value() >> 8 * byte);
  };
  EXPECT_EQ(only_object(as_part({sealed, crc(3), crc(2), crc(1), crc(0), 0, 2, 0, 2, 1}) +
                        as_part({sealed, crc(3), crc(2), crc(1), crc(0), 0, 2, 0, 1, sealed})),
            (Bytes{sealed, 1}));
}

TEST(Parts, WhatFitsIsPlainArmor) {
  const std::string text = must(armor(object_of(500)));
  EXPECT_EQ(must(armor_in_parts(object_of(500), text.size())), std::vector{text});
  EXPECT_EQ(must(armor_in_parts(object_of(500), text.size() - 1)).size(), 2U);
}

TEST(Parts, SurviveWithoutAnyWhiteSpace) {
  std::string text;
  for (const std::string& part : must(armor_in_parts(object_of(900), 200))) text += part;
  EXPECT_EQ(only_object(replaced(replaced(text, "\n", ""), " ", "")), object_of(900));
}

TEST(Parts, ThoseMissingAreNamed) {
  const std::vector<std::string> parts = must(armor_in_parts(object_of(1200, card), 250));
  ASSERT_EQ(parts.size(), 10U);
  const auto error_with = [&](std::initializer_list<std::size_t> numbers) {
    std::string text;
    for (const std::size_t number : numbers) text += parts[number - 1];
    EXPECT_EQ(outcomes(text), "truncated");
    return dearmor(text).at(0).error().message;
  };
  EXPECT_EQ(error_with({1, 2, 3, 4, 5, 6, 7, 8, 9}),
            "the card is incomplete: part 10 of 10 is missing");
  EXPECT_EQ(error_with({10, 2, 5, 5}),
            "the card is incomplete: parts 1, 3, 4 and 6 to 9 of 10 are missing");
}

TEST(Parts, OfSeveralObjectsMayBeMixedAndRepeated) {
  const auto one = must(armor_in_parts(object_of(300), 330));
  const auto two = must(armor_in_parts(object_of(301), 330));
  ASSERT_EQ(one.size() + two.size(), 4U);
  EXPECT_EQ(dearmor(one[1] + two[0] + two[0] + two[1] + one[0] + two[1]),
            (std::vector<Result<Bytes>>{object_of(301), object_of(300)}));
}

TEST(Parts, ForgedOnesGiveNoObject) {
  EXPECT_EQ(outcomes(as_part({sealed, 0, 0, 0, 0, 0, 1, 0, 1, sealed})), "malformed");
  EXPECT_EQ(outcomes(as_part({sealed, 0, 0, 0, 0, 0, 1, 0, 1})), "malformed");
  EXPECT_EQ(outcomes(as_part({sealed, 0, 0, 0, 0, 0, 1, 0, 2, sealed})), "malformed");
  EXPECT_EQ(outcomes(as_part({sealed, 0, 0, 0, 0, 0, 1, 0, 0, sealed})), "malformed");
  EXPECT_EQ(outcomes(as_part({sealed, 0, 0})), "truncated");
}

TEST(Parts, TheOldestUnfinishedObjectGivesWay) {
  Dearmorer dearmorer;
  std::size_t errors = 0;
  for (std::size_t size = 300; size < 400; ++size) {
    errors += dearmorer.update(must(armor_in_parts(object_of(size), 330)).front()).size();
  }
  EXPECT_EQ(errors, 36U);
  EXPECT_EQ(dearmorer.finish().size(), 64U);
}

TEST(Parts, HaveLimits) {
  EXPECT_EQ(outcome(armor_in_parts(object_of(50), smallest_part_size - 1)), "invalid_argument");
  EXPECT_EQ(outcome(armor_in_parts(object_of(50'000), smallest_part_size)), "too_large");
  const Bytes largest = object_of(1024 * 1024);
  EXPECT_EQ(outcome(armor_in_parts(object_of(largest.size() + 1), 100'000)), "too_large");
  EXPECT_EQ(only_object(chat_of(must(armor_in_parts(largest, 1'400'000)))), largest);
}

}  // namespace
}  // namespace pqwrap
