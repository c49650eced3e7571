#include "crypto/aead.hpp"
#include "crypto/kem.hpp"
#include "support/expect.hpp"

namespace pqwrap::testing {
namespace {

using namespace crypto;

static_assert(!std::is_copy_constructible_v<AeadKey>);
static_assert(!std::is_convertible_v<SharedSecret, AeadKey>);

bool is_zero(ByteView bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; });
}

TEST(Secret, IsWipedWhenMovedFrom) {
  auto first = AeadKey::random();
  const ByteView first_place = first.expose();
  const Bytes value = copy_of(first_place);
  AeadKey second(std::move(first));
  const ByteView second_place = second.expose();
  EXPECT_TRUE(is_zero(first_place));
  AeadKey third;
  third = std::move(second);
  EXPECT_TRUE(is_zero(second_place));
  EXPECT_EQ(copy_of(third.expose()), value);
  EXPECT_FALSE(is_zero(value));
}

TEST(Secret, IsWipedWhenDestroyed) {
  alignas(AeadKey) std::array<std::uint8_t, sizeof(AeadKey)> memory{};
  const AeadKey* key = new (memory.data()) AeadKey(AeadKey::random());
  ASSERT_FALSE(is_zero(memory));
  key->~AeadKey();
  EXPECT_TRUE(is_zero(memory));
}

TEST(Equal, ComparesSizeAndEveryByte) {
  EXPECT_TRUE(equal(Bytes{1, 2}, Bytes{1, 2}));
  EXPECT_FALSE(equal(Bytes{1, 2}, Bytes{1, 3}));
  EXPECT_FALSE(equal(Bytes{1, 2}, Bytes{1, 2, 0}));
}

TEST(Aead, LeavesNoPlaintextAfterAWrongTag) {
  Aead aead(AeadKey::random());
  Bytes sealed(6 + tag_size);
  aead.seal({}, {bytes_of("a"), bytes_of("d")}, {bytes_of("sec"), bytes_of("ret")}, sealed);
  Bytes opened(6);
  ASSERT_TRUE(aead.open({}, {bytes_of("ad")}, sealed, opened));
  EXPECT_EQ(text_of(opened), "secret");
  EXPECT_FALSE(aead.open({}, {bytes_of("other")}, sealed, opened));
  EXPECT_TRUE(is_zero(opened));
}

TEST(Aead, RefusesABufferOfTheWrongSize) {
  Bytes out(tag_size);
  EXPECT_THROW(Aead(AeadKey()).seal({}, {}, {bytes_of("x")}, out), std::logic_error);
}

TEST(Kem, RefusesKeysAndCiphertextsOfTheWrongShape) {
  for (const Kem kem : {Kem::ml_kem_768, Kem::ml_kem_1024, Kem::x_wing}) {
    const PrivateKey key(kem, KemSeed::random());
    Bytes bytes = key.public_bytes();
    EXPECT_EQ(outcome(PublicKey::parse(kem, ByteView(bytes).subspan(1))), "invalid_key");
    EXPECT_EQ(outcome(PublicKey::parse(kem, {})), "invalid_key");
    // A coefficient of 4095 is above the modulus.
    bytes[0] = bytes[1] = 0xFF;
    EXPECT_EQ(outcome(PublicKey::parse(kem, bytes)), "invalid_key");
    EXPECT_EQ(outcome(key.decapsulate(Bytes(ciphertext_size(kem) + 1))), "malformed");
  }
}

TEST(Kem, RefusesAnXWingHalfOfSmallOrder) {
  const PrivateKey key(Kem::x_wing, KemSeed::random());
  Bytes ciphertext =
      must(PublicKey::parse(Kem::x_wing, key.public_bytes())).encapsulate().ciphertext;
  Bytes weak_key = key.public_bytes();
  for (Bytes* bytes : {&ciphertext, &weak_key}) std::fill(bytes->end() - 32, bytes->end(), 0);
  EXPECT_EQ(outcome(PublicKey::parse(Kem::x_wing, weak_key)), "invalid_key");
  EXPECT_EQ(outcome(key.decapsulate(ciphertext)), "authentication_failed");
}

}  // namespace
}  // namespace pqwrap::testing
