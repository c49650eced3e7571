#include "contacts/migration.hpp"

#include "contacts/names.hpp"
#include "contacts/pinning.hpp"
#include "contacts/timeline.hpp"
#include "wire/name.hpp"

namespace pqwrap::contacts {
namespace {

using store::Table;

// The records of schema 1, field for field. They never change.
namespace schema_1 {

enum class KeyState : std::uint8_t { changed, first_use, accepted, verified };

constexpr bool is_known(KeyState state) { return state <= KeyState::verified; }

struct Settings {
  Policy default_policy = Policy::automatic;
  std::uint32_t rekey_interval = 0;

  static auto fields(auto& self) { return std::tie(self.default_policy, self.rekey_interval); }
};

struct Key {
  Peer peer;
  KeyState state = KeyState::changed;

  static auto fields(auto& self) {
    return std::tie(self.peer.fingerprint, self.peer.identity, self.peer.prekey, self.peer.contact,
                    self.state, self.peer.ever_confirmed, self.peer.seen);
  }
};

struct Device {
  SignalDevice kept;
  bool proved = false;
  bool is_new = false;
  std::optional<Time> announced;

  static auto fields(auto& self) {
    return std::tie(self.kept.number, self.kept.key, self.kept.waiting, self.proved, self.is_new,
                    self.announced, self.kept.has_our_card, self.kept.card_backoff,
                    self.kept.last_stamp);
  }
};

struct Demand {
  Fingerprint by{};
  std::uint64_t stamp = 0;

  static auto fields(auto& self) { return std::tie(self.by, self.stamp); }
};

struct Member {
  ContactId contact{};
  Timestamp seen = 0;

  static auto fields(auto& self) { return std::tie(self.contact, self.seen); }
};

struct Contact {
  ContactRecord kept;
  std::vector<Fingerprint> keys;
  std::vector<Device> devices;
  std::vector<Demand> demands;
  bool ever_required = false;
  std::vector<Member> members;

  static auto fields(auto& self) {
    auto& kept = self.kept;
    return std::tie(kept.id, kept.name, self.keys, kept.policy.chosen, kept.address, kept.is_group,
                    kept.statistics.last_message, self.devices, self.demands, self.ever_required,
                    self.members, kept.group, kept.statistics.copies, kept.statistics.marked,
                    kept.statistics.refused);
  }
};

}  // namespace schema_1

class Migration {
 public:
  Migration(store::Records records, Directory& directory)
      : records_(records), directory_(directory), now_(timestamp_of(directory.instant())) {}

  Result<> run() {
    TRY(convert_settings());
    for (const Table table : {Table::strangers, Table::peers}) {
      for (schema_1::Key& key : TRY(records_.list<schema_1::Key>(table))) {
        TRY(records_.put(table, key.peer.fingerprint, key.peer));
        keys_.insert_or_assign(Fingerprint(key.peer.fingerprint), std::move(key));
      }
    }
    for (schema_1::Contact& old : TRY(records_.list<schema_1::Contact>(Table::contacts))) {
      old_.emplace(ContactId(old.kept.id), std::move(old));
    }
    for (const auto& [id, old] : old_) TRY(records_.put(Table::contacts, id, TRY(convert(old))));
    for (const auto& [id, old] : old_) TRY(complete(old));
    for (const auto& [id, old] : old_) TRY(separate_misplaced_keys(TRY(edit(id))));
    return directory_.flush();
  }

 private:
  Result<ContactRecord*> edit(const ContactId& id) {
    const ContactRecord* contact = TRY(directory_.find(id));
    if (contact == nullptr) return store::Records::missing();
    return &directory_.edit(*contact);
  }

  // Schema 1 kept no times, and no trace of text that it refused. So where `require` may ever have
  // held, all that was written until now stays under it.
  Result<> convert_settings() {
    const auto old = TRY(records_.find<schema_1::Settings>(Table::settings, store::only_record));
    if (!old) return {};
    HomeSettings settings{.default_policy = old->default_policy,
                          .rekey_interval = old->rekey_interval};
    settings.default_times.since = 0;
    settings.default_times.track(old->default_policy == Policy::require, directory_.instant());
    return records_.put(Table::settings, store::only_record, settings);
  }

  Result<ContactRecord> convert(const schema_1::Contact& old) {
    ContactRecord contact = old.kept;
    const Copies& copies = contact.statistics.copies;
    const bool written_to = copies.wrapped + copies.stock + copies.withheld > 0;
    contact.acquainted = written_to || contact.policy.chosen || contact.address.empty();
    if (contact.policy.chosen || old.ever_required || !old.demands.empty())
      contact.policy.times.since = 0;
    for (const Fingerprint& key : old.keys) {
      if (!keys_.contains(key)) return store::Records::missing();
      convert_key(contact, key, keys_.at(key).state);
      contact.key(key).held = true;
    }
    for (const schema_1::Device& device : old.devices) TRY(convert_device(contact, device));
    for (const schema_1::Demand& demand : old.demands) convert_demand(contact, demand);
    TRY(guess_name_source(contact));
    contact.has_protected = copies.wrapped > 0 || !contact.keys.empty();
    contact.must_announce_end_of_require = contact.is_group && old.ever_required;
    return contact;
  }

  static void convert_key(ContactRecord& contact, const Fingerprint& key,
                          schema_1::KeyState state) {
    using enum schema_1::KeyState;
    contact.apply(key, TrustEvent::guarded_card_seen);
    if (state == first_use) contact.apply(key, TrustEvent::first_card_seen);
    if (state >= accepted) contact.apply(key, TrustEvent::accepted);
    if (state == verified) contact.apply(key, TrustEvent::verified);
  }

  // Every address that had not proved its key gets a claim, and with it sessions of its own.
  Result<> convert_device(ContactRecord& contact, const schema_1::Device& old) {
    SignalDevice& device = contact.devices.emplace_back(old.kept);
    for (std::optional<Fingerprint>* shown : {&device.key, &device.waiting}) {
      if (*shown && !keys_.contains(**shown)) shown->reset();
      if (!*shown) continue;
      const Fingerprint key = **shown;
      const bool is_current = shown == &device.key;
      if (contact.find_key(key) == nullptr) {
        contact.apply(key,
                      is_current ? TrustEvent::first_card_seen : TrustEvent::guarded_card_seen);
      }
      if (is_current && old.is_new && is_provisional(contact.trust_of(key))) {
        contact.apply(key, TrustEvent::suspended);
        contact.apply(key, TrustEvent::later_card_seen);
        contact.key(key).announced = old.announced;
      }
      if (is_current && old.proved && !contact.key(key).proved_at)
        contact.key(key).proved_at = device.number;
      Peer claim = keys_.at(key).peer;
      claim.claim = contact.peer_id_at(device.number, key);
      claim.contact.reset();
      if (claim.claim != key) TRY(records_.put(Table::claims, claim.id(), claim));
    }
    return {};
  }

  void convert_demand(ContactRecord& contact, const schema_1::Demand& old) {
    const auto key = keys_.find(old.by);
    if (key == keys_.end() || !key->second.peer.contact) return;
    const auto demander = old_.find(*key->second.peer.contact);
    if (demander == old_.end()) return;
    std::string account = demander->second.kept.address;
    // A hand-added key made its demand from the address that it was tried out at.
    if (account.empty()) account = contact.is_group ? account_showing(old.by) : contact.address;
    if (account.empty()) account = contact.address;
    contact.policy.demands.push_back({.account = account, .key = old.by, .stamp = old.stamp});
  }

  // Empty if there is none.
  [[nodiscard]] std::string account_showing(const Fingerprint& key) const {
    const auto shows_it = [&](const schema_1::Device& device) { return device.kept.key == key; };
    for (const auto& [id, old] : old_) {
      if (std::ranges::any_of(old.devices, shows_it)) return old.kept.address;
    }
    return {};
  }

  // Schema 1 did not say who gave a name, so one that is also on a card is taken for the card's.
  Result<> guess_name_source(ContactRecord& contact) {
    contact.name_source = NameSource::user;
    if (contact.address.empty()) return {};
    const std::string digits = wire::hex(contact.id);
    if (contact.name == contact.address || contact.name == digits ||
        contact.name == "group " + digits.substr(0, 4)) {
      contact.name_source = NameSource::placeholder;
    }
    const std::string folded = TRY(wire::fold_name(contact.name));
    for (const ContactKey& key : contact.keys) {
      const std::string& on_card = keys_.at(key.fingerprint).peer.identity.name;
      if (folded != TRY(wire::fold_name(on_card)) &&
          contact.name != on_card + " " + digits.substr(4, 4))
        continue;
      contact.name_source = NameSource::card;
      contact.suggested_name = on_card;
    }
    const auto is_settled = [](const ContactKey& key) {
      return is_approved(key.trust) && key.proved_at;
    };
    if (contact.name_source == NameSource::card && std::ranges::any_of(contact.keys, is_settled)) {
      contact.name_source = NameSource::user;
      contact.suggested_name.clear();
    }
    return {};
  }

  // What needs other contacts' new records.
  Result<> complete(const schema_1::Contact& old) {
    ContactRecord& contact = *TRY(edit(old.kept.id));
    if (contact.address.empty()) return {};
    if (contact.name == own_account_name && contact.name_source == NameSource::user) {
      TRY(learn_own_account(directory_, contact.address));
    }
    for (const schema_1::Member& member : old.members) {
      if (!old_.contains(member.contact)) continue;
      ContactRecord& account = *TRY(edit(member.contact));
      TRY(directory_.note_member(contact, account, Direction::sent));
      std::ranges::find(account.groups, contact.id, &GroupPart::group)->seen = member.seen;
      if (contact.statistics.marked > 0) TRY(guard_past(account, Shown::marked));
    }
    if (contact.statistics.marked > 0) TRY(guard_past(contact, Shown::marked));
    if (!contact.keys.empty()) TRY(guard_past(contact, Shown::protected_message));
    if (old.ever_required) TRY(guard_past(Timelines::ourselves(), Shown::protected_message));
    return {};
  }

  // Nothing says which of its earlier messages were marked or protected, so all count as such.
  Result<> guard_past(const ContactRecord& author, Shown shown) {
    if (author.is_group) return {};
    const Timelines timelines(records_);
    Timeline timeline = TRY(timelines.of(author));
    timeline.note(0, now_, shown, {});
    return timelines.save(author, timeline);
  }

  // A name from a card drew in the keys that the user added under it, whoever had shown that card.
  // They become a contact of their own again, which joins whichever address proves one of them.
  Result<> separate_misplaced_keys(ContactRecord* claimant) {
    if (claimant->name_source != NameSource::card) return {};
    const Copies& copies = claimant->statistics.copies;
    const bool written_to = copies.wrapped + copies.stock + copies.withheld > 0;
    std::vector<Peer> added = TRY(directory_.held_by(*claimant));
    std::erase_if(added, [&](const Peer& peer) {
      const bool is_shown =
          std::ranges::contains(claimant->devices, peer.fingerprint, &SignalDevice::key);
      return !is_approved(claimant->trust_of(peer.fingerprint)) || (is_shown && written_to);
    });
    if (added.empty()) return {};

    ContactRecord& person = directory_.create();
    TRY(choose_name(directory_, person, std::string(claimant->name)));
    person.policy.chosen = claimant->policy.chosen;
    for (const Peer& peer : added) TRY(move_key(directory_, peer, *claimant, person));
    return person.policy.chosen == Policy::require ? require_of_unnamed_senders() : Result<>();
  }

  // That person's real address has sent frames under a key that could not be pinned there.
  Result<> require_of_unnamed_senders() {
    for (const auto& [id, old] : old_) {
      const auto is_keyless = [](const schema_1::Device& device) {
        return device.kept.has_our_card && !device.kept.key && !device.kept.waiting;
      };
      if (std::ranges::any_of(old.devices, is_keyless)) TRY(edit(id))->policy.inherited = true;
    }
    return {};
  }

  store::Records records_;
  Directory& directory_;
  Timestamp now_;
  std::map<Fingerprint, schema_1::Key> keys_;
  std::map<ContactId, schema_1::Contact> old_;
};

}  // namespace

Result<> migrate_from_schema_1(store::Records records, Directory& directory) {
  return Migration(records, directory).run();
}

}  // namespace pqwrap::contacts
