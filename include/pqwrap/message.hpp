// What can be done with cards and messages without a Device.
#pragma once

#include "pqwrap/stream.hpp"
#include "pqwrap/types.hpp"

namespace pqwrap {

// Up to this size, a message for one device takes the one-shot form. All others are streams.
inline constexpr std::size_t max_one_shot_size = 128 * 1024;

// Seals for cards, each given as text or in binary.
[[nodiscard]] PQWRAP_API Result<Bytes> seal(std::span<const std::string> cards, ByteView plaintext,
                                            ByteView context = {});
[[nodiscard]] PQWRAP_API Result<Encryptor> seal_stream(std::span<const std::string> cards,
                                                       ByteView context = {});

enum class Kind : std::uint8_t {
  card,
  sealed,
  sealed_stream,
  wrapped,
  wrapped_stream,
  backup,
  link_bundle
};

// "card", "sealed", "sealed-stream", "wrapped", "wrapped-stream", "backup" or "link-bundle".
[[nodiscard]] PQWRAP_API std::string_view to_string(Kind kind);

// What the outside of a message shows of one recipient. An established session shows no KEM or
// hint.
struct Recipient {
  std::optional<Kem> kem;
  std::string hint;     // The first four digits of its fingerprint.
  std::string session;  // In hex. Empty if sealed.
};

// Nothing in it is authenticated.
struct Inspection {
  Kind kind = Kind::card;
  std::uint64_t size = 0;  // In binary.
  // Of a wrapped message this is an upper bound, since rekeying travels with the text.
  std::optional<std::uint64_t> plaintext_size;
  std::vector<Recipient> recipients;
  std::optional<Identity> identity;  // Of a card.
  std::optional<Time> expires;       // Of a card.
};

// How much of a long binary object inspect() needs.
inline constexpr std::size_t inspection_prefix_size = 8 * 1024 * 1024;

// Describes one object, binary or armored. Given `total_size`, `object` is only its binary start.
[[nodiscard]] PQWRAP_API Result<Inspection> inspect(ByteView object,
                                                    std::optional<std::uint64_t> total_size = {});

// The library's version, such as "1.1.0".
[[nodiscard]] PQWRAP_API std::string_view version();

}  // namespace pqwrap
