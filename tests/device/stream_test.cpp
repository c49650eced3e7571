#include "seal/stream.hpp"

#include "seal/sealed.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using sealing::chunk_size;
using sealing::StreamHeader;

class Streams : public TwoParties {
 protected:
  Streams() {
    alice.add(carol);
    carol.add(alice);
  }

  // What `party` learns from its entry, without spending it.
  static Bytes entry_keys(Party& party, const StreamHeader& header, std::size_t position) {
    return must(party.core().write([&](device::Transaction& transaction) -> Result<Bytes> {
      const auto entry = must(session::Message::parse(header.entries.at(position)));
      return copy_of(must(transaction.messenger.unwrap(entry, must(header.binding({})), {},
                                                       messaging::KeyUse::peek))
                         .content);
    }));
  }

  Party carol{"carol", clocks, Kem::x_wing};
  const std::vector<std::string> only_bob{"bob"};
  const std::vector<std::string> both{"bob", "carol"};
};

template <class Stream>
Result<> feed(Stream& stream, ByteView input, std::size_t step, Bytes& out) {
  for (std::size_t start = 0; start < input.size(); start += step) {
    TRY(stream.update(input.subspan(start, std::min(step, input.size() - start)), out));
  }
  return {};
}

// Full of something else, as a buffer that is used again would be.
Room room_in(Bytes& buffer) {
  return [&buffer](std::size_t size) { return std::span(buffer = Bytes(size, 0xAA)); };
}

TEST_F(Streams, FinishIntoTheCallersRoomWhereverTheLastPieceStarts) {
  for (const std::size_t size : {std::size_t{0}, chunk_size, (2 * chunk_size) + 5}) {
    for (const std::size_t cut : {std::size_t{0}, size / 9, size - (size / 9), size}) {
      const Bytes plaintext = pattern(size);
      Encryptor encryptor = must(alice->wrap_stream(both));
      Bytes message;
      Bytes rest;
      must(encryptor.update(ByteView(plaintext).first(cut), message));
      must(encryptor.finish_into(ByteView(plaintext).subspan(cut), room_in(rest)));
      wire::Writer(message).bytes(rest);
      EXPECT_EQ(must(carol->open(message)).plaintext, plaintext);

      Decryptor decryptor = must(bob->open_stream());
      Bytes opened;
      must(decryptor.update(ByteView(message).first(cut), opened));
      must(decryptor.finish_into(ByteView(message).subspan(cut), room_in(rest)));
      wire::Writer(opened).bytes(rest);
      EXPECT_EQ(opened, plaintext);
      must(decryptor.commit());
      EXPECT_EQ(bob.read(message), "[already_opened]");
    }
  }
}

TEST_F(Streams, FinishIntoRoomTakesEveryKindAndRefusesDamage) {
  Bytes out;
  const auto reading = [&](ByteView message, const Room& room) {
    return outcome(must(bob->open_stream()).finish_into(message, room));
  };
  EXPECT_EQ(reading(alice.wrap(bob, "short"), room_in(out)), "ok");
  EXPECT_EQ(text_of(out), "short");
  EXPECT_EQ(reading(must(alice->wrap(both, {})), room_in(out)), "ok");
  EXPECT_TRUE(out.empty());

  const Bytes message = must(alice->seal(both, pattern(chunk_size)));
  EXPECT_EQ(reading(flipped(message, message.size() - 99), room_in(out)), "authentication_failed");
  EXPECT_EQ(reading(ByteView(message).first(message.size() - 1), room_in(out)), "truncated");
  EXPECT_EQ(reading(ByteView(message).first(9), room_in(out)), "truncated");
  const Room too_small = [&](std::size_t size) { return room_in(out)(size - 1); };
  EXPECT_EQ(reading(message, too_small), "invalid_argument");
  EXPECT_EQ(outcome(must(alice->seal_stream(both)).finish_into({}, too_small)), "invalid_argument");
}

TEST_F(Streams, CarryEverySizeInPiecesOfAnySize) {
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{1}, chunk_size - 1, chunk_size, (3 * chunk_size) + 5}) {
    for (const std::size_t step : {std::size_t{7}, chunk_size, std::size_t{40000}}) {
      for (const bool sealed : {true, false}) {
        Encryptor encryptor = must(sealed ? alice->seal_stream(both, bytes_of("c"))
                                          : alice->wrap_stream(both, bytes_of("c")));
        Bytes message;
        must(feed(encryptor, pattern(size), step, message));
        must(encryptor.finish(message));
        EXPECT_EQ(must(inspect(message)).plaintext_size, size);
        EXPECT_EQ(carol.read(message), "[authentication_failed]");
        EXPECT_EQ(must(carol->open(message, {.context = bytes_of("c")})).plaintext, pattern(size));

        Decryptor decryptor = must(bob->open_stream({.context = bytes_of("c")}));
        Bytes plaintext;
        must(feed(decryptor, message, step, plaintext));
        EXPECT_EQ(must(decryptor.finish(plaintext)).trust,
                  sealed ? Trust::anonymous : Trust::unconfirmed);
        must(decryptor.commit());
        EXPECT_EQ(plaintext, pattern(size));
        EXPECT_EQ(outcome(bob->open(message, {.context = bytes_of("c")})),
                  sealed ? "ok" : "already_opened");
      }
    }
  }
}

TEST_F(Streams, CutReorderedOrRepeatedChunksAreRejectedAndSpendNothing) {
  const Bytes plaintext = pattern((9 * chunk_size) + 10);
  for (const Bytes& message :
       {must(alice->seal("bob", plaintext)), must(alice->wrap("bob", plaintext))}) {
    const std::size_t first = must(StreamHeader::size_of(message)) + sealing::preamble_size;
    const auto arranged = [&](std::initializer_list<std::size_t> order) {
      Bytes bytes = copy_of(ByteView(message).first(first));
      for (const std::size_t index : order) {
        const ByteView rest = ByteView(message).subspan(first + (index * (chunk_size + 16)));
        wire::Writer(bytes).bytes(rest.first(std::min(rest.size(), chunk_size + 16)));
      }
      return bytes;
    };
    const auto before = bob.state();
    EXPECT_EQ(bob.read(arranged({})), "[truncated]");
    EXPECT_EQ(bob.read(arranged({0, 1, 2, 3, 4, 5, 6, 7, 8})), "[truncated]");
    EXPECT_EQ(bob.read(arranged({0, 1, 2, 3, 4, 5, 6, 7, 9})), "[authentication_failed]");
    EXPECT_EQ(bob.read(arranged({1, 0, 2, 3, 4, 5, 6, 7, 8, 9})), "[authentication_failed]");
    EXPECT_EQ(bob.read(arranged({0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9})), "[authentication_failed]");
    EXPECT_EQ(bob.read(arranged({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9})), "[authentication_failed]");
    EXPECT_EQ(bob.state(), before);
    EXPECT_EQ(must(bob->open(arranged({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}))).plaintext, plaintext);
  }
}

TEST_F(Streams, AnyChangedByteIsRejectedInAnotherRecipientsEntryToo) {
  const Bytes message = must(alice->seal(both, bytes_of("secret")));
  for (std::size_t index = 0; index < message.size(); ++index) {
    ASSERT_FALSE(bob->open(flipped(message, index))) << index;
    ASSERT_FALSE(bob->open(ByteView(message).first(index))) << index;
  }
  EXPECT_EQ(alice.read(message), "[wrong_recipient]");
}

TEST_F(Streams, ReleaseNoChunkBeforeItIsAuthenticatedAndStayFailed) {
  const Bytes plaintext = pattern(9 * chunk_size);
  const Bytes message = must(alice->seal("bob", plaintext));
  const std::size_t second =
      must(StreamHeader::size_of(message)) + sealing::preamble_size + chunk_size + 16;
  Decryptor decryptor = must(bob->open_stream());
  Bytes out;
  EXPECT_EQ(outcome(decryptor.update(flipped(message, second), out)), "authentication_failed");
  EXPECT_EQ(outcome(decryptor.update(ByteView(message).subspan(second), out)),
            "authentication_failed");
  EXPECT_EQ(outcome(decryptor.finish(out)), "authentication_failed");
  EXPECT_EQ(outcome(decryptor.commit()), "authentication_failed");
  EXPECT_EQ(out, copy_of(ByteView(plaintext).first(chunk_size)));
}

TEST_F(Streams, OneRecipientCannotWriteABodyForTheOther) {
  const Bytes message = must(alice->wrap(both, bytes_of("pay 1")));
  const auto header = must(StreamHeader::parse(message));
  for (const auto& [forger, victim, position] :
       {std::tuple(&bob, &carol, 0U), std::tuple(&carol, &bob, 1U)}) {
    const Bytes keys = entry_keys(*forger, header, position);
    const sealing::StreamKey key(ByteView(keys).first<32>());
    const auto forge = [&](Bytes start, std::size_t tags) {
      std::vector<sealing::TagSecret> secrets;
      while (secrets.size() < tags) secrets.emplace_back(ByteView(keys).last<32>());
      sealing::BodyWriter body(key.clone(), crypto::sha256({start}),
                               sealing::ChunkTags::for_sender(std::move(secrets)));
      must(body.update(bytes_of("pay 9"), start));
      must(body.finish(start));
      return start;
    };
    const Bytes rewritten = forge(copy_of(header.bytes), 2);
    EXPECT_EQ(forger->copy(forger->snapshot()).read(rewritten), "pay 9");
    EXPECT_EQ(victim->read(rewritten), "[authentication_failed]");

    // The same salt and the sender's own tags, around another chunk.
    Bytes spliced = message;
    const std::size_t body = header.bytes.size();
    sealing::ChunkCipher cipher(key, ByteView(message).subspan(body, 24),
                                crypto::sha256({header.bytes}));
    must(cipher.seal(0, bytes_of("pay 9"),
                     std::span(spliced).subspan(body + sealing::preamble_size, 5 + 16)));
    EXPECT_EQ(victim->read(spliced), "[authentication_failed]");

    // The victim's entry alone, in a stream that needs no tags.
    Bytes entry;
    wire::Writer(entry).sized(header.entries[1 - position]);
    Bytes alone;
    wire::Writer(alone).u8(0x85).u16(1).u32(static_cast<std::uint32_t>(entry.size())).bytes(entry);
    EXPECT_EQ(victim->read(forge(alone, 0)), "[authentication_failed]");
  }
  EXPECT_EQ(bob.read(message), "pay 1");
  EXPECT_EQ(carol.read(message), "pay 1");
}

TEST_F(Streams, AnEntryNeverOpensAsAMessage) {
  for (const Bytes& message :
       {must(alice->seal(both, bytes_of("x"))), must(alice->wrap(both, bytes_of("x")))}) {
    const ByteView entry = must(StreamHeader::parse(message)).entries[0];
    EXPECT_EQ(bob.read(entry), "[authentication_failed]");
    EXPECT_EQ(bob.read(entry, {.context = Bytes{0, 2}}), "[authentication_failed]");
  }
}

TEST_F(Streams, KeepTheKeyUntilCommitted) {
  for (const std::size_t size : {std::size_t{5}, max_one_shot_size + 1}) {
    const Bytes message = must(alice->wrap("bob", pattern(size)));
    const auto read_all = [&] {
      Decryptor decryptor = must(bob->open_stream());
      Bytes out;
      must(decryptor.update(message, out));
      must(decryptor.finish(out));
      EXPECT_EQ(out, pattern(size));
      return decryptor;
    };
    const auto before = bob.state();
    Decryptor first = read_all();
    Decryptor second = read_all();
    EXPECT_EQ(bob.state(), before);
    EXPECT_EQ(outcome(first.commit()), "ok");
    EXPECT_EQ(outcome(second.commit()), "already_opened");
    EXPECT_EQ(outcome(first.commit()), "closed");
  }
}

TEST_F(Streams, RefuseMisuse) {
  Bytes out;
  EXPECT_EQ(outcome(must(bob->open_stream()).commit()), "invalid_argument");
  EXPECT_EQ(outcome(must(bob->open_stream()).finish(out)), "truncated");
  EXPECT_EQ(outcome(must(bob->open_stream()).update(Bytes{0x81}, out)), "wrong_kind");
  EXPECT_EQ(
      outcome(must(bob->open_stream()).update(Bytes(limits::one_shot_message + 1, 0x84), out)),
      "too_large");
  EXPECT_EQ(outcome(bob->open_stream({.hold = true})), "invalid_argument");
  EXPECT_EQ(outcome(alice->seal_stream({})), "invalid_argument");

  Encryptor encryptor = must(alice->seal_stream(only_bob));
  Bytes message;
  must(encryptor.finish(message));
  EXPECT_EQ(outcome(encryptor.update(bytes_of("more"), message)), "closed");
  Decryptor decryptor = must(bob->open_stream());
  bob.restart(bob.snapshot());
  EXPECT_EQ(outcome(decryptor.update(message, out)), "closed");
}

TEST_F(Streams, AnOversizedHeaderIsRefusedFromItsFirstBytes) {
  Bytes out;
  EXPECT_EQ(outcome(must(bob->open_stream()).update(Bytes{0x83, 0, 1, 0, 0x80, 0, 0}, out)),
            "too_large");
  EXPECT_EQ(outcome(must(bob->open_stream()).update(Bytes{0x83, 4, 1, 0, 0, 0, 9}, out)),
            "too_large");
  EXPECT_EQ(outcome(must(bob->open_stream()).update(Bytes{0x83, 0, 0, 0, 0, 0, 0}, out)),
            "malformed");
}

TEST_F(Streams, OnlySoManyEntriesWithOurHintAreTried) {
  const auto ours = must(sealing::Addressee::of(bob.core().self().identity));
  auto lookalike = must(sealing::Addressee::of(alice.core().self().identity));
  lookalike.fingerprint = ours.fingerprint;
  const auto behind = [&](std::size_t decoys) {
    const auto make = [&](std::size_t position, ByteView keys, const sealing::Binding& binding) {
      return sealing::seal_message(position < decoys ? lookalike : ours, keys, binding);
    };
    auto stream = must(sealing::start_stream(
        wire::Type::sealed_stream, std::vector<sealing::Fingerprint>(decoys + 1), {}, make));
    must(stream.body.finish(stream.header));
    return outcome(bob->open(stream.header));
  };
  EXPECT_EQ(behind(limits::stream_attempts - 1), "ok");
  EXPECT_EQ(behind(limits::stream_attempts), "authentication_failed");
}

TEST_F(Streams, TheEmptyFormStartsSessionsFromExpiredCards) {
  clocks->now += std::chrono::days(61);
  EXPECT_EQ(outcome(alice->wrap(both, bytes_of("x"))), "card_expired");
  const std::string device = bob->identity().fingerprint.substr(0, 32);
  EXPECT_TRUE(
      alice->wrap("bob", bytes_of("x"))
          .error()
          .message.ends_with(device + " (it ran out on 2030-03-02, and today is 2030-03-03)"));
  Bytes message = must(alice->wrap(both, {}));
  EXPECT_EQ(must(inspect(message)).plaintext_size, 0U);
  EXPECT_EQ(alice.read(message), "[own_message]");
  EXPECT_EQ(bob.read(message), "");
  message.push_back(0);
  EXPECT_EQ(carol.read(message), "[malformed]");
  EXPECT_EQ(say(bob, alice).trust, Trust::pinned);
}

}  // namespace
}  // namespace pqwrap::testing
