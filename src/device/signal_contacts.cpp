#include "device/signal_contacts.hpp"

namespace pqwrap::device {
namespace {

bool is_group_id(std::string_view text) {
  constexpr std::size_t size = 44;
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  return text.size() == size && text.find_first_not_of(digits) == size - 1 && text.back() == '=';
}

}  // namespace

std::optional<std::string> account_from_text(std::string_view text) {
  constexpr std::string_view pattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  std::string account(text);
  for (char& letter : account) {
    if (letter >= 'A' && letter <= 'F') letter = static_cast<char>(letter - 'A' + 'a');
  }
  const auto fits = [](char letter, char wanted) {
    const bool is_digit = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f');
    return wanted == '-' ? letter == '-' : is_digit;
  };
  if (!std::ranges::equal(account, pattern, fits)) return std::nullopt;
  return account;
}

bool is_signal_address(std::string_view text) {
  return account_from_text(text) || is_group_id(text);
}

Result<ContactRecord> create_at(Transaction& transaction, std::string_view address, bool is_group) {
  ContactRecord contact{.id = crypto::random_bytes<std::tuple_size_v<ContactId>>(),
                        .is_group = is_group};
  const std::string digits = wire::hex(contact.id);
  TRY(offer_name(transaction, contact, is_group ? "group " + digits.substr(0, 4) : address));
  if (contact.name.empty()) TRY(rename_contact(transaction, contact, digits));
  TRY(set_address(transaction, contact, address));
  return contact;
}

Result<std::optional<ContactRecord>> addressed_contact(Transaction& transaction,
                                                       std::string_view name) {
  if (!is_signal_address(name)) return std::nullopt;
  const std::string address = account_from_text(name).value_or(std::string(name));
  if (auto contact = TRY(contact_at(transaction, address))) return contact;
  return TRY(create_at(transaction, address, is_group_id(address)));
}

Result<> offer_name(Transaction& transaction, ContactRecord& contact, std::string_view name) {
  Result<> renamed = rename_contact(transaction, contact, name);
  if (!renamed && renamed.error().code == Errc::name_taken) {
    const std::string digits = wire::hex(contact.id).substr(4, 4);
    renamed = rename_contact(transaction, contact, std::string(name) + " " + digits);
  }
  return renamed || is_system_failure(renamed.error()) ? renamed : Result<>();
}

Result<bool> is_bound(const Transaction& transaction, const ContactRecord& contact) {
  for (const Demand& demand : contact.signal.demands) {
    if (TRY(transaction.records().get(Table::peers, demand.by))) return true;
  }
  return false;
}

Result<> move_device(Transaction& transaction, Peer peer, ContactRecord& from, ContactRecord& to) {
  detach(from, peer.fingerprint);
  to.devices.push_back(peer.fingerprint);
  peer.contact = to.id;
  TRY(transaction.erase(Table::strangers, peer.fingerprint));
  return save_pinned(transaction, peer);
}

Result<> join(Transaction& transaction, ContactRecord& contact, ContactRecord added) {
  if (contact.devices.size() + added.devices.size() > limits::devices_per_contact) {
    return too_many_devices();
  }
  for (Peer& peer : TRY(devices_of(transaction, added))) {
    TRY(move_device(transaction, std::move(peer), added, contact));
  }
  if (contact.policy || added.policy) {
    const Policy fallback = TRY(load_settings(transaction)).default_policy;
    contact.policy = std::max(contact.policy.value_or(fallback), added.policy.value_or(fallback));
  }
  TRY(erase_contact(transaction, std::move(added)));
  return save_contact(transaction, contact);
}

Result<> take_place(Transaction& transaction, ContactRecord& contact, const Fingerprint& approved,
                    const PinOptions& options) {
  std::vector<Fingerprint> replaced;
  for (Endpoint& endpoint : contact.signal.endpoints) {
    if (endpoint.key == approved) endpoint.is_new = false;
    if (endpoint.waiting != approved) continue;
    if (endpoint.key && !options.another_device) replaced.push_back(*endpoint.key);
    endpoint.take(approved);
  }
  for (const Fingerprint& old : replaced) {
    if (std::ranges::contains(contact.devices, old)) TRY(unpin(transaction, contact, old));
  }
  return save_contact(transaction, contact);
}

}  // namespace pqwrap::device
