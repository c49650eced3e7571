#include "signal/content/content.hpp"

#include <gtest/gtest.h>

#include "samples.hpp"
#include "signal/address.hpp"

namespace pqwrap::signal {
namespace {

Kind kind_of(const Bytes& encoded) { return read_content(encoded).kind; }
Audience audience_of(const Bytes& encoded) { return read_content(encoded).audience; }
std::string conversation_of(const Bytes& encoded) {
  return read_content(encoded).conversations.at(0);
}

bool is_irregular(const Bytes& encoded) {
  const Content content = read_content(encoded);
  return !content.regular && content.kind == Kind::unknown &&
         content.audience == Audience::unclear && !content.data;
}

// Signal Desktop's parser reads ten bytes for the first of these, and drops the second's top bit.
TEST(Content, ANumberThatIsTooLongForItsFieldIsIrregular) {
  for (const Bytes& number :
       {Bytes{0x80, 0x80, 0x80, 0x80, 0x80, 0x00}, Bytes{0x82, 0x80, 0x80, 0x80, 0x10}}) {
    EXPECT_TRUE(is_irregular(data(Bytes{12 << 3} + number)));
    EXPECT_TRUE(is_irregular(sync(field(14, Bytes{4 << 3} + number))));
    EXPECT_TRUE(is_irregular(data(field(26, field(3, number)))));
    EXPECT_FALSE(is_irregular(data(Bytes{7 << 3} + number)));
    EXPECT_FALSE(is_irregular(field(5, field(2, number))));
  }
  EXPECT_FALSE(is_irregular(data(number_field(5, 0xFFFFFFFF))));
}

TEST(Content, AllThatAUserWritesIsAuthored) {
  EXPECT_EQ(kind_of(say()), Kind::authored);
  for (const std::uint32_t part : {2U, 8U, 9U, 10U, 11U, 16U, 18U, 20U, 21U, 22U, 24U, 26U, 27U}) {
    EXPECT_EQ(kind_of(data(field(part, {}))), Kind::authored) << part;
  }
  EXPECT_EQ(kind_of(edit(timestamp())), Kind::authored);
  EXPECT_EQ(kind_of(story()), Kind::authored);
  EXPECT_EQ(kind_of(transcript(bob_id, body())), Kind::authored);
  EXPECT_EQ(kind_of(sync(field(15, text_field(2, secret)))), Kind::authored);
  EXPECT_EQ(kind_of(sync(field(25, {}))), Kind::authored);
  EXPECT_EQ(kind_of(sender_key() + data(body() + number_field(60, 1))), Kind::authored);
}

TEST(Content, DeletionsAndTimersAreActions) {
  EXPECT_EQ(kind_of(data(deletion() + timestamp())), Kind::action);
  EXPECT_EQ(kind_of(data(number_field(4, 2))), Kind::action);
  EXPECT_EQ(kind_of(data(number_field(5, 60))), Kind::action);
  EXPECT_EQ(kind_of(sync(field(22, {}))), Kind::action);
}

TEST(Content, TheRestIsControl) {
  for (const Bytes& encoded :
       {Bytes(), receipt(), sender_key(), field(4, {}), field(6, number_field(1, 5)),
        field(3, field(7, number_field(1, 5))), data(in_group() + timestamp()),
        data(number_field(4, 4) + field(6, Bytes(32, 1))), data(body("") + number_field(5, 0)),
        sync(field(5, number_field(2, 5)) + field(8, Bytes(9, 0))),
        sync(field(9, number_field(50, 1))), field(5, field(2, {1, 0x81, 1}))}) {
    EXPECT_EQ(kind_of(encoded), Kind::control) << wire::hex(encoded);
  }
}

TEST(Content, ANewFieldWhereKindsAreListedIsAnUnknownKind) {
  const Bytes added = text_field(40, secret);
  for (const Bytes& encoded :
       {added, receipt() + added, data(added), sync(added), transcript(bob_id, added),
        data(field(17, added)), field(5, added)}) {
    EXPECT_EQ(kind_of(encoded), Kind::unknown) << wire::hex(encoded);
  }
  EXPECT_EQ(audience_of(added), Audience::unclear);
  EXPECT_EQ(audience_of(say() + added), Audience::direct);
}

TEST(Content, NamesItsConversation) {
  const std::string group = group_from_master_key(Bytes(32, 7)).value_or("");
  EXPECT_EQ(audience_of(say()), Audience::direct);
  EXPECT_EQ(conversation_of(say_in_group()), group);
  EXPECT_EQ(conversation_of(edit(in_group())), group);
  EXPECT_EQ(conversation_of(field(9, field(2, field(1, Bytes(32, 7))))), group);
  EXPECT_EQ(conversation_of(transcript(bob_id, in_group())), group);
  EXPECT_EQ(conversation_of(transcript(bob_id, body())), bob_id);
  EXPECT_EQ(conversation_of(transcript("BBBBBBBB-0000-4000-8000-000000000002", body())), bob_id);
  EXPECT_EQ(conversation_of(sync(field(1, field(12, Bytes(16, 0xAB))))),
            "abababab-abab-abab-abab-abababababab");
  EXPECT_EQ(conversation_of(sync(field(22, field(1, field(1, text_field(1, bob_id)))))), bob_id);
  EXPECT_EQ(audience_of(sync(field(25, field(2, field(2, Bytes(32, 1)))))), Audience::named);
  EXPECT_EQ(audience_of(sync(field(25, field(2, field(4, Bytes(16, 1)))))), Audience::named);
}

TEST(Content, ATranscriptNamesANumberOrTheReadersOfAStory) {
  const std::string number = "PNI:01010101-0101-0101-0101-010101010101";
  EXPECT_EQ(conversation_of(transcript(number, body())), number);
  EXPECT_EQ(conversation_of(sync(field(1, field(12, Bytes(17, 1))))), number);

  const Bytes readers = field(9, text_field(1, carol_id)) + field(5, text_field(3, bob_id));
  const Bytes encoded = sync(field(1, text_field(7, alice_id) + field(8, {}) + readers));
  const Content story = read_content(encoded);
  EXPECT_EQ(story.audience, Audience::several);
  EXPECT_EQ(story.conversations, (std::vector{std::string(bob_id), std::string(carol_id)}));
}

TEST(Content, ADoubtfulConversationIsUnclear) {
  const Bytes to_bob = field(1, field(1, text_field(1, bob_id)));
  for (const Bytes& encoded :
       {transcript("bob", body()), sync(field(1, text_field(1, "+15550100") + field(3, body()))),
        sync(field(1, text_field(7, bob_id) + field(12, Bytes(16, 1)))),
        sync(field(1, text_field(7, bob_id) + field(12, Bytes(17, 1)))),
        sync(field(1, text_field(7, bob_id) + field(8, {}))),
        sync(field(22, to_bob + field(1, field(1, text_field(3, "+15550100"))))),
        data(body() + field(15, field(1, Bytes(31, 7))))}) {
    EXPECT_EQ(audience_of(encoded), Audience::unclear) << wire::hex(encoded);
  }
}

TEST(Content, WhatParsersReadDifferentlyIsIrregular) {
  const Bytes rest_as_fields = number_field(1, body().size()) + body();
  for (const Bytes& encoded :
       {say_in_group() + say(), say() + receipt(), data(in_group(1) + in_group(2)),
        field(11, field(2, body()) + field(2, {})), sync(field(1, field(3, {}) + field(10, {}))),
        rest_as_fields, field(5, field(1, say())), field(5, field(2, {0x80})),
        field(3, field(1, field(1, {}))), data(field(2, number_field(1, 1))),
        field(9, field(4, field(6, field(5, {1, 2, 3}))))}) {
    EXPECT_TRUE(is_irregular(encoded)) << wire::hex(encoded);
  }
}

TEST(Content, MalformedProtobufIsIrregular) {
  for (const Bytes& encoded :
       {Bytes{0x0A, 0x05, 0x00}, Bytes{0x02, 0x00}, Bytes{0x63, 0x64}, Bytes{0x66}, Bytes{0x80},
        Bytes{0x8A, 0x80, 0x80, 0x80, 0x10, 0x00}, Bytes{0x8A, 0x80, 0x80, 0x80, 0x80, 0x00, 0x00},
        Bytes{0x60} + Bytes(9, 0xFF) + Bytes{0x02}, Bytes{0x60} + Bytes(10, 0x80) + Bytes{0x00},
        Bytes{0x61, 1, 2, 3}, Bytes{0x65, 1}}) {
    EXPECT_TRUE(is_irregular(encoded)) << wire::hex(encoded);
  }
}

TEST(Content, LongVarintsHideNothing) {
  const Bytes encoded{0x8A, 0x00, 0x86, 0x00, 0x8A, 0x80, 0x00, 0x02, 'h', 'i'};
  EXPECT_EQ(kind_of(encoded), Kind::authored);
  EXPECT_EQ(shown(encoded), "hi");
}

TEST(Content, FindsEveryAttachmentKey) {
  const Bytes pointer = field(3, Bytes(64, 1)) + Bytes{0x09, 1, 2, 3, 4, 5, 6, 7, 8};
  const Bytes fields = field(2, pointer) + field(8, field(4, field(3, pointer))) +
                       field(9, field(6, field(1, pointer))) + field(10, field(3, pointer)) +
                       field(11, field(4, pointer));
  for (const Bytes& encoded : {data(fields), edit(fields), transcript(bob_id, fields)}) {
    EXPECT_EQ(read_content(encoded).attachment_keys.size(), 5U);
  }
  const Bytes picture = field(9, field(3, pointer) + field(4, field(5, field(3, pointer))));
  EXPECT_EQ(read_content(picture).attachment_keys.size(), 2U);
}

TEST(Content, AnInvitationIsTheCommandAlone) {
  const auto invites = [](const Bytes& encoded) { return is_invitation(read_content(encoded)); };
  EXPECT_TRUE(invites(say("/pqwrap")));
  EXPECT_TRUE(invites(data(body("/pqwrap") + number_field(5, 60) + in_group())));
  EXPECT_FALSE(invites(say("/pqwrap and more")));
  EXPECT_FALSE(invites(data(body("/pqwrap") + attachment())));
  EXPECT_FALSE(invites(edit(body("/pqwrap"))));
  EXPECT_FALSE(invites(receipt()));
}

TEST(Address, TheContextTellsEveryPairApart) {
  const Address alice{.account = "a", .device = 1};
  const Address bob{.account = "b", .device = 2};
  EXPECT_EQ(wire::hex(context_for(alice, bob)),
            wire::hex(bytes_of("pqwrap signal 1")) + "016100000001016200000002");
}

}  // namespace
}  // namespace pqwrap::signal
