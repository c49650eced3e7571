#include "messaging/own_prekeys.hpp"

namespace pqwrap::messaging {
namespace {

using session::OwnPrekey;
using session::Prekeys;
using store::Table;

Bytes opening_key(const sealing::PrekeyId& prekey, const session::SessionId& session) {
  Bytes key;
  wire::Writer(key).bytes(prekey).bytes(session);
  return key;
}

}  // namespace

Result<Prekeys> OwnPrekeys::load() const {
  return records_.find_or_default<Prekeys>(Table::prekeys, store::only_record);
}

Result<> OwnPrekeys::save(const Prekeys& prekeys) {
  return records_.put(Table::prekeys, store::only_record, prekeys);
}

Result<OwnPrekey> OwnPrekeys::current() {
  const auto stored = TRY(records_.view<Prekeys>(Table::prekeys, store::only_record));
  const OwnPrekey* current = stored ? stored->current(now_) : nullptr;
  Prekeys prekeys;
  if (current == nullptr) {
    prekeys = TRY(load());
    current = &prekeys.rotate(local_->self().identity.kem, now_, local_->environment().random);
    TRY(save(prekeys));
  }
  return OwnPrekey{.id = current->id, .seed = current->seed.clone(), .expires = current->expires};
}

Result<sealing::Prekey> OwnPrekeys::lasting(std::chrono::days life) {
  const Kem kem = local_->self().identity.kem;
  if (life <= limits::card_life) return TRY(current()).public_half(kem);
  Prekeys prekeys = TRY(load());
  const OwnPrekey* prekey = TRY(prekeys.long_lived(kem, now_, life, local_->environment().random));
  TRY(save(prekeys));
  return prekey->public_half(kem);
}

Result<sealing::Card> OwnPrekeys::card(std::chrono::days life) {
  if (life < std::chrono::days(1) || life > limits::longest_card_life) {
    return fail(Errc::invalid_argument, "a card's life must be from 1 to " +
                                            std::to_string(limits::longest_card_life.count()) +
                                            " days");
  }
  sealing::Prekey prekey = TRY(lasting(life));
  return sealing::Card{.identity = local_->self().identity, .prekey = std::move(prekey)};
}

Result<bool> OwnPrekeys::has_expired(const Dates& dates) const {
  return !TRY(load()).expire(dates).empty();
}

Result<> OwnPrekeys::delete_expired(const Dates& dates) {
  Prekeys prekeys = TRY(load());
  const std::vector<sealing::PrekeyId> deleted = prekeys.expire(dates);
  if (deleted.empty()) return {};
  for (const store::Record& record : TRY(records_.raw().list(Table::openings))) {
    wire::Reader key(record.key, "a stored record");
    if (std::ranges::contains(deleted, TRY(key.array<8>())))
      TRY(records_.erase(Table::openings, record.key));
  }
  return save(prekeys);
}

Result<bool> OwnPrekeys::is_replay(const sealing::PrekeyId& prekey,
                                   const session::SessionId& session) const {
  return TRY(records_.raw().get(Table::openings, opening_key(prekey, session))).has_value();
}

Result<> OwnPrekeys::record_opening(const sealing::PrekeyId& prekey,
                                    const session::SessionId& session) {
  Prekeys prekeys = TRY(load());
  prekeys.count_opening(prekey);
  TRY(save(prekeys));
  return records_.raw().put(Table::openings, opening_key(prekey, session), {});
}

}  // namespace pqwrap::messaging
