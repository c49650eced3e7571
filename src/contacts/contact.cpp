#include "contacts/contact.hpp"

#include <ranges>

namespace pqwrap::contacts {
namespace {

Level level_of(KeyTrust trust) {
  if (is_approved(trust)) return is_verified(trust) ? Level::verified : Level::accepted;
  return is_provisional(trust) ? Level::first_use : Level::none;
}

}  // namespace

void SignalDevice::take(const Fingerprint& new_key) {
  *this = {
      .number = number, .key = new_key, .registration = registration, .last_stamp = last_stamp};
}

const ContactKey* ContactRecord::find_key(const Fingerprint& key) const {
  const auto found = std::ranges::find(keys, key, &ContactKey::fingerprint);
  return found == keys.end() ? nullptr : &*found;
}

ContactKey& ContactRecord::key(const Fingerprint& key) {
  return keys.at(static_cast<std::size_t>(std::ranges::find(keys, key, &ContactKey::fingerprint) -
                                          keys.begin()));
}

KeyTrust ContactRecord::trust_of(const Fingerprint& key) const {
  const ContactKey* found = find_key(key);
  return found == nullptr ? KeyTrust::unknown : found->trust;
}

bool ContactRecord::has_approved_key() const {
  return std::ranges::any_of(
      keys, [](const ContactKey& key) { return is_approved(key.trust) || is_approved(key.own); });
}

bool ContactRecord::only_claims(const Fingerprint& key) const {
  const ContactKey& known = *find_key(key);
  const KeyFacts* facts = lineage.find(key);
  const bool has_named_voucher =
      facts != nullptr && facts->proved && facts->lent != Level::first_use;
  return !is_approved(known.own) && !known.proved_at && !has_named_voucher;
}

Lineage ContactRecord::current_lineage() const {
  std::vector<DeviceFacts> held;
  for (const ContactKey& key : keys) {
    if (!key.held) continue;
    // A frame is bound to its sender's address, so a proof there says whose device it is.
    held.push_back({.fingerprint = key.fingerprint,
                    .own = level_of(key.own),
                    .proved = key.proved_at.has_value()});
  }
  Lineage current = lineage;
  current.set_devices(held);
  return current;
}

bool ContactRecord::is_proved(const Fingerprint& key, std::uint32_t device) const {
  const ContactKey* found = find_key(key);
  return found != nullptr && found->proved_at == device;
}

PeerId ContactRecord::peer_id_at(std::uint32_t device, const Fingerprint& key) const {
  return is_proved(key, device) && find_key(key)->held ? key : claim_id(address, device, key);
}

std::vector<PeerId> ContactRecord::claims() const {
  std::vector<PeerId> ids;
  for (const SignalDevice& device : devices) {
    for (const std::optional<Fingerprint>& shown : {device.key, device.waiting}) {
      if (!shown) continue;
      if (const PeerId peer = peer_id_at(device.number, *shown); peer != shown) ids.push_back(peer);
    }
  }
  return ids;
}

SignalDevice& ContactRecord::device(std::uint32_t number) {
  const auto found = std::ranges::find(devices, number, &SignalDevice::number);
  return found != devices.end() ? *found : devices.emplace_back(SignalDevice{.number = number});
}

void ContactRecord::apply(const Fingerprint& key, TrustEvent event) {
  const ContactKey* before = find_key(key);
  const KeyTrust trust = after(before == nullptr ? KeyTrust::unknown : before->own, event);
  if (trust == KeyTrust::unknown) {
    const Fingerprint gone = key;  // The argument may be one of the things that are erased.
    std::erase_if(keys, [&](const ContactKey& known) { return known.fingerprint == gone; });
    for (SignalDevice& device : devices) {
      if (device.key == gone) device.key.reset();
      if (device.waiting == gone) device.waiting.reset();
    }
    follow_lineage();
    return;
  }
  ContactKey& changed =
      find_key(key) != nullptr ? this->key(key) : keys.emplace_back(ContactKey{.fingerprint = key});
  if (is_provisional(changed.own) && !is_pinned(trust)) lineage.withdraw_first_use();
  changed.own = trust;
  if (trust != KeyTrust::announced) changed.announced.reset();
  acquainted = acquainted || is_approved(trust);
  follow_lineage();
}

void ContactRecord::follow_lineage() {
  lineage = lineage.has_history() ? current_lineage() : Lineage();
  for (ContactKey& key : keys) {
    const std::optional<TrustEvent> verdict = lineage.verdict(key.fingerprint);
    key.trust = verdict ? after(key.own, *verdict) : key.own;
    ever_verified = ever_verified || is_verified(key.own) || is_verified(key.trust);
  }
}

void ContactRecord::take_activity(const ContactRecord& later) {
  statistics = later.statistics;
  last_batch = later.last_batch;
  group = later.group;
  for (auto&& [part, now] : std::views::zip(groups, later.groups)) part.seen = now.seen;
  for (auto&& [device, now] : std::views::zip(devices, later.devices)) {
    device.has_our_card = now.has_our_card;
    device.card_backoff = now.card_backoff;
    device.last_stamp = now.last_stamp;  // The next one is at least the time of day.
  }
}

Trust trust_in_signal(const ContactRecord& contact, const Fingerprint& key) {
  const KeyTrust trust = contact.trust_of(key);
  if (is_verified(trust)) return Trust::verified;
  const bool outranked = contact.ever_verified || contact.inherits_verification;
  return is_approved(trust) || (is_provisional(trust) && !outranked) ? Trust::pinned
                                                                     : Trust::changed;
}

Trust trust_outside_signal(const ContactRecord& contact, const Fingerprint& key) {
  const bool outranked = !is_approved(contact.trust_of(key)) && contact.has_approved_key();
  return outranked ? Trust::changed : trust_in_signal(contact, key);
}

}  // namespace pqwrap::contacts
