// How a passphrase becomes a key, for homes and for backups.
#pragma once

#include "crypto/aead.hpp"
#include "wire/reader.hpp"

namespace pqwrap::store {

// Keyboards differ in whether an accent is part of its letter or follows it. These are the bytes
// as given, then Unicode's composed and decomposed forms (NFC and NFD), without repeats.
[[nodiscard]] std::vector<crypto::SecretBytes> spellings_of(std::string_view passphrase);
// One that is among the spellings of every equivalent passphrase. It is the bytes as given where
// they will do, since release 1.0 tries no others.
[[nodiscard]] crypto::SecretBytes spelling_to_set(std::string_view passphrase);

// Argon2id's parameters and salt. They are always within the bounds of docs/storage.md.
class Stretching {
 public:
  // Today's parameters with a new salt, unless `passphrase` is unfit to be set.
  [[nodiscard]] static Result<Stretching> for_new(std::string_view passphrase);
  [[nodiscard]] static Result<Stretching> read(wire::Reader& reader);

  [[nodiscard]] Bytes encode() const;

  // The key for a passphrase that is being set. Slow on purpose.
  template <class Key>
  [[nodiscard]] Key derive(std::string_view passphrase) const {
    return stretch<Key>(spelling_to_set(passphrase));
  }

  // Calls `open` with the key of each spelling in turn, while it fails with `wrong_passphrase`.
  template <class Key>
  [[nodiscard]] Result<> unlock(std::string_view passphrase,
                                const std::function<Result<>(Key)>& open) const {
    Result<> opened;
    for (const crypto::SecretBytes& spelling : spellings_of(passphrase)) {
      opened = open(stretch<Key>(spelling));
      if (opened || opened.error().code != Errc::wrong_passphrase) break;
    }
    return opened;
  }

 private:
  static constexpr std::size_t salt_size = 16;
  using Salt = std::array<std::uint8_t, salt_size>;

  Stretching(const crypto::Argon2Cost& cost, const Salt& salt) : cost_(cost), salt_(salt) {}

  template <class Key>
  [[nodiscard]] Key stretch(ByteView spelling) const {
    Key key;
    crypto::argon2id(spelling, salt_, cost_, key.writable());
    return key;
  }

  crypto::Argon2Cost cost_;
  Salt salt_;
};

}  // namespace pqwrap::store
