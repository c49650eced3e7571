// The layout of the database, and its version.
#pragma once

#include "store/database.hpp"
#include "store/keybox.hpp"

namespace pqwrap::store::schema {

inline constexpr std::size_t page_size = 4096;

// Makes an empty file a whole database, with these records, and syncs it.
[[nodiscard]] Result<> create(Database& draft, const BoxedKey& key,
                              std::span<const Record> records);
// Fails unless this is a home's database, of our version or an older one. Writes nothing.
[[nodiscard]] Result<> check(Database& database);
[[nodiscard]] Result<std::uint8_t> read_version(Database& database);
// Within a transaction, marks the database as of our version.
[[nodiscard]] Result<> write_version(Database& database);
// Sets what SQLite forgets between connections.
[[nodiscard]] Result<> configure(Database& database);
// Reads the whole file.
[[nodiscard]] Result<> check_integrity(Database& database);

[[nodiscard]] Result<crypto::SecretBytes> read_keybox(Database& database);
// Within a transaction, puts this key and these records in the place of all that was there.
[[nodiscard]] Result<> fill(Database& database, const BoxedKey& key,
                            std::span<const Record> records);

}  // namespace pqwrap::store::schema
