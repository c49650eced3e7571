#include "contacts/lineage.hpp"

#include "base/limits.hpp"

namespace pqwrap::contacts {
namespace {

using siblings::Fingerprints;
using std::ranges::contains;

void add_once(Fingerprints& list, const sealing::Fingerprint& fingerprint) {
  const auto place = std::ranges::lower_bound(list, fingerprint);
  if (place == list.end() || *place != fingerprint) list.insert(place, fingerprint);
}

bool can_be_trusted(const KeyFacts& key) {
  return key.has_identity && !key.is_retired() && !key.removed;
}

// A key that needs no vouch for its level starts a chain afresh.
std::uint8_t depth_of(const KeyFacts& key) { return key.lent > key.own ? key.depth : 0; }

}  // namespace

Lineage::Lineage(std::vector<KeyFacts> keys, bool disputed)
    : keys_(std::move(keys)), disputed_(disputed) {
  std::ranges::sort(keys_, {}, &KeyFacts::fingerprint);
}

const KeyFacts* Lineage::find(const Fingerprint& fingerprint) const {
  const auto found = std::ranges::find(keys_, fingerprint, &KeyFacts::fingerprint);
  return found == keys_.end() ? nullptr : &*found;
}

Level Lineage::level(const KeyFacts& key) const {
  return can_be_trusted(key) && !disputed_ ? std::max(key.own, key.lent) : Level::none;
}

// Whoever breaks Signal can add a key on first use, so that is nothing beside the user's choice.
bool Lineage::is_trusted(const KeyFacts& key) const {
  if (level(key) != Level::first_use) return level(key) != Level::none;
  return std::ranges::none_of(keys_, [](const KeyFacts& other) {
    return std::max(other.own, other.lent) > Level::first_use;
  });
}

bool Lineage::in_good_standing(const Fingerprint& fingerprint) const {
  const KeyFacts* key = find(fingerprint);
  return key != nullptr && is_trusted(*key) && !key->is_unproved();
}

std::optional<TrustEvent> Lineage::verdict(const Fingerprint& fingerprint) const {
  const KeyFacts* key = find(fingerprint);
  if (key != nullptr && key->is_retired()) return TrustEvent::retired;
  if (disputed_) return TrustEvent::ousted;
  if (key == nullptr) return std::nullopt;
  if (!is_trusted(*key)) return key->ousted ? std::optional(TrustEvent::ousted) : std::nullopt;
  switch (key->lent) {
    case Level::first_use:
      return TrustEvent::vouched_by_first_use;
    case Level::accepted:
      return TrustEvent::vouched_by_accepted;
    case Level::verified:
      return TrustEvent::vouched_by_verified;
    case Level::none:
      break;
  }
  return std::nullopt;
}

bool Lineage::has_history() const {
  return disputed_ || std::ranges::any_of(keys_, [](const KeyFacts& key) {
           return !key.vouched_by.empty() || key.is_retired() || key.lent != Level::none ||
                  key.ousted || key.removed;
         });
}

bool Lineage::apply_roster(const Fingerprint& sender, const siblings::Roster& roster,
                           const Fingerprints& offered) {
  KeyFacts* speaker = find_mutable(sender);
  if (speaker == nullptr || (!is_trusted(*speaker) && !speaker->ousted)) return false;

  // Step 1. A key proves that it belongs by naming one that has vouched for it.
  speaker->proved |= std::ranges::any_of(
      speaker->vouched_by, [&](const Fingerprint& voucher) { return roster.names(voucher); });
  // Step 2. Only a key in good standing vouches, and only so far down a chain.
  if (can_vouch(sender)) vouch(sender, roster, offered);
  // Step 3. An ousted key is heeded too, or else a thief who spoke first would have won.
  const Lineage before = *this;
  const bool in_good_standing = before.in_good_standing(sender);
  retire(sender, roster);

  // Step 4. Ending the trust of a key that ranks above the sender starts a dispute.
  const Level authority = in_good_standing ? before.level(*before.find(sender)) : Level::none;
  for (const KeyFacts& lost : oust(before)) {
    disputed_ |= lost.fingerprint != sender && before.level(lost) > authority;
  }
  if (disputed_) oust(before);
  return in_good_standing && is_trusted(*find(sender));
}

void Lineage::obey(const Fingerprint& self, const siblings::Roster& roster) {
  const Lineage before = *this;
  retire(self, roster);
  oust(before);
}

void Lineage::set_devices(std::span<const DeviceFacts> devices) {
  for (KeyFacts& key : keys_) key.has_identity = false;
  for (const DeviceFacts& device : devices) {
    KeyFacts& key = find_or_add(device.fingerprint);
    key.has_identity = true;
    key.own = device.own;
    key.proved |= device.proved;
    // The Signal layer may pin a removed key afresh, but that must not revive a vouch for it.
    const Level enough = key.vouched_by.empty() ? Level::first_use : Level::accepted;
    if (device.own >= enough) key.removed = false;
  }
  forget_unnamed();
  spread();
}

void Lineage::settle(const Fingerprint& verified) {
  for (KeyFacts& key : keys_) {
    // Other retirements stay, since the verified key may not know of every theft.
    key = {.fingerprint = key.fingerprint,
           .has_identity = key.has_identity,
           .retired_by = key.fingerprint == verified ? Fingerprints() : key.retired_by,
           .removed = key.removed};
  }
  disputed_ = false;
  find_or_add(verified).own = Level::verified;
}

void Lineage::remove(const Fingerprint& fingerprint) {
  KeyFacts* key = find_mutable(fingerprint);
  if (key == nullptr) return;
  if (is_trusted(*key)) cut(fingerprint, {});
  // Its vouches stay, since a later cut must be able to pass through it.
  *key = {.fingerprint = fingerprint, .vouched_by = key->vouched_by, .removed = true};
  forget_unnamed();
  spread();
}

void Lineage::withdraw_first_use() {
  for (KeyFacts& key : keys_) {
    if (key.lent == Level::first_use) key.lent = Level::none;
  }
}

void Lineage::merge(const Lineage& other) {
  const Lineage before = *this;
  for (const KeyFacts& theirs : other.keys_) {
    KeyFacts& ours = find_or_add(theirs.fingerprint);
    for (const Fingerprint& voucher : theirs.vouched_by) add_once(ours.vouched_by, voucher);
    for (const Fingerprint& retirer : theirs.retired_by) add_once(ours.retired_by, retirer);
    // A key that the user has removed on one side, and kept on the other, stays as it is here.
    if (ours.removed || (theirs.removed && ours.has_identity)) continue;
    if (theirs.lent > ours.lent)
      std::tie(ours.lent, ours.depth) = std::tie(theirs.lent, theirs.depth);
    ours.own = std::max(ours.own, theirs.own);
    ours.has_identity |= theirs.has_identity;
    ours.proved |= theirs.proved;
    ours.ousted |= theirs.ousted;
    ours.removed = theirs.removed;
  }
  disputed_ |= other.disputed_;
  // One side may not have heard of a theft, and would bring the thief's keys back.
  for (const Lineage* side : {&before, &other}) {
    Fingerprints spared;
    for (const KeyFacts& key : side->keys_) {
      if (side->is_trusted(key)) spared.push_back(key.fingerprint);
    }
    for (const KeyFacts& key : side->keys_) {
      // Removing a key here has erased the record of its retirement.
      if (key.is_retired() || (key.removed && side == &before)) cut(key.fingerprint, spared);
    }
  }
  spread();
  oust(before);
}

KeyFacts* Lineage::find_mutable(const Fingerprint& fingerprint) {
  const auto found = std::ranges::find(keys_, fingerprint, &KeyFacts::fingerprint);
  return found == keys_.end() ? nullptr : &*found;
}

KeyFacts& Lineage::find_or_add(const Fingerprint& fingerprint) {
  if (KeyFacts* key = find_mutable(fingerprint)) return *key;
  return *keys_.insert(std::ranges::lower_bound(keys_, fingerprint, {}, &KeyFacts::fingerprint),
                       {.fingerprint = fingerprint});
}

KeyFacts* Lineage::named_in_roster(const Fingerprint& fingerprint) {
  const bool has_room = keys_.size() < limits::devices_per_contact;
  return has_room ? &find_or_add(fingerprint) : find_mutable(fingerprint);
}

// Of a key that is no device of the contact's, only statements by it or about it are worth keeping,
// and its removal for as long as that leaves room for a new key.
void Lineage::forget_unnamed() {
  Fingerprints speakers;
  for (const KeyFacts& key : keys_) {
    for (const Fingerprint& voucher : key.vouched_by) add_once(speakers, voucher);
    for (const Fingerprint& retirer : key.retired_by) add_once(speakers, retirer);
  }
  const auto is_unnamed = [&](const KeyFacts& key) {
    return !key.has_identity && key.vouched_by.empty() && !key.is_retired() &&
           !contains(speakers, key.fingerprint);
  };
  std::erase_if(keys_, [&](const KeyFacts& key) { return is_unnamed(key) && !key.removed; });
  while (keys_.size() >= limits::devices_per_contact) {
    const auto lowest = std::ranges::find_if(keys_, is_unnamed);
    if (lowest == keys_.end()) break;
    keys_.erase(lowest);
  }
}

bool Lineage::can_vouch(const Fingerprint& fingerprint) const {
  return in_good_standing(fingerprint) && depth_of(*find(fingerprint)) < limits::vouch_chain;
}

void Lineage::vouch(const Fingerprint& sender, const siblings::Roster& roster,
                    const Fingerprints& offered) {
  for (const Fingerprint& fingerprint : roster.vouched) {
    KeyFacts* key = fingerprint == sender ? nullptr : named_in_roster(fingerprint);
    if (key == nullptr) continue;
    add_once(key->vouched_by, sender);
    key->has_identity |= contains(offered, fingerprint) && !key->is_retired() && !key->removed;
  }
  spread();
}

void Lineage::retire(const Fingerprint& sender, const siblings::Roster& roster) {
  Fingerprints spared = roster.vouched;
  spared.push_back(sender);
  for (const Fingerprint& fingerprint : roster.retired) {
    KeyFacts* key = named_in_roster(fingerprint);
    if (key == nullptr) continue;
    add_once(key->retired_by, sender);
    cut(fingerprint, spared);
  }
  spread();
}

std::vector<KeyFacts> Lineage::oust(const Lineage& before) {
  std::vector<KeyFacts> lost;
  for (KeyFacts& key : keys_) {
    const KeyFacts* earlier = before.find(key.fingerprint);
    if (earlier == nullptr || !before.is_trusted(*earlier) || is_trusted(key)) continue;
    // A key of first use that is merely outranked now must not gain the right to object.
    if (level(key) == before.level(*earlier)) continue;
    key.ousted = true;
    lost.push_back(*earlier);
  }
  return lost;
}

// It follows every vouch ever heard, and not just the one that a key's level came by. Otherwise a
// thief's keys could vouch for each other in a ring, and hide where they came from.
void Lineage::cut(const Fingerprint& from, Fingerprints spared) {
  Fingerprints pending{from};
  while (!pending.empty()) {
    const Fingerprint voucher = pending.back();
    pending.pop_back();
    for (KeyFacts& key : keys_) {
      if (!contains(key.vouched_by, voucher) || contains(spared, key.fingerprint)) continue;
      key.lent = Level::none;
      spared.push_back(key.fingerprint);
      pending.push_back(key.fingerprint);
    }
  }
}

// It ends, since each round raises a level.
void Lineage::spread() {
  while (std::ranges::any_of(keys_, [&](KeyFacts& key) { return lend_to(key); })) {
  }
}

bool Lineage::lend_to(KeyFacts& key) {
  if (!can_be_trusted(key)) return false;
  const auto strength = [&](const KeyFacts& voucher) {
    return std::pair(level(voucher), -int{depth_of(voucher)});
  };
  const KeyFacts* best = nullptr;
  for (const Fingerprint& fingerprint : key.vouched_by) {
    const KeyFacts* voucher = find(fingerprint);
    if (voucher == nullptr || level(*voucher) <= level(key) || !can_vouch(fingerprint)) continue;
    if (best == nullptr || strength(*voucher) > strength(*best)) best = voucher;
  }
  if (best == nullptr) return false;
  key.lent = level(*best);
  key.depth = static_cast<std::uint8_t>(depth_of(*best) + 1);
  return true;
}

}  // namespace pqwrap::contacts
