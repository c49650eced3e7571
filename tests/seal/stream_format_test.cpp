// A stream's header, body and chunk tags, each by itself.
#include "seal/sealed.hpp"
#include "seal/stream.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using sealing::StreamHeader;

Result<Bytes> keys_in_the_clear(std::size_t /*position*/, ByteView keys,
                                const sealing::Binding& /*binding*/) {
  return copy_of(keys);
}

Result<sealing::StreamStart> clear_stream(std::size_t recipients) {
  return sealing::start_stream(wire::Type::wrapped_stream,
                               std::vector<sealing::Fingerprint>(recipients), {},
                               keys_in_the_clear);
}

Bytes tag_of(const sealing::Chunk& chunk, std::string_view context, std::string_view preamble) {
  auto tags = sealing::ChunkTags::for_sender(std::vector<sealing::TagSecret>(1));
  tags.bind(bytes_of(context), bytes_of(preamble));
  Bytes tag(tags.size());
  tags.write(chunk, tag);
  return tag;
}

TEST(ChunkTag, CoversTheChunkItsPlaceAndItsStream) {
  const auto tag_at = [](std::uint64_t index, bool is_last, std::string_view ciphertext) {
    return tag_of({.index = index, .is_last = is_last, .ciphertext = bytes_of(ciphertext)}, "", "");
  };
  EXPECT_NE(tag_at(0, false, "a"), tag_at(1, false, "a"));
  EXPECT_NE(tag_at(0, false, "a"), tag_at(0, true, "a"));
  EXPECT_NE(tag_at(0, false, "a"), tag_at(0, false, "b"));
  EXPECT_NE(tag_of({}, "one header", "salt"), tag_of({}, "another", "salt"));
  EXPECT_NE(tag_of({}, "header", "one salt"), tag_of({}, "header", "another"));
}

TEST(StreamBody, HasANewSaltEachTime) {
  std::array<Bytes, 2> bodies;
  for (Bytes& body : bodies) must(sealing::BodyWriter(sealing::StreamKey(), {}).finish(body));
  EXPECT_NE(bodies[0], bodies[1]);
}

TEST(StreamBody, EndsBeforeItsKeyWearsOut) {
  constexpr std::uint64_t chunks = std::uint64_t{1} << 38U;
  sealing::ChunkCipher cipher(sealing::StreamKey(), {}, {});
  Bytes chunk(crypto::tag_size);
  EXPECT_EQ(outcome(cipher.seal(chunks - 1, {}, chunk)), "ok");
  EXPECT_EQ(outcome(cipher.seal(chunks, {}, chunk)), "too_large");
}

TEST(StreamKeys, AreNewForEachStreamAndTagSecretsForEachRecipient) {
  const Bytes pair = must(clear_stream(2)).header;
  const auto entries = must(StreamHeader::parse(pair)).entries;
  EXPECT_EQ(copy_of(entries[0].first(32)), copy_of(entries[1].first(32)));
  EXPECT_NE(copy_of(entries[0].last(32)), copy_of(entries[1].last(32)));
  EXPECT_NE(must(clear_stream(1)).header, must(clear_stream(1)).header);
}

TEST(StreamKeys, HaveOneSize) {
  const Bytes stream = must(clear_stream(1)).header;
  const auto header = must(StreamHeader::parse(stream));
  EXPECT_EQ(outcome(header.body_reader(0, Bytes(31))), "truncated");
  EXPECT_EQ(outcome(header.body_reader(0, Bytes(32))), "ok");
  EXPECT_EQ(outcome(header.body_reader(0, Bytes(33))), "malformed");
}

TEST(StreamEntries, AreBoundToTheirNumber) {
  EXPECT_NE(copy_of(must(sealing::Binding::for_entry(1, {})).bytes()),
            copy_of(must(sealing::Binding::for_entry(2, {})).bytes()));
}

TEST(StreamEntries, FillTheHeaderExactly) {
  EXPECT_EQ(outcome(StreamHeader::parse(Bytes{0x83, 0, 1, 0, 0, 0, 2, 1, 7})), "ok");
  EXPECT_EQ(outcome(StreamHeader::parse(Bytes{0x83, 0, 1, 0, 0, 0, 3, 1, 7, 0})), "malformed");
  EXPECT_EQ(outcome(StreamHeader::parse(Bytes{0x82, 0, 1, 0, 0, 0, 2, 1, 7})), "wrong_kind");
}

TEST(StreamEntries, AreNotWrittenPastWhatAReaderTakes) {
  std::size_t made = 0;
  const auto start = [&](std::size_t recipients, std::size_t entry_size) {
    const auto make = [&](std::size_t, ByteView, const sealing::Binding&) -> Result<Bytes> {
      ++made;
      return Bytes(entry_size);
    };
    return outcome(sealing::start_stream(wire::Type::sealed_stream,
                                         std::vector<sealing::Fingerprint>(recipients), {}, make));
  };
  EXPECT_EQ(start(limits::stream_recipients + 1, 1), "too_large");
  EXPECT_EQ(made, 0U);
  EXPECT_EQ(start(limits::stream_recipients, 1), "ok");
  EXPECT_EQ(start(128, limits::stream_header / 128), "too_large");
}

TEST(OneShot, IsNotSealedPastWhatAReaderTakes) {
  const sealing::OwnIdentity bob(Kem::ml_kem_768, crypto::KemSeed::random(), "bob");
  EXPECT_EQ(outcome(sealing::seal_message(must(sealing::Addressee::of(bob.identity)),
                                          Bytes(max_one_shot_size + 1),
                                          must(sealing::Binding::for_message({})))),
            "too_large");
}

TEST(Addressing, NamesTheKemAsWellAsTheHint) {
  const sealing::OwnIdentity bob(Kem::ml_kem_768, crypto::KemSeed::random(), "bob");
  const sealing::Address address{.kem = Kem::x_wing, .hint = sealing::hint_of(bob.fingerprint)};
  EXPECT_EQ(outcome(address.check(bob)), "wrong_recipient");
}

}  // namespace
}  // namespace pqwrap::testing
