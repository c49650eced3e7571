// How a passphrase becomes a key, for homes and for backups.
#pragma once

#include "crypto/aead.hpp"
#include "wire/reader.hpp"

namespace pqwrap::store {

// Argon2id's parameters and salt. They are always within the bounds of docs/storage.md.
class Stretching {
 public:
  // Today's parameters with a new salt, unless `passphrase` is unfit to be set.
  [[nodiscard]] static Result<Stretching> for_new(std::string_view passphrase);
  [[nodiscard]] static Result<Stretching> read(wire::Reader& reader);

  [[nodiscard]] Bytes encode() const;

  // Slow on purpose.
  template <class Key>
  [[nodiscard]] Key derive(std::string_view passphrase) const {
    Key key;
    crypto::argon2id(bytes_of(passphrase), salt_, cost_, key.writable());
    return key;
  }

 private:
  static constexpr std::size_t salt_size = 16;
  using Salt = std::array<std::uint8_t, salt_size>;

  Stretching(const crypto::Argon2Cost& cost, const Salt& salt) : cost_(cost), salt_(salt) {}

  crypto::Argon2Cost cost_;
  Salt salt_;
};

}  // namespace pqwrap::store
