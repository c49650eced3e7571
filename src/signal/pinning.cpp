#include "signal/pinning.hpp"

#include "device/core.hpp"
#include "device/strangers.hpp"
#include "wire/name.hpp"

namespace pqwrap::signal {
namespace {

using device::Standing;
using device::Table;

// The pinned device that has a key already, maybe under another name, and its contact.
struct Holder {
  Peer peer;
  ContactRecord contact;
};

Result<std::optional<Holder>> holder_of(const Transaction& transaction, const Peer& shown) {
  std::optional<Peer> peer = TRY(device::find_same_key(transaction, shown));
  if (!peer || !peer->contact) return std::nullopt;
  auto contact = TRY(transaction.get<ContactRecord>(Table::contacts, *peer->contact));
  return Holder{.peer = std::move(*peer), .contact = std::move(contact)};
}

bool can_join(const Holder& holder, const Peer& shown) {
  return holder.contact.address.empty() && holder.peer.fingerprint == shown.fingerprint;
}

// Anyone can show another's card first. That must not shut its owner out.
bool can_displace(const Holder& holder) {
  const auto proves = [&](const Endpoint& endpoint) {
    return endpoint.proven && endpoint.key == holder.peer.fingerprint;
  };
  return !holder.peer.is_approved() &&
         std::ranges::none_of(holder.contact.signal.endpoints, proves);
}

Result<bool> is_first(Scope& scope) {
  if (!scope.contact().devices.empty()) return false;
  for (const Endpoint& endpoint : scope.contact().signal.endpoints) {
    if (TRY(key_at(scope.transaction(), scope.contact(), endpoint)).peer) return false;
  }
  return true;
}

// The key at the scope's address, if it is one of the contact's own.
Result<std::optional<Peer>> occupant(Scope& scope) {
  const std::optional<Fingerprint>& key = scope.endpoint().key;
  if (!key || !std::ranges::contains(scope.contact().devices, *key)) return std::nullopt;
  return device::find_pinned(scope.transaction(), *key);
}

Result<bool> replaces_approved(Scope& scope) {
  const std::optional<Peer> old = TRY(occupant(scope));
  return old && old->is_approved();
}

enum class Welcome : std::uint8_t { first, later, waits };

Result<Welcome> welcome_for(Scope& scope) {
  Showing card{.first = TRY(is_first(scope)),
               .verified = TRY(is_verified(scope.transaction(), scope.contact())),
               .own_account = scope.is_own(),
               .replaces_approved = TRY(replaces_approved(scope))};
  // This one takes a search through the groups.
  if (!card.first && pins(card)) card.required = TRY(scope.required_with_contact());
  if (!pins(card)) return Welcome::waits;
  return card.first ? Welcome::first : Welcome::later;
}

Result<bool> has_demands(const Transaction& transaction, const Fingerprint& key) {
  return std::ranges::any_of(
      TRY(transaction.list<ContactRecord>(Table::contacts)), [&](const ContactRecord& record) {
        return std::ranges::contains(record.signal.demands, key, &device::Demand::by);
      });
}

// A key that only ever waited is forgotten once no address shows it, unless its `require` stands.
Result<> stop_waiting(Scope& scope, const Fingerprint& unless) {
  const std::optional<Fingerprint> old = std::exchange(scope.endpoint().waiting, std::nullopt);
  ContactRecord& contact = scope.contact();
  if (!old || *old == unless ||
      std::ranges::contains(contact.signal.endpoints, old, &Endpoint::waiting)) {
    return {};
  }
  if (TRY(has_demands(scope.transaction(), *old))) return {};
  return device::unpin(scope.transaction(), contact, *old);
}

// A key may have been replaced because it was stolen, so nothing more is wrapped for it.
Result<> retire(Scope& scope, Peer old) {
  const std::optional<Fingerprint> key = old.fingerprint;
  const bool in_use = std::ranges::contains(scope.contact().signal.endpoints, key, &Endpoint::key);
  if (in_use || old.is_approved()) return {};
  old.standing = Standing::changed;
  return device::save_pinned(scope.transaction(), old);
}

Result<> place(Scope& scope, const Fingerprint& key, Welcome welcome) {
  if (welcome == Welcome::waits) {
    if (scope.endpoint().waiting == key) return {};
    TRY(stop_waiting(scope, key));
    scope.endpoint().waiting = key;
    return {};
  }
  TRY(stop_waiting(scope, key));
  std::optional<Peer> old = TRY(occupant(scope));
  scope.endpoint().take(key);
  scope.endpoint().is_new = welcome == Welcome::later;
  for (Endpoint& endpoint : scope.contact().signal.endpoints) {
    if (endpoint.waiting == key) endpoint.waiting.reset();
  }
  return old ? retire(scope, std::move(*old)) : Result<>();
}

Result<> name_after(Scope& scope, const Peer& peer) {
  ContactRecord& contact = scope.contact();
  if (contact.name != contact.address) return {};
  const Result<std::string> folded = wire::fold_name(peer.identity.name);
  if (!folded || device::is_signal_address(*folded)) return {};
  return device::offer_name(scope.transaction(), contact, peer.identity.name);
}

Result<> show_new(Scope& scope, const Peer& shown) {
  if (scope.contact().devices.size() >= limits::devices_per_contact) return {};
  const Welcome welcome = TRY(welcome_for(scope));
  const Standing standing = welcome == Welcome::waits ? Standing::changed : Standing::first_use;
  TRY(device::pin(scope.transaction(), scope.contact(), shown, standing));
  TRY(name_after(scope, shown));
  return place(scope, shown.fingerprint, welcome);
}

// One of the contact's own keys.
Result<> show_known(Scope& scope, Peer peer, const Peer& shown) {
  if (shown.prekey) TRY(device::refresh_prekey(scope.transaction(), peer, *shown.prekey));
  const std::optional<Fingerprint> key = peer.fingerprint;
  if (scope.endpoint().key == key) return {};
  const auto is_settled = [&](const Endpoint& other) { return other.key == key && !other.is_new; };
  const bool relinked = peer.standing == Standing::first_use &&
                        std::ranges::any_of(scope.contact().signal.endpoints, is_settled);
  if (peer.is_approved() || (relinked && !TRY(replaces_approved(scope)))) {
    return place(scope, peer.fingerprint, Welcome::first);
  }
  // It has been waiting, was replaced, or is still being announced. It counts as new.
  const Welcome welcome = TRY(welcome_for(scope));
  peer.standing = welcome == Welcome::waits ? Standing::changed : Standing::first_use;
  TRY(device::save_pinned(scope.transaction(), peer));
  return place(scope, peer.fingerprint, welcome);
}

// Lists a hand-added key among the strangers, as claiming this contact. Accepting it joins the two.
Result<> offer(Scope& scope, Peer shown) {
  shown.contact = scope.contact().id;
  shown.standing = Standing::changed;
  return device::save_stranger(scope.transaction(), std::move(shown));
}

// A key that is pinned elsewhere is only tried out here, so that a session can settle whose it is.
// That gives nothing away: whoever lied about it cannot open what we wrap.
Result<> show_held(Scope& scope, Holder holder, const Peer& shown) {
  if (!can_join(holder, shown) && !can_displace(holder)) return {};
  const bool is_new_here = scope.endpoint().key != shown.fingerprint;
  const Welcome welcome = is_new_here ? TRY(welcome_for(scope)) : Welcome::first;
  if (welcome == Welcome::waits) return can_join(holder, shown) ? offer(scope, shown) : Result<>();
  Transaction& transaction = scope.transaction();
  if (holder.peer.fingerprint != shown.fingerprint) {
    TRY(device::save_stranger(transaction, shown));
  } else if (shown.prekey &&
             !(holder.peer.prekey && holder.peer.prekey->usable(transaction.now()))) {
    TRY(device::refresh_prekey(transaction, holder.peer, *shown.prekey));
  }
  return is_new_here ? place(scope, shown.fingerprint, welcome) : Result<>();
}

Result<> adopt(Scope& scope, ContactRecord added) {
  const std::string name = added.name;
  TRY(device::join(scope.transaction(), scope.contact(), std::move(added)));
  return device::rename_contact(scope.transaction(), scope.contact(), name);
}

Result<> displace(Scope& scope, Holder holder, Peer proven) {
  Transaction& transaction = scope.transaction();
  ContactRecord& contact = scope.contact();
  ContactRecord& loser = holder.contact.id == contact.id ? contact : holder.contact;
  proven.standing = Standing::first_use;
  if (holder.peer.fingerprint == proven.fingerprint) {
    TRY(device::move_device(transaction, proven, loser, contact));
    TRY(device::save_contact(transaction, loser));
  } else {
    TRY(device::unpin(transaction, loser, holder.peer.fingerprint));
    proven.ever_confirmed = true;
    TRY(device::pin(transaction, contact, proven, Standing::first_use));
  }
  // The name came with the card, and goes with it.
  if (loser.name == holder.peer.identity.name) {
    TRY(device::offer_name(transaction, loser, loser.address));
  }
  return name_after(scope, proven);
}

}  // namespace

Result<std::optional<Peer>> find_peer(const Transaction& transaction,
                                      const Fingerprint& fingerprint) {
  if (auto pinned = TRY(device::find_pinned(transaction, fingerprint))) return pinned;
  return transaction.find<Peer>(Table::strangers, fingerprint);
}

Result<bool> is_verified(const Transaction& transaction, const ContactRecord& contact) {
  return std::ranges::contains(TRY(device::devices_of(transaction, contact)), Standing::verified,
                               &Peer::standing);
}

Result<Placed> key_at(const Transaction& transaction, const ContactRecord& contact,
                      const Endpoint& endpoint) {
  if (!endpoint.key) return Placed{};
  std::optional<Peer> peer = TRY(find_peer(transaction, *endpoint.key));
  if (!peer) return Placed{};
  const bool is_ours = std::ranges::contains(contact.devices, peer->fingerprint);
  const Standing standing = is_ours ? peer->standing : Standing::first_use;
  if (standing == Standing::changed) return Placed{};

  const bool has_others = contact.devices.size() > (is_ours ? 1U : 0U);
  const bool unvetted =
      standing == Standing::first_use && has_others && TRY(is_verified(transaction, contact));
  if (unvetted)
    return Placed{.footing = Footing::unvetted, .peer = std::move(peer), .trust = Trust::changed};
  return Placed{.footing = Footing::pinned,
                .peer = std::move(peer),
                .trust = standing == Standing::verified ? Trust::verified : Trust::pinned};
}

Result<> show_key(Scope& scope, const Peer& shown) {
  const bool is_ours = shown.identity.key == scope.transaction().core().self().identity.key;
  if (is_ours || !is_recorded(scope.contact())) return {};
  std::optional<Holder> holder = TRY(holder_of(scope.transaction(), shown));
  if (!holder) return show_new(scope, shown);
  if (std::ranges::contains(scope.contact().devices, shown.fingerprint)) {
    return show_known(scope, std::move(holder->peer), shown);
  }
  return show_held(scope, std::move(*holder), shown);
}

Result<> prove_key(Scope& scope) {
  ContactRecord& contact = scope.contact();
  const Fingerprint key = scope.endpoint().key.value_or(Fingerprint());
  scope.endpoint().proven = true;
  if (std::ranges::contains(contact.devices, key)) return {};
  const std::optional<Peer> proven = TRY(find_peer(scope.transaction(), key));
  if (!proven) return {};
  std::optional<Holder> holder = TRY(holder_of(scope.transaction(), *proven));
  const std::size_t joining = holder ? holder->contact.devices.size() : 1;
  if (contact.devices.size() + joining > limits::devices_per_contact) return {};
  if (!holder) {
    TRY(device::pin(scope.transaction(), contact, *proven, Standing::first_use));
    return name_after(scope, *proven);
  }
  if (can_join(*holder, *proven)) return adopt(scope, std::move(holder->contact));
  return can_displace(*holder) ? displace(scope, std::move(*holder), *proven) : Result<>();
}

}  // namespace pqwrap::signal
