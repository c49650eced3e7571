// The keys of epochs, chains and frames: docs/protocol.md, F1 and F2.
#pragma once

#include "seal/binding.hpp"
#include "session/message.hpp"

namespace pqwrap::session {

using EpochSecret = crypto::Secret<struct EpochRole>;
using RootKey = crypto::Secret<struct RootRole>;
using ChainKey = crypto::Secret<struct ChainRole>;
using MessageKey = crypto::Secret<struct MessageRole>;
using LinkKey = crypto::Secret<struct LinkRole>;

// F1: one direction of one epoch.
struct Chain {
  Position next;
  ChainKey key;

  // Both forget the key that leads to the message key of `next`.
  [[nodiscard]] MessageKey take_key();
  void skip();
  [[nodiscard]] Chain clone() const { return {.next = next, .key = key.clone()}; }

  static auto fields(auto& self) { return std::tie(self.next, self.key); }
};

struct Epoch {
  Epoch(const EpochSecret& secret, std::uint32_t number, Role our_role);

  RootKey root;
  Chain ours;
  Chain theirs;
};

// F2: completes `message`, which holds all that comes before the salt.
void encrypt_frame(Bytes& message, const MessageKey& key, const sealing::Binding& binding,
                   ByteView extensions, ByteView content, const crypto::Random& random);

// A frame's decrypted payload.
class Payload {
 public:
  [[nodiscard]] static Result<Payload> decrypt(const Message& message, const MessageKey& key,
                                               const sealing::Binding& binding);

  // They borrow from this payload.
  [[nodiscard]] const Extensions& extensions() const { return extensions_; }
  [[nodiscard]] ByteView content() const { return content_; }

  Payload(Payload&&) = default;

 private:
  explicit Payload(std::size_t size) : bytes_(size) {}

  crypto::SecretBytes bytes_;
  Extensions extensions_;
  ByteView content_;
};

using RiderTag = std::array<std::uint8_t, rider_tag_size>;

[[nodiscard]] RiderTag rider_tag(const LinkKey& key, Role sender, ByteView covered);
[[nodiscard]] Result<> verify_rider(const LinkKey& key, Role sender, const Rider& rider);

}  // namespace pqwrap::session
