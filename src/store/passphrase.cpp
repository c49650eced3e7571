#include "store/passphrase.hpp"

#include "wire/writer.hpp"

namespace pqwrap::store {
namespace {

// The second choice that RFC 9106 recommends.
constexpr crypto::Argon2Cost usual{.memory_kib = 64 * 1024, .passes = 3, .lanes = 4};
constexpr crypto::Argon2Cost least{.memory_kib = 64 * 1024, .passes = 3, .lanes = 1};
// Room to raise the cost later, and all that a forged file can make us spend.
constexpr crypto::Argon2Cost most{.memory_kib = 1024 * 1024, .passes = 16, .lanes = 16};

bool within(const crypto::Argon2Cost& low, const crypto::Argon2Cost& high) {
  return low.memory_kib <= high.memory_kib && low.passes <= high.passes && low.lanes <= high.lanes;
}

}  // namespace

Result<Stretching> Stretching::for_new(std::string_view passphrase) {
  if (passphrase.empty()) {
    return fail(Errc::invalid_argument, "the passphrase is empty",
                "choose one of several random words");
  }
  return Stretching(usual, crypto::random_bytes<salt_size>());
}

Result<Stretching> Stretching::read(wire::Reader& reader) {
  crypto::Argon2Cost cost{};
  cost.memory_kib = TRY(reader.u32());
  cost.passes = TRY(reader.u32());
  cost.lanes = TRY(reader.u32());
  if (!within(least, cost) || !within(cost, most)) {
    return reader.reject("asks for a passphrase cost that is out of bounds");
  }
  return Stretching(cost, TRY(reader.array<salt_size>()));
}

Bytes Stretching::encode() const {
  Bytes bytes;
  wire::Writer(bytes).u32(cost_.memory_kib).u32(cost_.passes).u32(cost_.lanes).bytes(salt_);
  return bytes;
}

}  // namespace pqwrap::store
