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
  return holder.peer.standing <= Standing::first_use &&
         std::ranges::none_of(holder.contact.signal.endpoints, proves);
}

Result<bool> is_first(Scope& scope) {
  if (!scope.contact().devices.empty()) return false;
  for (const Endpoint& endpoint : scope.contact().signal.endpoints) {
    if (TRY(key_at(scope.transaction(), scope.contact(), endpoint)).peer) return false;
  }
  return true;
}

enum class Welcome : std::uint8_t { first, later, waits };

Result<Welcome> welcome_for(Scope& scope) {
  Showing card{.first = TRY(is_first(scope)),
               .verified = TRY(is_verified(scope.transaction(), scope.contact())),
               .own_account = scope.is_own()};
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

Result<> place(Scope& scope, const Fingerprint& key, Welcome welcome) {
  if (welcome == Welcome::waits) {
    if (scope.endpoint().waiting == key) return {};
    TRY(stop_waiting(scope, key));
    scope.endpoint().waiting = key;
    return {};
  }
  TRY(stop_waiting(scope, key));
  scope.endpoint().take(key);
  for (Endpoint& endpoint : scope.contact().signal.endpoints) {
    if (endpoint.waiting == key) endpoint.waiting.reset();
    // The contact's other devices announce it too, since an eavesdropper's would never write.
    if (endpoint.key && welcome == Welcome::later) endpoint.unannounced = true;
  }
  return {};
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
  const bool in_use = std::ranges::contains(scope.contact().signal.endpoints, key, &Endpoint::key);
  if (peer.standing >= Standing::accepted || (peer.standing == Standing::first_use && in_use)) {
    return place(scope, peer.fingerprint, Welcome::first);
  }
  // It has been waiting, or another key had replaced it. Either way it counts as new.
  const Welcome welcome = TRY(welcome_for(scope));
  peer.standing = welcome == Welcome::waits ? Standing::changed : Standing::first_use;
  TRY(device::save_pinned(scope.transaction(), peer));
  return place(scope, peer.fingerprint, welcome);
}

// A key that is pinned elsewhere is only tried out here, so that a session can settle whose it is.
// That gives nothing away: whoever lied about it cannot open what we wrap.
Result<> show_held(Scope& scope, Holder holder, const Peer& shown) {
  if (!can_join(holder, shown) && !can_displace(holder)) return {};
  const bool is_new_here = scope.endpoint().key != shown.fingerprint;
  const Welcome welcome = is_new_here ? TRY(welcome_for(scope)) : Welcome::first;
  if (welcome == Welcome::waits) return {};
  Transaction& transaction = scope.transaction();
  if (holder.peer.fingerprint != shown.fingerprint) {
    TRY(device::save_stranger(transaction, shown));
  } else if (shown.prekey &&
             !(holder.peer.prekey && holder.peer.prekey->usable(transaction.now()))) {
    TRY(device::refresh_prekey(transaction, holder.peer, *shown.prekey));
  }
  return is_new_here ? place(scope, shown.fingerprint, welcome) : Result<>();
}

// With its sessions.
Result<> move_device(Transaction& transaction, Peer peer, ContactRecord& from, ContactRecord& to) {
  device::detach(from, peer.fingerprint);
  to.devices.push_back(peer.fingerprint);
  peer.contact = to.id;
  return device::save_pinned(transaction, peer);
}

Result<> join(Scope& scope, ContactRecord added) {
  Transaction& transaction = scope.transaction();
  ContactRecord& contact = scope.contact();
  for (Peer& peer : TRY(device::devices_of(transaction, added))) {
    TRY(move_device(transaction, std::move(peer), added, contact));
  }
  contact.policy = std::max(contact.policy, added.policy);
  TRY(device::erase_contact(transaction, added));
  return device::rename_contact(transaction, contact, added.name);
}

Result<> displace(Scope& scope, Holder holder, Peer proven) {
  Transaction& transaction = scope.transaction();
  ContactRecord& contact = scope.contact();
  ContactRecord& loser = holder.contact.id == contact.id ? contact : holder.contact;
  proven.standing = Standing::first_use;
  if (holder.peer.fingerprint == proven.fingerprint) {
    TRY(move_device(transaction, proven, loser, contact));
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
  return Placed{.footing = unvetted ? Footing::unvetted : Footing::pinned,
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
  if (can_join(*holder, *proven)) return join(scope, std::move(holder->contact));
  return can_displace(*holder) ? displace(scope, std::move(*holder), *proven) : Result<>();
}

}  // namespace pqwrap::signal
