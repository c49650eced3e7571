#include "seal/hpke.hpp"

#include <utility>

#include "wire/writer.hpp"

namespace pqwrap::sealing::hpke {
namespace {

using crypto::MutableBytes;
using wire::big_endian;

// "HPKE-v1" and the suite_id, which start every labelled input.
Bytes domain_of(const Suite& suite) {
  Bytes domain;
  wire::Writer(domain)
      .bytes(bytes_of("HPKE-v1HPKE"))
      .u16(suite.kem_id)
      .u16(suite.kdf_id)
      .u16(suite.aead_id);
  return domain;
}

}  // namespace

Suite Suite::of(Kem kem) {
  constexpr std::array<std::uint16_t, 4> kem_ids{0, 0x0041, 0x0042, 0x647a};
  return {.kem_id = kem_ids.at(std::to_underlying(kem)),
          .kdf_id = 0x0001,
          .aead_id = 0x0002,
          .hash = crypto::Hash::sha256,
          .hash_size = 32};
}

KeySchedule::KeySchedule(const Suite& suite, ByteView info)
    : suite_(suite), domain_(domain_of(suite)) {
  constexpr std::uint8_t mode_base = 0;
  wire::Writer context(context_);
  context.u8(mode_base);
  labeled_extract({}, "psk_id_hash", {}, context.space(suite.hash_size));
  labeled_extract({}, "info_hash", info, context.space(suite.hash_size));
}

void KeySchedule::run(ByteView shared_secret, MutableBytes key, MutableBytes base_nonce) const {
  crypto::SecretBytes secret(suite_.hash_size);
  labeled_extract(shared_secret, "secret", {}, secret);

  // Neither output is longer than the hash, so each is within HKDF-Expand's first block.
  constexpr std::array<std::uint8_t, 1> first_block{1};
  crypto::Hmac hmac(secret, suite_.hash);
  const auto labeled_expand = [&](std::string_view label, MutableBytes out) {
    const auto length = big_endian(static_cast<std::uint16_t>(out.size()));
    hmac.compute({length, domain_, bytes_of(label), context_, first_block}, out);
  };
  labeled_expand("key", key);
  labeled_expand("base_nonce", base_nonce);
}

void KeySchedule::labeled_extract(ByteView salt, std::string_view label, ByteView ikm,
                                  MutableBytes out) const {
  crypto::Hmac(salt, suite_.hash).compute({domain_, bytes_of(label), ikm}, out);
}

}  // namespace pqwrap::sealing::hpke
