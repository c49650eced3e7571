// The directory's contacts and groups. directory_keys.cpp has its keys.
#include "contacts/directory.hpp"

#include "contacts/address.hpp"
#include "contacts/limits.hpp"
#include "wire/name.hpp"

namespace pqwrap::contacts {

using store::only_record;
using store::Table;

Result<> Directory::flush() {
  for (auto& [id, loaded] : contacts_) {
    if (!loaded.record.is_recorded()) continue;
    if (loaded.edited) TRY(write(loaded));
    TRY(records_.give_back(Table::contacts, id, std::move(loaded.record)));
  }
  contacts_.clear();
  for (const PeerId& claim : std::exchange(claims_to_delete_, {})) {
    TRY(sessions_->forget(claim));
    TRY(records_.erase(Table::claims, claim));
  }
  return settings_edited_ ? records_.put(Table::settings, only_record, *settings_) : Result<>();
}

Result<> Directory::write(Loaded& loaded) {
  ContactRecord& contact = loaded.record;
  const bool required = contact.policy.requires_by_itself();
  contact.policy.times.track(required, now_);
  const bool is_welcome = contact.acquainted || contact.policy.accepted_by_user;
  TRY(count_required(contact, required && is_welcome && !contact.address.empty()));
  mark_claims_for_deletion(loaded);
  for (const PeerId& claim : contact.claims()) std::erase(claims_to_delete_, claim);

  const crypto::SecretBytes encoded = wire::encode_record(contact);
  store::Loss loss = store::Loss::harmful;
  if (loaded.before) {
    loaded.before->take_activity(contact);
    if (std::ranges::equal(wire::encode_record(*loaded.before), encoded)) {
      loss = store::Loss::harmless;
    }
  }
  return records_.raw().put(Table::contacts, contact.id, encoded, loss);
}

void Directory::mark_claims_for_deletion(const Loaded& loaded) {
  if (loaded.before)
    std::ranges::copy(loaded.before->claims(), std::back_inserter(claims_to_delete_));
}

// The counts spare content that names no conversation a search through all of them.
Result<> Directory::count_required(ContactRecord& contact, bool required) {
  if (std::exchange(contact.policy.counted, required) == required) return {};
  HomeSettings& home = *TRY(edit_settings());
  std::uint32_t& count = contact.is_group ? home.required_groups : home.required_people;
  count = required ? count + 1 : count - 1;
  return {};
}

Result<const HomeSettings*> Directory::settings() {
  if (!settings_)
    settings_ =
        TRY(records_.copy<HomeSettings>(Table::settings, only_record)).value_or(HomeSettings());
  return &*settings_;
}

Result<HomeSettings*> Directory::edit_settings() {
  std::ignore = TRY(settings());
  settings_edited_ = true;
  return &*settings_;
}

Result<siblings::OwnRoster> Directory::own_roster() const {
  return TRY(records_.copy<siblings::OwnRoster>(Table::roster, only_record))
      .value_or(siblings::OwnRoster());
}

Result<> Directory::save(const siblings::OwnRoster& roster) {
  return records_.put(Table::roster, only_record, roster);
}

Result<std::vector<StoredNews>> Directory::news() const {
  return records_.find_or_default<std::vector<StoredNews>>(Table::news, only_record);
}

Result<> Directory::save(const std::vector<StoredNews>& news) {
  return records_.put(Table::news, only_record, news);
}

Result<const ContactRecord*> Directory::find(const ContactId& id) {
  if (const auto loaded = contacts_.find(id); loaded != contacts_.end())
    return &loaded->second.record;
  std::optional<ContactRecord> stored = TRY(records_.borrow<ContactRecord>(Table::contacts, id));
  if (!stored) return nullptr;
  if (stored->id != id) return store::Records::missing();
  return &contacts_.emplace(id, Loaded{.record = std::move(*stored)}).first->second.record;
}

Result<const ContactRecord*> Directory::look_up(Table index, std::string_view key) {
  const auto id = TRY(records_.find<ContactId>(index, bytes_of(key)));
  if (!id) return nullptr;
  const ContactRecord* contact = TRY(find(*id));
  if (contact == nullptr) return store::Records::missing();
  return contact;
}

Result<const ContactRecord*> Directory::find_at(std::string_view address) {
  return look_up(Table::addresses, address);
}

// Addresses come first, since the user may have given another's address as a name.
Result<const ContactRecord*> Directory::find_named(std::string_view name) {
  const std::optional<std::string> address = address_from_text(name);
  if (const ContactRecord* contact = TRY(find_at(address ? *address : name))) return contact;
  return look_up(Table::names, TRY(wire::fold_name(name)));
}

Result<const ContactRecord*> Directory::named(std::string_view name) {
  if (const ContactRecord* contact = TRY(find_named(name))) return contact;
  return fail(Errc::unknown_contact, "there is no contact of that name", "add their card first");
}

Result<std::vector<const ContactRecord*>> Directory::all() {
  for (ContactRecord& stored : TRY(records_.list<ContactRecord>(Table::contacts))) {
    const ContactId id = stored.id;
    contacts_.try_emplace(id, Loaded{.record = std::move(stored)});
  }
  std::vector<const ContactRecord*> recorded;
  for (const auto& [id, loaded] : contacts_) {
    if (loaded.record.is_recorded()) recorded.push_back(&loaded.record);
  }
  return recorded;
}

ContactRecord& Directory::edit(const ContactRecord& contact) {
  Loaded& loaded = contacts_.at(contact.id);
  if (!std::exchange(loaded.edited, true)) loaded.before = loaded.record;
  return loaded.record;
}

ContactRecord& Directory::create() {
  const ContactId id = crypto::random_bytes<std::tuple_size_v<ContactId>>();
  return contacts_.emplace(id, Loaded{.record = {.id = id}, .edited = true}).first->second.record;
}

// Counting reads every address, so the count is stored, and taken afresh only after a removal.
Result<bool> Directory::take_room(Recording recording) {
  if (recording == Recording::never) return false;
  auto count = TRY(records_.find<std::uint64_t>(Table::address_count, only_record));
  if (!count) count = TRY(records_.raw().list(Table::addresses)).size();
  const bool has_room = recording == Recording::always || *count < limits::conversations;
  TRY(records_.put(Table::address_count, only_record, *count + (has_room ? 1 : 0)));
  return has_room;
}

Result<ContactRecord*> Directory::at_address(const std::string& address, Recording recording) {
  if (const ContactRecord* found = TRY(find_at(address))) return &edit(*found);
  ContactRecord& contact = create();
  contact.address = address;
  contact.is_group = is_group_id(address);
  contact.is_own = address == TRY(settings())->own_account;
  if (!TRY(take_room(recording))) return &contact;

  const std::string digits = wire::hex(contact.id);
  const Result<> placeholder =
      set_name(contact, contact.is_group ? "group " + digits.substr(0, 4) : address);
  if (!placeholder && is_system_failure(placeholder.error()))
    return std::unexpected(placeholder.error());
  if (!placeholder) TRY(set_name(contact, digits));
  TRY(records_.put(Table::addresses, bytes_of(address), contact.id));
  return &contact;
}

Result<> Directory::set_name(ContactRecord& contact, std::string_view name) {
  std::string tidy = TRY(wire::tidy_name(name));
  if (tidy.empty()) return fail(Errc::invalid_argument, "a contact needs a name");
  if (const ContactRecord* other = TRY(find_named(tidy)); other != nullptr && other != &contact) {
    return fail(Errc::name_taken, "another contact has that name", "choose a different one");
  }
  if (contact.is_recorded()) {
    TRY(records_.erase(Table::names, bytes_of(TRY(wire::fold_name(contact.name)))));
  }
  contact.name = std::move(tidy);
  return records_.put(Table::names, bytes_of(TRY(wire::fold_name(contact.name))), contact.id);
}

Result<> Directory::erase(ContactRecord& contact) {
  const ContactId id = contact.id;
  mark_claims_for_deletion(contacts_.at(id));
  while (!contact.keys.empty()) TRY(remove_key(contact, contact.keys.back().fingerprint));
  TRY(count_required(contact, false));
  if (!contact.address.empty()) {
    TRY(records_.erase(Table::addresses, bytes_of(contact.address)));
    TRY(records_.erase(Table::address_count, only_record));
    TRY(records_.erase(Table::timelines, id));
    TRY(TRY(sign_log(contact.address)).erase());
    TRY(records_.erase(Table::members, id));
  }
  TRY(records_.erase(Table::names, bytes_of(TRY(wire::fold_name(contact.name)))));
  contacts_.erase(id);
  return records_.erase(Table::contacts, id);
}

Result<> Directory::note_member(const ContactRecord& group, ContactRecord& member,
                                Direction direction) {
  if (!group.is_recorded() || !member.is_recorded()) return {};
  const bool is_sent = direction == Direction::sent;
  const GroupPart now{.group = group.id, .seen = group.group.latest_sent};
  if (const auto part = std::ranges::find(member.groups, group.id, &GroupPart::group);
      part != member.groups.end()) {
    *part = now;
  } else if (is_sent || member.groups.size() < limits::groups_per_account) {
    member.groups.push_back(now);
  } else {
    return {};
  }

  const auto listed = TRY(records_.view<std::vector<ContactId>>(Table::members, group.id));
  if (listed && std::ranges::contains(*listed, member.id)) return {};
  std::vector<ContactId> members = listed ? *listed : std::vector<ContactId>();
  if (members.size() >= limits::group_members) {
    if (!is_sent) return {};
    // If that one still belongs, our next message lists it again.
    members.erase(members.begin());
  }
  members.push_back(member.id);
  TRY(records_.put(Table::members, group.id, members));
  return records_.give_back(Table::members, group.id, std::move(members));
}

Result<std::vector<const ContactRecord*>> Directory::members_of(const ContactRecord& group) {
  const auto is_current = [&](const GroupPart& part) {
    return part.group == group.id && part.seen >= group.group.latest_sent;
  };
  std::vector<const ContactRecord*> members;
  for (const ContactId& id :
       TRY(records_.find_or_default<std::vector<ContactId>>(Table::members, group.id))) {
    const ContactRecord* member = TRY(find(id));
    if (member != nullptr && std::ranges::any_of(member->groups, is_current)) {
      members.push_back(member);
    }
  }
  return members;
}

}  // namespace pqwrap::contacts
