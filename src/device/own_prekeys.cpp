#include "device/own_prekeys.hpp"

#include "device/core.hpp"

namespace pqwrap::device {
namespace {

using session::OwnPrekey;
using session::Prekeys;

Bytes opening_key(const sealing::PrekeyId& prekey, const session::SessionId& session) {
  Bytes key;
  wire::Writer(key).bytes(prekey).bytes(session);
  return key;
}

Result<> save(Transaction& transaction, const Prekeys& prekeys) {
  return transaction.put(Table::prekeys, only_record, prekeys);
}

Result<sealing::Prekey> prekey_lasting(Transaction& transaction, std::chrono::days life) {
  const Core& core = transaction.core();
  const Kem kem = core.self().identity.kem;
  if (life <= limits::card_life) return TRY(current_prekey(transaction)).public_half(kem);
  Prekeys prekeys = TRY(load_prekeys(transaction));
  const OwnPrekey* prekey =
      TRY(prekeys.long_lived(kem, transaction.now(), life, core.environment().random));
  TRY(save(transaction, prekeys));
  return prekey->public_half(kem);
}

}  // namespace

Result<Prekeys> load_prekeys(const Transaction& transaction) {
  return transaction.find_or_default<Prekeys>(Table::prekeys, only_record);
}

Result<OwnPrekey> current_prekey(Transaction& transaction) {
  Prekeys prekeys = TRY(load_prekeys(transaction));
  const OwnPrekey* current = prekeys.current(transaction.now());
  if (current == nullptr) {
    const Core& core = transaction.core();
    current =
        &prekeys.rotate(core.self().identity.kem, transaction.now(), core.environment().random);
    TRY(save(transaction, prekeys));
  }
  return OwnPrekey{.id = current->id, .seed = current->seed.clone(), .expires = current->expires};
}

Result<sealing::Card> own_card(Transaction& transaction, std::chrono::days life) {
  if (life < std::chrono::days(1) || life > limits::longest_card_life) {
    return fail(Errc::invalid_argument, "a card's life must be from 1 to " +
                                            std::to_string(limits::longest_card_life.count()) +
                                            " days");
  }
  sealing::Prekey prekey = TRY(prekey_lasting(transaction, life));
  return sealing::Card{.identity = transaction.core().self().identity, .prekey = std::move(prekey)};
}

Result<bool> has_expired_prekeys(const Transaction& transaction) {
  return !TRY(load_prekeys(transaction)).expire(transaction.now()).empty();
}

Result<> delete_expired_prekeys(Transaction& transaction) {
  Prekeys prekeys = TRY(load_prekeys(transaction));
  const std::vector<sealing::PrekeyId> deleted = prekeys.expire(transaction.now());
  if (deleted.empty()) return {};
  for (const store::Record& record : TRY(transaction.records().list(Table::openings))) {
    wire::Reader key(record.key, "a stored record");
    if (std::ranges::contains(deleted, TRY(key.array<8>())))
      TRY(transaction.erase(Table::openings, record.key));
  }
  return save(transaction, prekeys);
}

Result<bool> is_replay(const Transaction& transaction, const sealing::PrekeyId& prekey,
                       const session::SessionId& session) {
  return TRY(transaction.records().get(Table::openings, opening_key(prekey, session))).has_value();
}

Result<> record_opening(Transaction& transaction, const sealing::PrekeyId& prekey,
                        const session::SessionId& session) {
  Prekeys prekeys = TRY(load_prekeys(transaction));
  prekeys.count_opening(prekey);
  TRY(save(transaction, prekeys));
  return transaction.records().put(Table::openings, opening_key(prekey, session), {});
}

}  // namespace pqwrap::device
