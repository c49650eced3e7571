// The backup file, as docs/storage.md gives it. Only seal_backup and Backup::open run Argon2id.
#pragma once

#include "store/passphrase.hpp"
#include "store/store.hpp"

namespace pqwrap::device {

// A backup that is still encrypted. It borrows from what it was parsed from.
struct Backup {
  store::Stretching stretching;
  ByteView header;
  ByteView body;

  [[nodiscard]] static Result<Backup> parse(ByteView bytes);
  [[nodiscard]] Result<crypto::SecretBytes> open(std::string_view passphrase) const;
};

[[nodiscard]] Result<Bytes> seal_backup(ByteView plaintext, std::string_view passphrase);

// Between records and a backup's plaintext.
[[nodiscard]] crypto::SecretBytes pack_records(std::vector<store::Record> records);

struct UnpackedRecords {
  std::uint8_t version = 0;  // Of their schema, which is ours or an older one.
  std::vector<store::Record> records;
};

// Refuses the tables of sessions and prekeys.
[[nodiscard]] Result<UnpackedRecords> unpack_records(ByteView plaintext);

}  // namespace pqwrap::device
