#include "signal/content/rewrite.hpp"

#include <gtest/gtest.h>

#include "samples.hpp"
#include "signal/content/framing.hpp"
#include "signal/limits.hpp"
#include "support/expect.hpp"

namespace pqwrap::signal {
namespace {

using testing::copy_of;
using testing::must;
using testing::outcome;

Bytes noticed(const Bytes& encoded, Keep keep) {
  return with_notice(read_content(encoded), "N", keep);
}
Bytes marked(const Bytes& encoded) { return with_mark(read_content(encoded), "M"); }
bool markable(const Bytes& encoded) { return can_be_marked(read_content(encoded)); }

TEST(Notice, KeepsOnlyThePlaceTheTimeAndTheTimer) {
  const Bytes timer = number_field(5, 60) + number_field(23, 2);
  const Bytes group =
      field(15, field(1, Bytes(32, 7)) + number_field(2, 3) + text_field(3, secret));
  const Bytes fields = body() + attachment() + text_field(40, secret) + text_field(6, secret) +
                       timer + timestamp() + group;
  const Bytes kept = body("N") + timer + timestamp() + in_group();

  EXPECT_EQ(noticed(data(fields) + new_kind(), Keep::companions), data(kept));
  EXPECT_EQ(noticed(transcript(bob_id, fields), Keep::edit), transcript(bob_id, kept));
  EXPECT_EQ(noticed(edit(fields), Keep::edit), edit(kept));
  EXPECT_EQ(noticed(edit(fields), Keep::place), data(kept));
  const auto edit_transcript = [](const Bytes& message) {
    return sync(
        field(1, text_field(7, bob_id) + field(10, number_field(1, 9) + field(2, message))));
  };
  EXPECT_EQ(noticed(edit_transcript(fields), Keep::edit), edit_transcript(kept));
}

TEST(Notice, KeepsASenderKeyOnlyIfAsked) {
  EXPECT_EQ(noticed(say() + sender_key(), Keep::companions), sender_key() + say("N"));
  EXPECT_EQ(noticed(say() + sender_key(), Keep::edit), say("N"));
  EXPECT_EQ(noticed(story() + sender_key(), Keep::companions), sender_key() + null_content());
  EXPECT_EQ(noticed(story() + sender_key(), Keep::edit), null_content());
  EXPECT_EQ(noticed(say() + say(), Keep::companions), null_content());
}

TEST(Mark, StandsOnlyBesideTextAndAttachments) {
  EXPECT_TRUE(markable(say()));
  EXPECT_TRUE(markable(data(attachment())));
  EXPECT_TRUE(markable(transcript(bob_id, body() + field(8, {}))));
  for (const Bytes& hides : {reaction(), deletion(), field(9, {}), field(11, {}), field(20, {}),
                             field(22, {}), field(24, {}), number_field(14, 1)}) {
    EXPECT_FALSE(markable(data(body() + hides))) << wire::hex(hides);
  }
  for (const Bytes& encoded : {edit(body()), story(), new_kind(), receipt(), say() + say()}) {
    EXPECT_FALSE(markable(encoded)) << wire::hex(encoded);
  }
}

TEST(Mark, DropsAllThatCouldHideIt) {
  const Bytes spoiler = field(18, number_field(2, 500) + number_field(4, 3));
  const Bytes hiding = body("first") + spoiler + field(8, text_field(3, "quoted")) +
                       field(10, text_field(2, "title")) + number_field(4, 2) +
                       number_field(12, 99) + text_field(40, "new") + body("last") + timestamp();
  EXPECT_EQ(marked(data(hiding) + new_kind()), say("M\nlast"));
}

TEST(Mark, KeepsAttachmentsButNeverOneThatReplacesTheBody) {
  const Bytes pointer = field(3, Bytes(64, 9)) + text_field(15, "cdn key");
  const Bytes dressed = text_field(2, "image/png") + text_field(7, "a.png") + number_field(8, 1) +
                        text_field(11, "caption");
  EXPECT_EQ(
      marked(data(field(2, pointer + dressed))),
      data(body("M") + field(2, pointer + text_field(2, "image/png") + text_field(7, "a.png"))));

  const Bytes long_text = marked(data(body() + attachment(9, "text/X-Signal-Plain")));
  EXPECT_TRUE(contains(long_text, "text/plain"));
  EXPECT_FALSE(contains(long_text, "Signal"));
  const Bytes twice = text_field(2, "text/x-signal-plain") + text_field(2, "image/png");
  EXPECT_FALSE(contains(marked(data(field(2, twice))), "signal"));
}

TEST(Mark, DisarmsTheText) {
  EXPECT_EQ(shown(marked(say("héllo 🌍\n\tthere"))), "M\nhéllo 🌍\n\tthere");
  EXPECT_EQ(shown(marked(say("\x1B[A\r\xFF"))), "M\n\uFFFD[A\uFFFD\uFFFD");
  EXPECT_EQ(shown(marked(say(std::string{'\xE2', '\x80', '\xAE'}))), "M\n\uFFFD");
  std::string tower = "a";
  for (int level = 0; level < 50; ++level) tower += "\u0301";
  EXPECT_EQ(shown(marked(say(tower + "\u200D\u0301b\u0301"))),
            "M\na\u0301\u0301\u0301\u0301\u200Db\u0301");
}

TEST(Mark, KeepsTheBodyWithinWhatClientsShow) {
  std::string text;
  while (text.size() < limits::signal_body) text += "🌍";
  const std::string result = shown(marked(say(text)));
  EXPECT_LE(result.size(), limits::signal_body);
  EXPECT_TRUE(result.starts_with("M\n🌍") && result.ends_with("🌍…"));
}

TEST(Padding, IsSignals) {
  for (std::size_t size = 0; size < 250; ++size) {
    const Bytes content(size, 0x80);
    const Bytes padded = pad(content);
    EXPECT_EQ(padded.size() % 80, 79U);
    EXPECT_LE(padded.size(), size + 80);
    EXPECT_EQ(copy_of(unpad(padded).content), content);
  }
}

TEST(Padding, ComesBackAsItWas) {
  for (const Bytes& input :
       {Bytes(), Bytes{0, 0}, Bytes{1, 2}, Bytes{1, 0x80, 0, 0}, Bytes{0x80}}) {
    const auto plaintext = encode_payload({.header = {}, .original = unpad(input)});
    EXPECT_EQ(pad(must(decode_payload(plaintext)).original), input);
  }
}

TEST(Framing, HasTheDocumentedBytes) {
  const Bytes one{1};
  EXPECT_EQ(wire::hex(with_additions({}, {.frame = one, .card = one, .handshake = one})),
            "8a870e010192870e01019a870e0101");
  const Payload payload{.header = {.policy = StatedPolicy::require, .stamp = 2},
                        .original = {.content = one, .padding = 3}};
  EXPECT_EQ(wire::hex(encode_payload(payload)), "0100000000000000020301");
  EXPECT_EQ(must(decode_payload(Bytes(10, 0))).header.policy, StatedPolicy::unstated);
  EXPECT_EQ(must(decode_payload(Bytes(10, 2))).header.policy, StatedPolicy::automatic);
}

TEST(Framing, SplitsOffOnlyItsOwnFields) {
  const Bytes card{5};
  const Bytes encoded = with_additions(say(), {.card = card}) + new_kind();
  const Split split = split_additions(encoded);
  EXPECT_EQ(split.rest, say() + new_kind());
  EXPECT_EQ(copy_of(split.additions.card), card);
  EXPECT_FALSE(split_additions(say()).rest);
  EXPECT_FALSE(split_additions(number_field(0x7071, 1)).rest);
  EXPECT_TRUE(split_additions(encoded + Bytes{0x80}).additions.card.empty());
}

TEST(Framing, RefusesABadPayload) {
  EXPECT_EQ(outcome(decode_payload(Bytes(5, 0))), "truncated");
  EXPECT_EQ(outcome(decode_payload(Bytes(10, 3))), "unsupported_version");
  EXPECT_EQ(outcome(decode_payload(Bytes(9, 0) + Bytes{0xFF, 0xFF, 0x7F})), "malformed");
}

}  // namespace
}  // namespace pqwrap::signal
