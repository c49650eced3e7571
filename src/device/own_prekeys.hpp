// Our prekeys as stored, with the records against replay that live and die with them.
#pragma once

#include "device/transaction.hpp"
#include "session/handshake.hpp"

namespace pqwrap::device {

[[nodiscard]] Result<session::Prekeys> load_prekeys(const Transaction& transaction);
// The one to hand out, made now if it is time.
[[nodiscard]] Result<session::OwnPrekey> current_prekey(Transaction& transaction);
// Our card, good for at least `life`.
[[nodiscard]] Result<sealing::Card> own_card(Transaction& transaction,
                                             std::chrono::days life = limits::card_life);

[[nodiscard]] Result<bool> has_expired_prekeys(const Transaction& transaction);
[[nodiscard]] Result<> delete_expired_prekeys(Transaction& transaction);

[[nodiscard]] Result<bool> is_replay(const Transaction& transaction,
                                     const sealing::PrekeyId& prekey,
                                     const session::SessionId& session);
[[nodiscard]] Result<> record_opening(Transaction& transaction, const sealing::PrekeyId& prekey,
                                      const session::SessionId& session);

}  // namespace pqwrap::device
