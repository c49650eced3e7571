#include "contacts/names.hpp"

#include "contacts/address.hpp"
#include "wire/name.hpp"

namespace pqwrap::contacts {
namespace {

// Whether the contact now has the name.
Result<bool> try_name(Directory& directory, ContactRecord& contact, std::string_view name) {
  const Result<> named = directory.set_name(contact, name);
  if (!named && is_system_failure(named.error())) return std::unexpected(named.error());
  return named.has_value();
}

// Gives the contact its suggested name with digits that tell it apart, or else the digits alone.
Result<> step_aside(Directory& directory, ContactRecord& contact) {
  const std::string digits = wire::hex(contact.id);
  if (TRY(try_name(directory, contact, contact.suggested_name + " " + digits.substr(4, 4))))
    return {};
  return directory.set_name(contact, digits);
}

// The other contact that has this name only by suggestion, if any.
Result<const ContactRecord*> rival_for(Directory& directory, const ContactRecord& contact,
                                       std::string_view name) {
  const ContactRecord* other = TRY(directory.find_named(name));
  if (other == nullptr || other == &contact) return nullptr;
  const bool suggested =
      other->name_source == NameSource::card || other->name_source == NameSource::host;
  const bool by_address = other->address == address_from_text(name).value_or(std::string(name));
  return suggested && !by_address ? other : nullptr;
}

Result<> take_suggested_name(Directory& directory, ContactRecord& contact) {
  const std::string& name = contact.suggested_name;
  const ContactRecord* rival = TRY(rival_for(directory, contact, name));
  if (rival != nullptr && contact.acquainted && !rival->acquainted) {
    TRY(step_aside(directory, directory.edit(*rival)));
  }
  return TRY(try_name(directory, contact, name)) ? Result<>() : step_aside(directory, contact);
}

}  // namespace

Result<> choose_name(Directory& directory, ContactRecord& contact, std::string_view name) {
  const std::string tidy = TRY(wire::tidy_name(name));
  if (const ContactRecord* rival = TRY(rival_for(directory, contact, tidy))) {
    ContactRecord& yielding = directory.edit(*rival);
    // If it has digits already, they are part of the name that the user wants.
    yielding.suggested_name = yielding.name;
    TRY(step_aside(directory, yielding));
  }
  TRY(directory.set_name(contact, tidy));
  contact.name_source = NameSource::user;
  contact.suggested_name.clear();
  contact.acquainted = true;
  return {};
}

Result<> suggest_name(Directory& directory, ContactRecord& contact, std::string_view name,
                      NameSource source) {
  // The host's name may change, but only the first card gives one.
  const bool outranks =
      source > contact.name_source || (source == NameSource::host && contact.name_source == source);
  if (!outranks || !contact.is_recorded()) return {};
  const Result<std::string> tidy = wire::tidy_name(name);
  if (!tidy || tidy->empty() || address_from_text(TRY(wire::fold_name(*tidy)))) return {};
  if (source == contact.name_source && *tidy == contact.suggested_name) return {};
  contact.name_source = source;
  contact.suggested_name = *tidy;
  return take_suggested_name(directory, contact);
}

Result<> drop_card_name(Directory& directory, ContactRecord& contact, std::string_view card_name) {
  if (contact.name_source != NameSource::card || contact.suggested_name != card_name) return {};
  contact.name_source = NameSource::placeholder;
  contact.suggested_name.clear();
  if (TRY(try_name(directory, contact, contact.address))) return {};
  return directory.set_name(contact, wire::hex(contact.id));
}

Result<> acquaint(Directory& directory, ContactRecord& contact) {
  if (std::exchange(contact.acquainted, true) || contact.suggested_name.empty()) return {};
  return take_suggested_name(directory, contact);
}

}  // namespace pqwrap::contacts
