// The outside of a wrapped message: docs/protocol.md, "Messages".
#pragma once

#include <optional>
#include <tuple>

#include "crypto/aead.hpp"
#include "wire/reader.hpp"

namespace pqwrap::session {

using SessionId = std::array<std::uint8_t, 8>;
using Salt = crypto::Nonce;
inline constexpr std::size_t rider_tag_size = 16;

enum class Role : std::uint8_t { initiator = 0, responder = 1 };

[[nodiscard]] constexpr bool is_known(Role role) { return role <= Role::responder; }
[[nodiscard]] constexpr Role other(Role role) {
  return role == Role::initiator ? Role::responder : Role::initiator;
}

struct EpochId {
  std::uint32_t number = 0;
  // Differs between two epochs of one number, which a rollback can bring about.
  std::array<std::uint8_t, 3> check{};

  bool operator==(const EpochId&) const = default;
  static auto fields(auto& self) { return std::tie(self.number, self.check); }
};

// A frame's place in its session.
struct Position {
  EpochId epoch;
  std::uint32_t counter = 0;

  bool operator==(const Position&) const = default;
  static auto fields(auto& self) { return std::tie(self.epoch, self.counter); }
};

struct Header {
  SessionId session{};
  Role sender = Role::initiator;
  bool has_extensions = false;
  Position position;
  std::uint32_t previous = 0;

  [[nodiscard]] Bytes encode(std::size_t riders) const;
};

enum class RiderKind : std::uint8_t { opening = 1, reply = 2, ping = 3 };

struct Rider {
  RiderKind kind = RiderKind::ping;
  SessionId session{};
  ByteView body;
  ByteView covered;  // All of the message before the tag.
  ByteView tag;
};

// Borrows from the bytes that it was parsed from. Nothing in it is authenticated.
struct Message {
  [[nodiscard]] static Result<Message> parse(ByteView bytes);
  [[nodiscard]] const Rider* opening() const;

  ByteView bytes;
  Header header;
  std::vector<Rider> riders;
  ByteView associated;  // All of the message before the salt.
  Salt salt{};
  ByteView ciphertext;
};

// Borrows too.
struct Extensions {
  std::optional<ByteView> offer;         // R1: a new public key starts a rekey.
  std::optional<ByteView> answer;        // R2: a ciphertext for that key answers it.
  std::optional<ByteView> prekey;        // P1: the sender announces its newest prekey.
  std::optional<ByteView> acknowledged;  // P2: the id of a prekey says that it has arrived.
  std::optional<ByteView> statements;    // D4: the sender tells of its siblings.

  // Reads the start of a payload.
  [[nodiscard]] static Result<Extensions> read(wire::Reader& payload);
  // The start of a payload, which is empty if there are none.
  [[nodiscard]] Bytes encode() const;
};

}  // namespace pqwrap::session
