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

void key_schedule(const Suite& suite, ByteView shared_secret, ByteView info, MutableBytes key,
                  MutableBytes base_nonce) {
  const Bytes domain = domain_of(suite);
  const auto labeled_extract = [&](ByteView salt, std::string_view label, ByteView ikm,
                                   MutableBytes out) {
    crypto::hmac(suite.hash, salt, {domain, bytes_of(label), ikm}, out);
  };

  constexpr std::uint8_t mode_base = 0;
  Bytes context{mode_base};
  labeled_extract({}, "psk_id_hash", {}, wire::Writer(context).space(suite.hash_size));
  labeled_extract({}, "info_hash", info, wire::Writer(context).space(suite.hash_size));
  crypto::SecretBytes secret(suite.hash_size);
  labeled_extract(shared_secret, "secret", {}, secret);

  // Neither output is longer than the hash, so each is within HKDF-Expand's first block.
  constexpr std::array<std::uint8_t, 1> first_block{1};
  const auto labeled_expand = [&](std::string_view label, MutableBytes out) {
    const auto length = big_endian(static_cast<std::uint16_t>(out.size()));
    crypto::hmac(suite.hash, secret, {length, domain, bytes_of(label), context, first_block}, out);
  };
  labeled_expand("key", key);
  labeled_expand("base_nonce", base_nonce);
}

}  // namespace pqwrap::sealing::hpke
