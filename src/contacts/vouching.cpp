#include "contacts/vouching.hpp"

#include "contacts/pinning.hpp"
#include "wire/writer.hpp"

namespace pqwrap::contacts {
namespace {

using siblings::Acknowledgement;
using siblings::Sibling;

// Null if no contact holds the key.
Result<const ContactRecord*> contact_holding(Directory& directory, const Fingerprint& key) {
  const std::optional<Peer> held = TRY(directory.find_held(key));
  return held ? directory.contact_of(*held) : nullptr;
}

// Whether a sibling's key is the contact's already, or may become so.
Result<bool> is_free(Directory& directory, const sealing::OwnIdentity& self,
                     const ContactRecord& contact, const Sibling& sibling) {
  const bool is_known_here = contact.find_key(sibling.fingerprint) != nullptr;
  if (!is_known_here && contact.keys.size() >= limits::devices_per_contact) return false;
  if (sibling.identity.key == self.identity.key) return false;
  const std::optional<Peer> held = TRY(directory.find_same_key(Peer::of(sibling.identity)));
  const ContactRecord* holder = TRY(directory.holder_of(held));
  if (holder == nullptr) return true;
  if (holder == &contact && held->fingerprint == sibling.fingerprint) return true;
  // Anyone can show a card in Signal. That must not keep its owner from vouching for it.
  const KeyFacts* facts = holder->lineage.find(held->fingerprint);
  return holder->only_claims(held->fingerprint) && (facts == nullptr || facts->vouched_by.empty());
}

// Makes a key that was vouched for one of the contact's devices.
Result<> pin_sibling(Directory& directory, ContactRecord& contact, const Peer& peer) {
  contact.apply(peer.fingerprint, TrustEvent::guarded_card_seen);
  if (contact.key(peer.fingerprint).held) return {};
  TRY(take_from_claimant(directory, peer));
  TRY(directory.hold(contact, peer));
  return directory.settle_claim(contact, peer.fingerprint);
}

// Gives each key that has come to be trusted the Signal address at which it waited, if that is
// free. It still gets no text there until it has been proved there.
void end_waiting(ContactRecord& contact) {
  for (SignalDevice& device : contact.devices) {
    const bool is_taken = device.key && is_pinned(contact.trust_of(*device.key));
    if (device.waiting && is_pinned(contact.trust_of(*device.waiting)) && !is_taken) {
      device.take(Fingerprint(*device.waiting));
    }
  }
}

std::optional<Change> change_between(KeyTrust before, KeyTrust now, bool is_disputed) {
  if (before == now) return std::nullopt;
  if (now == KeyTrust::retired) return Change::retired;
  if (now == KeyTrust::ousted) return is_disputed ? std::nullopt : std::optional(Change::dropped);
  const bool has_risen = !is_pinned(before) || (is_verified(now) && !is_verified(before)) ||
                         (is_approved(now) && !is_approved(before));
  return is_pinned(now) && has_risen ? std::optional(Change::vouched) : std::nullopt;
}

Result<> keep_news(Directory& directory, std::vector<StoredNews> fresh) {
  if (fresh.empty()) return {};
  std::vector<StoredNews> news = TRY(directory.news());
  std::ranges::move(fresh, std::back_inserter(news));
  while (news.size() > limits::news) news.erase(news.begin());
  return directory.save(news);
}

Result<> note_news(Directory& directory, const ContactRecord& before, const ContactRecord& contact,
                   const Peer& sender) {
  std::vector<StoredNews> fresh;
  const auto note = [&](Change change, const Peer& device) {
    fresh.push_back({.contact = contact.id,
                     .change = change,
                     .device = {device.describe()},
                     .by = {sender.describe()}});
  };
  const bool is_disputed = contact.lineage.is_disputed();
  for (const Peer& peer : TRY(directory.held_by(contact))) {
    const Fingerprint& key = peer.fingerprint;
    const auto change = change_between(before.trust_of(key), contact.trust_of(key), is_disputed);
    if (change) note(*change, peer);
  }
  if (is_disputed && !before.lineage.is_disputed()) note(Change::disputed, sender);
  return contact.acquainted ? keep_news(directory, std::move(fresh)) : Result<>();
}

bool has_retired(const ContactRecord& contact, const Fingerprint& retirer, const Fingerprint& key) {
  const KeyFacts* facts = contact.lineage.find(key);
  return facts != nullptr && std::ranges::contains(facts->retired_by, retirer);
}

// D5, step 5: one person may be two contacts here, but no contact may retire another's key. So the
// user is told, once, and decides. True if another contact still trusts one of the keys.
Result<bool> report_retired_elsewhere(Directory& directory, const ContactRecord& before,
                                      const ContactRecord& contact, const Peer& sender,
                                      const siblings::Fingerprints& retired) {
  bool is_any_in_use = false;
  std::vector<StoredNews> fresh;
  for (const Fingerprint& key : retired) {
    const ContactRecord* other = TRY(contact_holding(directory, key));
    if (other == nullptr || other == &contact || !other->acquainted) continue;
    if (!is_pinned(other->trust_of(key))) continue;
    is_any_in_use = true;
    if (has_retired(before, sender.fingerprint, key) ||
        !has_retired(contact, sender.fingerprint, key))
      continue;
    fresh.push_back({.contact = other->id,
                     .change = Change::reported,
                     .device = {TRY(directory.find_held(key)).value().describe()},
                     .by = {sender.describe()}});
  }
  TRY(keep_news(directory, std::move(fresh)));
  return is_any_in_use;
}

// Whether the contact would have taken the key on the word of `voucher`, had it been free.
bool has_vouched_in_vain(const ContactRecord& contact, const Fingerprint& voucher,
                         const Fingerprint& key) {
  const KeyFacts* facts = contact.lineage.find(key);
  return facts != nullptr && std::ranges::contains(facts->vouched_by, voucher) &&
         !facts->is_retired() && !facts->removed && contact.lineage.can_vouch(voucher) &&
         contact.acquainted &&
         (contact.find_key(key) != nullptr || contact.keys.size() < limits::devices_per_contact);
}

// D5: two keys that name each other are one person's, whoever else was first to vouch for one.
Result<> move_to_named_voucher(Directory& directory, const Peer& sender,
                               const siblings::Roster& roster) {
  const ContactRecord* holder = TRY(directory.contact_of(sender));
  if (holder == nullptr || !is_only_vouched_for(*holder, sender.fingerprint)) return {};
  const auto is_named = [&](const Fingerprint& key) { return roster.names(key); };
  if (std::ranges::any_of(holder->lineage.find(sender.fingerprint)->vouched_by, is_named))
    return {};

  siblings::Fingerprints named;
  std::ranges::merge(roster.vouched, roster.retired, std::back_inserter(named));
  for (const Fingerprint& key : named) {
    const ContactRecord* other = TRY(contact_holding(directory, key));
    if (other == nullptr || !has_vouched_in_vain(*other, key, sender.fingerprint)) continue;
    ContactRecord& owner = directory.edit(*other);
    const ContactRecord before = owner;
    TRY(pin_sibling(directory, owner, sender));
    return note_news(directory, before, owner, TRY(directory.find_held(key)).value());
  }
  return {};
}

// D5, step 5: a sibling that could not be taken is left unacknowledged, so that it is told again.
bool is_dealt_with(const ContactRecord& contact, const Fingerprint& sibling) {
  const Lineage lineage = contact.current_lineage();
  const KeyFacts* facts = lineage.find(sibling);
  return facts != nullptr && (facts->has_identity || facts->is_retired() || facts->removed);
}

// D3: either of the two may be a thief, so we neither vouch for the other nor retire it.
Result<> heed_sibling(Directory& directory, const Fingerprint& sender,
                      const siblings::Roster& roster) {
  siblings::OwnRoster ours = TRY(directory.own_roster());
  if (!ours.vouches_for(sender)) return {};
  for (const Fingerprint& retired : roster.retired) ours.stop_vouching(retired);
  return directory.save(ours);
}

std::vector<std::string> in_hex(const siblings::Fingerprints& fingerprints) {
  std::vector<std::string> digits;
  for (const Fingerprint& fingerprint : fingerprints) digits.push_back(wire::hex(fingerprint));
  return digits;
}

}  // namespace

Result<std::vector<Acknowledgement>> apply_roster(Directory& directory,
                                                  const sealing::OwnIdentity& self,
                                                  const Fingerprint& sender,
                                                  const siblings::Statements& statements) {
  if (statements.roster.empty()) return {};
  const std::optional<Peer> peer = TRY(directory.find_held(sender));
  if (!peer) return {};
  TRY(move_to_named_voucher(directory, *peer, statements.roster));
  const ContactRecord* holder = TRY(contact_holding(directory, sender));
  if (holder == nullptr) return store::Records::missing();
  ContactRecord& contact = directory.edit(*holder);
  const ContactRecord before = contact;

  siblings::Roster roster = statements.roster;
  std::erase(roster.vouched, self.fingerprint);
  std::erase(roster.retired, self.fingerprint);
  siblings::Fingerprints offered;
  for (const Sibling& sibling : statements.siblings) {
    // A stranger in Signal could tell by what becomes of a key whether it is a contact's.
    if (contact.acquainted && TRY(is_free(directory, self, contact, sibling))) {
      offered.push_back(sibling.fingerprint);
    }
  }

  Lineage lineage = contact.current_lineage();
  const bool was_heeded = lineage.apply_roster(sender, roster, offered);
  for (const Sibling& sibling : statements.siblings) {
    const KeyFacts* facts = lineage.find(sibling.fingerprint);
    const bool is_taken = facts != nullptr && facts->has_identity;
    // An earlier sibling may have had the same key under another name, or taken the last place.
    if (is_taken && TRY(is_free(directory, self, contact, sibling))) {
      TRY(pin_sibling(directory, contact,
                      Peer::of({.identity = sibling.identity, .prekey = sibling.prekey})));
    }
  }
  contact.lineage = std::move(lineage);
  contact.follow_lineage();
  end_waiting(contact);

  TRY(note_news(directory, before, contact, *peer));
  if (was_heeded) TRY(heed_sibling(directory, sender, roster));
  // A stranger in Signal must learn nothing of the user's contacts, and has no say about them.
  if (!contact.acquainted) return {};
  const bool is_unmet =
      TRY(report_retired_elsewhere(directory, before, contact, *peer, roster.retired));
  if (!was_heeded) return {};

  std::vector<Acknowledgement> ids;
  if (!is_unmet) ids.push_back(statements.roster.id());
  for (const Sibling& sibling : statements.siblings) {
    if (sibling.fingerprint == self.fingerprint || is_dealt_with(contact, sibling.fingerprint)) {
      ids.push_back(sibling.id());
    }
  }
  return ids;
}

bool is_only_vouched_for(const ContactRecord& holder, const Fingerprint& key) {
  const KeyFacts* facts = holder.lineage.find(key);
  return facts != nullptr && !facts->vouched_by.empty() && !facts->belongs() &&
         facts->own == Level::none;
}

Result<> follow_own_roster(Directory& directory, ContactRecord& contact) {
  const siblings::OwnRoster ours = TRY(directory.own_roster());
  siblings::Roster roster = ours.as_told();
  std::erase_if(roster.retired,
                [&](const Fingerprint& key) { return contact.find_key(key) == nullptr; });
  if (!roster.retired.empty()) {
    contact.lineage = contact.current_lineage();
    contact.lineage.obey(ours.owner(), roster);
    contact.follow_lineage();
  }
  if (!contact.is_own) return {};
  for (const Fingerprint& key : roster.vouched) {
    const ContactKey* shown = contact.find_key(key);
    if (shown != nullptr && shown->held && shown->own == KeyTrust::waiting) {
      contact.apply(key, TrustEvent::accepted);
    }
  }
  end_waiting(contact);
  return {};
}

Result<> refuse_retired(Directory& directory, const ContactRecord& contact, const Peer& peer) {
  const KeyFacts* facts = contact.lineage.find(peer.fingerprint);
  const std::optional<Peer> held = TRY(directory.find_same_key(peer));
  const ContactRecord* holder = TRY(directory.holder_of(held));
  // A contact can retire any key that it has vouched for, so its word counts only for its own.
  if (holder != nullptr && (holder == &contact || !holder->only_claims(held->fingerprint))) {
    facts = holder->lineage.find(held->fingerprint);
  }
  if (facts == nullptr || !facts->is_retired()) return {};
  return fail(
      Errc::identity_retired,
      "that key was retired by the device " + wire::hex(facts->retired_by.front()).substr(0, 32),
      "ask them for the card of a device that they still use; if they say that a thief "
      "retired this one, remove it from the contact and add it again");
}

std::unexpected<Error> disputed() {
  return fail(Errc::identity_changed,
              "that contact's devices contradict each other, so one of them may be stolen",
              "call them, compare safety numbers, and verify a device that they still have");
}

Result<std::vector<Vouching>> list_vouches(Directory& directory) {
  std::vector<Vouching> vouches;
  for (const ContactRecord* contact : TRY(directory.all())) {
    const bool is_disputed = contact->lineage.is_disputed();
    for (const KeyFacts& key : contact->lineage.keys()) {
      const bool is_of_note = key.has_identity && (is_disputed || !key.vouched_by.empty());
      if (!is_of_note && !key.is_retired()) continue;
      // What a stranger says about other people's keys is not worth showing.
      if (!key.has_identity && !contact->acquainted) continue;
      vouches.push_back({.contact = contact->name,
                         .fingerprint = wire::hex(key.fingerprint),
                         .vouched_by = in_hex(key.vouched_by),
                         .retired_by = in_hex(key.retired_by),
                         .disputed = is_disputed});
    }
  }
  std::ranges::stable_sort(vouches, {}, &Vouching::contact);
  return vouches;
}

Result<std::vector<News>> take_news(Directory& directory) {
  std::vector<News> news;
  for (const StoredNews& item : TRY(directory.news())) {
    const ContactRecord* contact = TRY(directory.find(item.contact));
    if (contact == nullptr) continue;
    news.push_back(
        {.contact = contact->name, .change = item.change, .device = item.device, .by = item.by});
  }
  TRY(directory.save(std::vector<StoredNews>()));
  return news;
}

}  // namespace pqwrap::contacts
