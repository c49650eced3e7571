#include "pqwrap/armor.hpp"

#include <functional>
#include <map>

#include "wire/armor_samples.hpp"

namespace pqwrap {
namespace {

using namespace testing;

// Each '@' becomes U+3041, both of whose bytes are armor digits.
std::string utf16(std::string_view text, bool big_endian) {
  std::string wide;
  for (const char symbol : text) {
    const char high = symbol == '@' ? '\x30' : '\0';
    const char low = symbol == '@' ? '\x41' : symbol;
    wide += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return wide;
}

const std::map<std::string, std::function<std::string(const std::string&)>>& trips() {
  static const std::map<std::string, std::function<std::string(const std::string&)>> all = {
      {"crlf", [](auto& text) { return replaced(text, "\n", "\r\n"); }},
      {"byte-order mark", [](auto& text) { return "\xef\xbb\xbf" + text; }},
      {"utf-16le", [](auto& text) { return "\xff\xfe" + utf16(with_every(9, "@", text), false); }},
      {"utf-16be", [](auto& text) { return "\xfe\xff" + utf16(with_every(9, "@", text), true); }},
      {"bare utf-16le", [](auto& text) { return utf16(with_every(9, "@", text), false); }},
      {"bare utf-16be", [](auto& text) { return utf16(with_every(9, "@", text), true); }},
      {"utf-16 after utf-8", [](auto& text) { return "hello\n" + utf16(text, false); }},
      {"joined", [](auto& text) { return replaced(text, "\n", ""); }},
      {"no white space", [](auto& text) { return replaced(replaced(text, "\n", ""), " ", ""); }},
      {"rewrapped", [](auto& text) { return with_every(7, "\n", replaced(text, "\n", " ")); }},
      {"quoted", [](auto& text) { return "> > " + replaced(text, "\n", "\n> > "); }},
      {"fenced", [](auto& text) { return "```text\n" + text + "```\n"; }},
      {"no-break spaces", [](auto& text) { return replaced(text, " ", "\u00a0"); }},
      {"zero-width spaces", [](auto& text) { return with_every(5, "\u200b", text); }},
      {"hyphenated", [](auto& text) { return with_every(40, "\u2013\n", text); }},
      {"chat", [](auto& text) { return "[10:32] Ann: here" + text + "thanks [10:33] Bo: ok"; }},
      {"chat between", [](auto& text) { return replaced(text, "\n", "\n[10:32] Ann Lee: "); }},
      {"json", [](auto& text) { return R"({"text":")" + replaced(text, "\n", "\\r\\n") + "\"}"; }},
      {"html", [](auto& text) { return "<p>" + replaced(text, "\n", "<br>&gt;&nbsp;") + "</p>"; }},
      {"prose", [](auto& text) { return "from BEGIN PQWRAP CARD to END PQWRAP CARD:\n" + text; }},
  };
  return all;
}

TEST(Armor, MatchesTheDocumentedExample) {
  const Bytes object = {0x82, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(must(armor(object)),
            "BEGIN PQWRAP MESSAGE\nba0uob9XSED0xb00000NWXpqy\nEND PQWRAP MESSAGE\n");
}

TEST(Armor, NamesTheKind) {
  EXPECT_TRUE(must(armor(object_of(9, card))).starts_with("BEGIN PQWRAP CARD\n"));
  EXPECT_TRUE(must(armor(object_of(9, backup))).ends_with("\nEND PQWRAP BACKUP\n"));
  EXPECT_FALSE(armor(bytes_of("plain text")));
  EXPECT_FALSE(armor({}));
}

TEST(Armor, HoldsOnlyLettersFiguresAndWhiteSpace) {
  for (const char symbol : must(armor(object_of(5000)))) {
    EXPECT_TRUE(std::isalnum(symbol) != 0 || symbol == ' ' || symbol == '\n') << symbol;
  }
}

TEST(Armor, SurvivesEveryTripAtEveryLengthOfTheLastLine) {
  for (std::size_t size = 20; size < 170; ++size) {
    const Bytes object = object_of(size);
    const std::string text = must(armor(object));
    for (const auto& [name, trip] : trips()) {
      SCOPED_TRACE(name + ", " + std::to_string(size));
      ASSERT_EQ(only_object(trip(text)), object);
    }
  }
}

TEST(Armor, KeepsExtremeBytes) {
  for (std::size_t size = 1; size < 20; ++size) {
    for (const int filler : {0x00, 0xff}) {
      Bytes object(size, static_cast<std::uint8_t>(filler));
      object[0] = card;
      EXPECT_EQ(only_object(must(armor(object))), object);
    }
  }
}

TEST(Armor, NamesEveryCutAtEitherEnd) {
  const std::string text = must(armor(object_of(200)));
  for (std::size_t size = text.find('\n'); size < text.size() - 1; ++size) {
    EXPECT_EQ(outcomes(text.substr(0, size)), "truncated") << size;
  }
  for (std::size_t start = 1; start <= text.find("END PQWRAP"); ++start) {
    EXPECT_EQ(outcomes(text.substr(start)), "truncated") << start;
  }
}

TEST(Armor, NamesAMissingMiddle) {
  EXPECT_EQ(outcomes(must(armor(object_of(900))).erase(100, 67)), "truncated");
}

TEST(Armor, GivesNoOtherObjectForAChangedAddedOrLostDigit) {
  const std::string text = must(armor(object_of(61)));
  for (std::size_t at = text.find('\n') + 1; at < text.find("\nEND"); ++at) {
    if (text[at] == '\n') continue;
    for (const char digit : {'0', 'm', 'Z'}) {
      EXPECT_EQ(outcomes(std::string(text).replace(at, 1, 1, digit)) == "ok", text[at] == digit);
      // One that clings to the end of a line is taken out.
      const auto added = dearmor(std::string(text).insert(at, 1, digit));
      EXPECT_TRUE(!added.at(0) || *added.at(0) == object_of(61));
    }
    EXPECT_NE(outcomes(std::string(text).erase(at, 1)), "ok");
  }
}

TEST(Armor, RefusesASecondSpellingOfTheSameBytes) {
  // The last group of a nine-byte object is one byte. "48" is 256, and three digits are too many.
  const std::string text = must(armor(Bytes{sealed, 1, 2, 3, 4, 5, 6, 7, 0}));
  const std::size_t last_group = text.find('\n') + 12;
  ASSERT_EQ(text.substr(last_group, 2), "00");
  EXPECT_EQ(outcomes(std::string(text).replace(last_group, 2, "48")), "malformed");
  EXPECT_EQ(outcomes(must(armor(object_of(8))).insert(last_group, "0")), "malformed");
}

TEST(Armor, ReadsSeveralObjectsInOrderPastACutOne) {
  const std::string first = must(armor(object_of(100)));
  const std::string text = first + "and" + first.substr(0, 80) + must(armor(object_of(50, card)));
  EXPECT_EQ(outcomes(text), "ok truncated ok");
  EXPECT_EQ(must(dearmor(text).at(2)), object_of(50, card));
  EXPECT_EQ(outcomes("nothing of ours"), "");
}

TEST(Armor, BoundsTheErrorsThatHostileTextCauses) {
  std::string text;
  for (int count = 0; count < 50000; ++count) text += "BEGIN PQWRAP CARD";
  const auto objects = dearmor(text + must(armor(object_of(50))));
  EXPECT_EQ(objects.size(), 257U);
  EXPECT_EQ(must(objects.back()), object_of(50));
}

TEST(Armor, IsTheSameHoweverTheInputIsCut) {
  const Bytes object = object_of(300);
  Armorer armorer;
  Bytes text;
  for (const std::uint8_t& byte : object) must(armorer.update({&byte, 1}, text));
  must(armorer.finish(text));
  ASSERT_EQ(text_of(text), must(armor(object)));
  EXPECT_EQ(outcome(armorer.update(object, text)), "closed");

  for (const auto& [name, trip] : trips()) {
    Dearmorer dearmorer;
    std::vector<Bytes> found;
    for (const char& symbol : trip(std::string(text_of(text)))) {
      for (auto& piece : dearmorer.update({&symbol, 1})) found.push_back(must(piece).bytes);
    }
    EXPECT_TRUE(dearmorer.finish().empty()) << name;
    EXPECT_EQ(found, std::vector<Bytes>{object}) << name;
  }
}

TEST(Armor, ReleasesALongObjectInPiecesAndChecksItAtTheEnd) {
  const Bytes object = object_of(2'000'003);
  std::string text = std::string(1'100'000, 'x') + must(armor(object));
  EXPECT_GT(Dearmorer().update(text).size(), 2U);
  EXPECT_EQ(only_object(text), object);
  text[1'100'030] ^= 1;
  EXPECT_NE(outcomes(text), "ok");
}

TEST(Armor, TellsBinaryFromText) {
  for (std::uint8_t type = card; type <= backup; ++type) EXPECT_TRUE(is_binary(Bytes{type}));
  EXPECT_TRUE(is_binary(Bytes{0x94, 'a', 0}));
  for (const std::string_view start :
       {"", "BEGIN", "\xef\xbb\xbf", "\xff\xfe", "\xa0", "\u00e9", "\x93My card:\x94\r\n"}) {
    EXPECT_FALSE(is_binary(bytes_of(start))) << start;
  }
}

}  // namespace
}  // namespace pqwrap
