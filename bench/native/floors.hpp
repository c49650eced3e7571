// The least that the same work can cost: OpenSSL and SQLite called directly, with every key parsed
// and every context, statement and buffer made beforehand.
#pragma once

#include <filesystem>

#include "race.hpp"

namespace pqwrap::bench::floors {

// AES-256-GCM in one piece.
[[nodiscard]] Trip gcm();
// ML-KEM-768, whose secret is the key for AES-256-GCM. There is no key derivation.
[[nodiscard]] Trip seal();
// The HMACs, the hash, the randomness and the AES-256-GCM of one frame in a session.
[[nodiscard]] Trip frame();
// Argon2id with a home's parameters, on one thread. It gives its input back.
[[nodiscard]] Trip argon2id();
// Each call commits one small row to a new database at `file`, as durably as a home does.
[[nodiscard]] std::function<void()> commit(const std::filesystem::path& file);

// As JSON.
void print_versions();

}  // namespace pqwrap::bench::floors
