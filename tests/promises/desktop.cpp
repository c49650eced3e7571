#include "desktop.hpp"

#include <utility>

namespace pqwrap::promises {
namespace {

signal::Address in_signal(Address address) {
  return {.account = signal_id(address.id), .device = address.device};
}

// The layer reports whatever the policy or bad data brings about, so an error is a fault.
Handled handled(Result<signal::Report> result, const std::string& input) {
  signal::Report report = expected(std::move(result));
  std::string padded = report.content ? std::string(text_of(*report.content)) : input;
  return {.report = std::move(report), .padded = std::move(padded)};
}

std::shared_ptr<Surroundings> surroundings_of(Address address, std::uint64_t seed, Time now) {
  const std::uint64_t place = (std::to_underlying(address.id) * 8U) + address.device;
  return std::make_shared<Surroundings>(Surroundings{.now = now, .seed = (seed << 8U) + place});
}

}  // namespace

std::string binary_card(Device& device) {
  return std::string(text_of(expected(dearmor(expected(device.card())).at(0))));
}

Result<> link_devices(Device& old_device, Device& new_device) {
  const std::string card = binary_card(new_device);
  return old_device.prepare_link(bytes_of(card))
      .and_then([&](const LinkPreview& preview) {
        return old_device.link(bytes_of(card)).and_then([&](const Identity&) {
          return new_device.link(preview.bundle);
        });
      })
      .transform([](const Identity&) {});
}

Desktop::Desktop(Address address, const Script& script, const std::set<Id>& members, Time now)
    : address_(address),
      host_facts_(script.host_facts),
      members_(members),
      surroundings_(surroundings_of(address, script.seed, now)),
      device_(make_device(display_name_of(address.id), surroundings_)) {
  publish_card();
}

void Desktop::begin_step(StepNumber step, Time now) {
  *surroundings_ = {.now = now, .seed = surroundings_->seed, .step = step};
}

void Desktop::publish_card() { card_ = binary_card(device_); }

Handled Desktop::send(Address to, const Message& message) {
  const std::string padded = pad(encode(message));
  const signal::Route route{.local = in_signal(address_), .remote = in_signal(to)};
  return handled(signal::send(device_, signal::Mode::session, route, bytes_of(padded), host()),
                 padded);
}

Handled Desktop::send_by_sender_key(const Message& message) {
  const std::string padded = pad(encode(message));
  return handled(signal::send_by_sender_key(device_, bytes_of(padded), host()), padded);
}

void Desktop::note_recipients(Id group, const std::vector<Address>& recipients) {
  std::vector<std::string> accounts;
  accounts.reserve(recipients.size());
  for (const Address recipient : recipients) accounts.push_back(signal_id(recipient.id));
  expected(signal::note_recipients(device_, group_id_bytes(group), accounts));
}

Handled Desktop::receive(Address from, Address to, const std::string& padded) {
  const signal::Route route{.local = in_signal(to), .remote = in_signal(from)};
  Handled received = handled(signal::receive(device_, {}, route, bytes_of(padded), host()), padded);
  if (received.report.hold) expected(device_.release({&*received.report.hold, 1}));
  return received;
}

Handled Desktop::receive_by_sender_key(Address from, const std::string& padded) {
  return handled(signal::receive_by_sender_key(device_, in_signal(from), bytes_of(padded), host()),
                 padded);
}

Id Desktop::current(Id conversation) const {
  const auto moved = moved_.find(conversation);
  return moved == moved_.end() ? conversation : moved->second;
}

bool Desktop::move_conversation(Id pni, Id account) { return moved_.emplace(pni, account).second; }

const signal::Host& Desktop::host() const {
  static const signal::Host knows_nothing;
  if (host_facts_) return *this;
  return knows_nothing;
}

std::optional<signal::OwnAddresses> Desktop::self() const {
  return signal::OwnAddresses{.account = signal_id(address_.id),
                              .phone_identity = signal_id(pni_of(address_.id))};
}

std::optional<signal::PersonFacts> Desktop::person(const std::string& id) const {
  const std::optional<Id> asked = from_signal_id(id);
  if (!asked) return std::nullopt;
  // A profile's name is its owner's choice, so the stranger takes one that users will type.
  if (asked == Id::stranger) {
    return signal::PersonFacts{.account = id, .name = display_name_of(Id::bob), .accepted = false};
  }
  const Id who = owner_of(*asked) == address_.id ? address_.id : current(*asked);
  if (is_pni(who)) return signal::PersonFacts{.phone_identity = id, .accepted = true};
  signal::PersonFacts facts{
      .account = signal_id(who), .name = display_name_of(who), .accepted = true};
  if (who == address_.id) facts.phone_identity = signal_id(pni_of(who));
  for (const auto& [pni, account] : moved_) {
    if (account == who) facts.phone_identity = signal_id(pni);
  }
  return facts;
}

std::optional<signal::GroupFacts> Desktop::group(const std::string& id) const {
  if (id != signal_id(Id::group)) return std::nullopt;
  signal::GroupFacts facts{.title = "Book club"};
  for (const Id member : members_) facts.members.push_back(signal_id(member));
  return facts;
}

}  // namespace pqwrap::promises
