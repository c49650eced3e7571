#include <rapidcheck.h>

#include <set>

#include "pqwrap/message.hpp"
#include "support/expect.hpp"
#include "wire/name.hpp"
#include "wire/record.hpp"
#include "wire/type.hpp"

namespace pqwrap::testing {
namespace {

Result<std::uint32_t> varint_of(const Bytes& bytes) { return wire::Reader(bytes, "it").varint(); }

TEST(Varint, HasOneEncodingForEachNumber) {
  EXPECT_TRUE(rc::check([](std::uint32_t number) {
    Bytes bytes;
    wire::Writer(bytes).varint(number);
    RC_ASSERT(varint_of(bytes).value() == number);
    bytes.back() |= 0x80U;
    RC_ASSERT(!varint_of(bytes));
    bytes.push_back(0);
    RC_ASSERT(!varint_of(bytes));
  }));
  EXPECT_EQ(must(varint_of({0xFF, 0xFF, 0xFF, 0xFF, 0x0F})), 0xFFFFFFFF);
  EXPECT_EQ(outcome(varint_of({0x80, 0x80, 0x80, 0x80, 0x10})), "malformed");
}

TEST(Reader, StaysWithinItsInputAndLimit) {
  const Bytes bytes{2, 7, 8, 9};
  EXPECT_EQ(outcome(wire::Reader(bytes, "it").bytes(5)), "truncated");
  EXPECT_EQ(outcome(wire::Reader(bytes, "it").sized(1)), "too_large");
  wire::Reader reader(bytes, "the thing");
  EXPECT_EQ(copy_of(must(reader.sized(2))), (Bytes{7, 8}));
  EXPECT_EQ(reader.finish().error().message, "the thing has extra bytes at its end");
}

TEST(Type, TellsANewerVersionFromOtherData) {
  EXPECT_EQ(outcome(wire::type_of({})), "truncated");
  EXPECT_EQ(outcome(wire::type_of(Bytes{0x94})), "unsupported_version");
  EXPECT_EQ(outcome(wire::type_of(bytes_of("hello"))), "malformed");
  const Bytes backup{0x86};
  wire::Reader reader(backup, "it");
  EXPECT_EQ(wire::expect_type(reader, wire::Type::card).error().message,
            "this is a backup, not a card");
}

struct Sample {
  bool flag = false;
  std::variant<std::uint8_t, std::string> choice;
  std::vector<std::optional<std::uint16_t>> items;
  Time time;

  static auto fields(auto& self) { return std::tie(self.flag, self.choice, self.items, self.time); }
};

TEST(Record, HasAFixedEncodingAndRefusesAnyOther) {
  const Sample sample{.flag = true,
                      .choice = "hi",
                      .items = {std::nullopt, 0x0102},
                      .time = Time(std::chrono::seconds(5))};
  const Bytes bytes = copy_of(wire::encode_record(sample));
  EXPECT_EQ(wire::hex(bytes), "010102686902000101020000000000000005");
  const auto decoded = must(wire::decode_record<Sample>(bytes));
  EXPECT_TRUE(Sample::fields(decoded) == Sample::fields(sample));

  // The flag, the choice and the count.
  for (const std::size_t index : {0U, 1U, 5U}) {
    Bytes damaged = bytes;
    damaged[index] = 0x7F;
    EXPECT_EQ(outcome(wire::decode_record<Sample>(damaged)), "store_damaged") << index;
  }
  Bytes longer = bytes;
  longer.push_back(0);
  EXPECT_EQ(outcome(wire::decode_record<Sample>(longer)), "store_damaged");
}

TEST(Record, TakesADateFromAWrongClockAsTheNearestPossible) {
  EXPECT_EQ(must(wire::decode_record<Time>(Bytes(8, 0xFF))), Time());
  EXPECT_EQ(must(wire::decode_record<Time>(Bytes(8, 0x7F))), latest_time);
}

TEST(Name, MatchesAcrossCaseAndNormalisation) {
  const auto same = [](std::string_view left, std::string_view right) {
    return must(wire::fold_name(left)) == must(wire::fold_name(right));
  };
  EXPECT_TRUE(same("Zoë", " ZOE\u0308 "));
  EXPECT_TRUE(same("Straße", "STRASSE"));
  EXPECT_TRUE(same("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"));
  EXPECT_TRUE(same("ｂｏｂ", "bob"));
  EXPECT_FALSE(same("Zoë", "Zoe"));
  EXPECT_EQ(must(wire::tidy_name(" Zoe\u0308 ")), "Zoë");
}

TEST(Name, HoldsNothingThatSteersATerminal) {
  using namespace std::string_view_literals;
  for (const auto bad : {"a\x1b[2J"sv, "a\nb"sv, "a\0b"sv, "a\xc2\x9b"sv, "a\xe2\x80\xae"sv,
                         "\xff"sv, "\xed\xa0\x80"sv}) {  // NOLINT(misc-misleading-bidirectional)
    EXPECT_FALSE(wire::is_valid_name(bad));
    EXPECT_EQ(outcome(wire::tidy_name(bad)), "invalid_argument");
  }
  EXPECT_TRUE(wire::is_valid_name("李雷 👩‍👩‍👧"));
  EXPECT_TRUE(wire::is_valid_name(std::string(128, 'a')));
  EXPECT_FALSE(wire::is_valid_name(std::string(129, 'a')));
}

TEST(Names, OfEnumerationsAreDistinctAndParse) {
  std::set<std::string_view> names;
  for (int code = 100; code <= 500; ++code) names.insert(to_string(static_cast<Errc>(code)));
  EXPECT_EQ(names.size(), 37U);
  EXPECT_EQ(must(parse_kem("x-wing")), Kem::x_wing);
  EXPECT_EQ(must(parse_policy("auto")), Policy::automatic);
  EXPECT_EQ(outcome(parse_kem("rsa")), "invalid_argument");
  EXPECT_EQ(outcome(parse_policy("never")), "invalid_argument");
}

}  // namespace
}  // namespace pqwrap::testing
