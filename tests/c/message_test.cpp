#include <array>
#include <ctime>

#include "c/fixture.hpp"

namespace pqwrap::testing {
namespace {

// Feeds `input` in uneven pieces, and finishes.
std::string run(pqwrap_stream* stream, std::string_view input,
                const pqwrap_origin** origin = nullptr) {
  constexpr std::size_t step = 10'007;
  std::string output;
  OwnedBytes piece;
  for (std::size_t at = 0; at < input.size(); at += step) {
    ok(pqwrap_stream_update(stream, bytes(input.substr(at, step)), piece.out()));
    output += string(*piece);
  }
  ok(pqwrap_stream_finish(stream, piece.out(), origin));
  return output + string(*piece);
}

TEST_F(CInterface, OpenNamesTheSender) {
  confirm();
  Owned<const pqwrap_opened> opened;
  ok(pqwrap_open(bob, bytes(wrap(alice, "bob", "")), none, "alice", 0, opened.out()));
  EXPECT_STREQ(static_cast<const char*>(opened->plaintext.data), "");
  EXPECT_STREQ(opened->origin->sender, "alice");
  EXPECT_EQ(opened->origin->trust, PQWRAP_TRUST_PINNED);
  EXPECT_EQ(opened->origin->device->fingerprint, fingerprint_of(alice));
  EXPECT_EQ(opened->hold, nullptr);
}

TEST_F(CInterface, AWrappedMessageNeedsItsContextAndOpensOnce) {
  const std::string message = wrap(alice, "bob", "hi", bytes("here"));
  EXPECT_EQ(open(bob, message, bytes("there")), "authentication_failed");
  EXPECT_EQ(open(bob, message, bytes("here"), "alice"), "untrusted_sender");
  EXPECT_EQ(open(bob, message, bytes("here")), "hi");
  EXPECT_EQ(open(bob, message, bytes("here")), "already_opened");
}

TEST_F(CInterface, ABadCallSpendsNothing) {
  const std::string message = wrap(alice, "bob", "hi");
  EXPECT_EQ(name_of(pqwrap_open(bob, bytes(message), none, nullptr, 0, nullptr)),
            "invalid_argument");
  EXPECT_EQ(open(bob, message, none, nullptr, 1U << 20U), "invalid_argument");
  EXPECT_EQ(open(bob, message), "hi");
}

TEST_F(CInterface, AFailureClearsTheResult) {
  const pqwrap_bytes* message = &none;
  EXPECT_EQ(name_of(pqwrap_seal(bob, &to_bob, 1, none, none, &message)), "unknown_contact");
  EXPECT_EQ(message, nullptr);
}

TEST_F(CInterface, AHeldMessageOpensUntilReleased) {
  confirm();
  const std::string message = wrap(alice, "bob", "hi");
  Owned<const pqwrap_opened> opened;
  ok(pqwrap_open(bob, bytes(message), none, nullptr, PQWRAP_HOLD, opened.out()));
  ASSERT_NE(opened->hold, nullptr);
  EXPECT_EQ(open(bob, message, none, nullptr, PQWRAP_HOLD), "hi");
  ok(pqwrap_release(bob, opened->hold, 1));
  EXPECT_EQ(open(bob, message, none, nullptr, PQWRAP_HOLD), "already_opened");
}

TEST_F(CInterface, SealsForContactsAndForCards) {
  OwnedBytes message;
  ok(pqwrap_seal(alice, &to_bob, 1, bytes("one"), bytes("here"), message.out()));
  EXPECT_EQ(open(bob, string(*message), bytes("here")), "one");

  const std::array texts{card_of(alice), card_of(bob)};
  const std::array cards{bytes(texts[0]), bytes(texts[1])};
  ok(pqwrap_seal_for_cards(cards.data(), cards.size(), bytes("two"), none, message.out()));
  EXPECT_EQ(open(alice, string(*message)), "two");
  EXPECT_EQ(open(bob, string(*message)), "two");
}

TEST_F(CInterface, Inspects) {
  OwnedBytes object;
  Owned<const pqwrap_inspection> seen;
  ok(pqwrap_get_card(bob, 400, object.out()));
  ok(pqwrap_inspect(*object, 0, seen.out()));
  EXPECT_STREQ(seen->kind, "card");
  EXPECT_STREQ(seen->identity->name, "Bob");
  EXPECT_GT(seen->expires, std::time(nullptr) + (399L * 86'400));
  EXPECT_EQ(seen->plaintext_size, nullptr);

  ok(pqwrap_seal(alice, &to_bob, 1, bytes(std::string(200'000, 'x')), none, object.out()));
  ok(pqwrap_inspect({object->data, 4096}, object->size, seen.out()));
  EXPECT_STREQ(seen->kind, "sealed-stream");
  EXPECT_EQ(seen->size, object->size);
  EXPECT_EQ(*seen->plaintext_size, 200'000);
  EXPECT_STREQ(seen->recipients[0]->kem, "x-wing");
  EXPECT_EQ(seen->recipients[0]->hint, fingerprint_of(bob).substr(0, 4));
  EXPECT_EQ(seen->recipients[0]->session, nullptr);
  EXPECT_EQ(seen->recipients[1], nullptr);
}

TEST_F(CInterface, DearmorsEachObjectByItself) {
  const std::string message = wrap(alice, "bob", "hi");
  OwnedBytes armored;
  ok(pqwrap_armor(bytes(message), armored.out()));
  const std::string text = string(*armored);
  Owned<const pqwrap_dearmored* const> list;
  ok(pqwrap_dearmor(bytes("look:\n" + text + text.substr(0, 200)), list.out()));
  EXPECT_EQ(string(list[0]->object), message);
  EXPECT_EQ(list[0]->error, nullptr);
  EXPECT_EQ(list[1]->error->code, PQWRAP_TRUNCATED);
  EXPECT_EQ(list[2], nullptr);
}

TEST_F(CInterface, AWrappedStreamOpensUntilCommitted) {
  confirm();
  const std::string file(200'000, 'x');
  OwnedStream stream;
  Owned<const pqwrap_origin> origin;
  ok(pqwrap_wrap_stream(alice, &to_bob, 1, bytes("here"), stream.out()));
  const std::string message = run(stream, file, origin.out());
  EXPECT_EQ(origin, nullptr);
  EXPECT_EQ(name_of(pqwrap_stream_commit(stream)), "invalid_argument");

  for (int round = 0; round < 2; ++round) {
    ok(pqwrap_open_stream(bob, bytes("here"), "alice", 0, stream.out()));
    EXPECT_EQ(run(stream, message, origin.out()), file);
    EXPECT_STREQ(origin->sender, "alice");
  }
  ok(pqwrap_stream_commit(stream));
  EXPECT_EQ(open(bob, message, bytes("here")), "already_opened");
}

TEST_F(CInterface, SealedStreamsOutliveTheirDevice) {
  const std::string card = card_of(bob);
  const pqwrap_bytes cards = bytes(card);
  OwnedStream for_contact;
  OwnedStream for_card;
  ok(pqwrap_seal_stream(alice, &to_bob, 1, bytes("one"), for_contact.out()));
  ok(pqwrap_seal_stream_for_cards(&cards, 1, bytes("two"), for_card.out()));
  *alice.out() = nullptr;
  EXPECT_EQ(open(bob, run(for_contact, "first"), bytes("one")), "first");
  EXPECT_EQ(open(bob, run(for_card, "second"), bytes("two")), "second");
}

TEST_F(CInterface, ACutStreamDoesNotFinish) {
  const std::string message = wrap(alice, "bob", std::string(200'000, 'x'));
  OwnedStream stream;
  OwnedBytes piece;
  EXPECT_EQ(name_of(pqwrap_open_stream(bob, none, nullptr, PQWRAP_HOLD, stream.out())),
            "invalid_argument");
  ok(pqwrap_open_stream(bob, none, nullptr, 0, stream.out()));
  ok(pqwrap_stream_update(stream, {message.data(), message.size() - 1}, piece.out()));
  EXPECT_EQ(name_of(pqwrap_stream_finish(stream, nullptr, nullptr)), "invalid_argument");
  EXPECT_NE(name_of(pqwrap_stream_finish(stream, piece.out(), nullptr)), "ok");
  EXPECT_EQ(piece, nullptr);
  EXPECT_NE(name_of(pqwrap_stream_commit(stream)), "ok");
  EXPECT_EQ(open(bob, message).size(), 200'000);
}

}  // namespace
}  // namespace pqwrap::testing
