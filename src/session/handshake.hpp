// The making of sessions: docs/protocol.md, S1 and S2. Nothing here changes an existing one.
#pragma once

#include "session/session.hpp"

namespace pqwrap::session {

// S1. `prekey` may be null.
[[nodiscard]] Result<Session> initiate(const Parties& parties, const sealing::Prekey* prekey,
                                       std::uint32_t rank);

// An opening that was made for us and is whole. Who made it is still only a claim.
class Invitation {
 public:
  [[nodiscard]] static Result<Invitation> read(const sealing::OwnIdentity& self,
                                               const Prekeys& prekeys, const Rider& opening);

  [[nodiscard]] const sealing::PublicIdentity& initiator() const { return initiator_; }
  // The prekey that it named, if we have that.
  [[nodiscard]] const std::optional<sealing::PrekeyId>& prekey() const { return prekey_; }

  // S2, at the responder.
  [[nodiscard]] Result<Session> respond(const Parties& parties, std::uint32_t lowest_rank) const;

 private:
  Invitation() = default;
  [[nodiscard]] Result<> read_intro(ByteView intro);

  sealing::PublicIdentity initiator_;
  std::optional<crypto::PublicKey> ratchet_key_;
  std::uint32_t rank_ = 0;
  FirstStep first_step_;
  std::optional<sealing::PrekeyId> prekey_;
  std::optional<Chain> first_chain_;
};

// S2, at the initiator: the confirmed session that takes the place of `initiating`.
[[nodiscard]] Result<Session> take_reply(const sealing::OwnIdentity& self,
                                         const Session& initiating, const Rider& reply);

}  // namespace pqwrap::session
