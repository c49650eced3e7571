// Our prekeys as stored, with the records against replay that live and die with them.
#pragma once

#include "messaging/local.hpp"
#include "session/handshake.hpp"
#include "store/records.hpp"

namespace pqwrap::messaging {

// Our prekeys within one transaction.
class OwnPrekeys {
 public:
  OwnPrekeys(store::Records records, const LocalDevice& local, Time now)
      : records_(records), local_(&local), now_(now) {}

  [[nodiscard]] Result<session::Prekeys> load() const;
  // The one to hand out, made now if it is time.
  [[nodiscard]] Result<session::OwnPrekey> current();
  // Our card, good for at least `life`.
  [[nodiscard]] Result<sealing::Card> card(std::chrono::days life = limits::card_life);

  [[nodiscard]] Result<bool> has_expired(const Dates& dates) const;
  [[nodiscard]] Result<> delete_expired(const Dates& dates);

  [[nodiscard]] Result<bool> is_replay(const sealing::PrekeyId& prekey,
                                       const session::SessionId& session) const;
  [[nodiscard]] Result<> record_opening(const sealing::PrekeyId& prekey,
                                        const session::SessionId& session);

 private:
  [[nodiscard]] Result<> save(const session::Prekeys& prekeys);
  [[nodiscard]] Result<sealing::Prekey> lasting(std::chrono::days life);

  store::Records records_;
  const LocalDevice* local_;
  Time now_;
};

}  // namespace pqwrap::messaging
