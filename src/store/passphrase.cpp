#include "store/passphrase.hpp"

#include <utf8proc.h>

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

// Bytes that are not UTF-8 stay as they are. utf8proc_map() would leave copies that are not wiped.
crypto::SecretBytes normalised(ByteView text, utf8proc_option_t form) {
  const auto options = static_cast<utf8proc_option_t>(form | UTF8PROC_STABLE);
  const auto count = utf8proc_decompose(text.data(), std::ssize(text), nullptr, 0, options);
  if (count <= 0) return crypto::secret_copy(text);
  // The UTF-8 takes the place of the code points, and ends with a zero.
  std::vector<utf8proc_int32_t, crypto::WipingAllocator<utf8proc_int32_t>> points(
      static_cast<std::size_t>(count) + 1);
  utf8proc_decompose(text.data(), std::ssize(text), points.data(), count, options);
  const auto size = static_cast<std::size_t>(utf8proc_reencode(points.data(), count, options));
  return crypto::secret_copy({reinterpret_cast<const std::uint8_t*>(points.data()), size});
}

}  // namespace

std::vector<crypto::SecretBytes> spellings_of(std::string_view passphrase) {
  std::vector<crypto::SecretBytes> spellings;
  spellings.push_back(crypto::secret_copy(bytes_of(passphrase)));
  for (const utf8proc_option_t form : {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE}) {
    crypto::SecretBytes spelling = normalised(bytes_of(passphrase), form);
    if (!std::ranges::contains(spellings, spelling)) spellings.push_back(std::move(spelling));
  }
  return spellings;
}

crypto::SecretBytes spelling_to_set(std::string_view passphrase) {
  crypto::SecretBytes decomposed = normalised(bytes_of(passphrase), UTF8PROC_DECOMPOSE);
  if (crypto::equal(decomposed, bytes_of(passphrase))) return decomposed;
  return normalised(bytes_of(passphrase), UTF8PROC_COMPOSE);
}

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
