#include "forger.hpp"

namespace pqwrap::promises {
namespace {

constexpr std::string_view victim_prefix = "victim ";

}  // namespace

Forger::Forger(std::uint64_t seed)
    : surroundings_(std::make_shared<Surroundings>(Surroundings{.seed = seed})) {}

void Forger::begin_step(StepNumber step, Time now) {
  *surroundings_ = {.now = now, .seed = surroundings_->seed, .step = step};
}

Device& Forger::device_named(Id name) {
  if (!devices_.contains(name)) {
    devices_.emplace(name, make_device(display_name_of(name), surroundings_));
  }
  return devices_.at(name);
}

Result<> Forger::link_to(Device& stolen, Id own_name) {
  Device& own = device_named(own_name);
  const Result<> linked = link_devices(stolen, own);
  // The forger keeps each victim's device as a contact by itself, and the bundle's are in the way.
  for (const Contact& contact : expected(own.contacts())) {
    if (!contact.name.starts_with(victim_prefix)) expected(own.remove(contact.name));
  }
  return linked;
}

Result<Bytes> Forger::frame(const Forge& forge, const Message& message, const CardsAtHand& cards) {
  const auto seconds = static_cast<std::uint64_t>(surroundings_->now.time_since_epoch().count());
  const std::string plaintext =
      frame_plaintext(forge.policy, (seconds << 20U) + ++frames_, message);
  const std::string context = frame_context(forge.from, forge.to);
  const std::string& card = cards.victim.card();
  if (forge.frame == ForgedFrame::sealed) {
    return seal({&card, 1}, bytes_of(plaintext), bytes_of(context));
  }
  if (forge.frame == ForgedFrame::first_message) {
    if (cards.impersonated == nullptr) return Bytes();
    return forge_first_message(bytes_of(cards.impersonated->card()), bytes_of(card),
                               bytes_of(plaintext), bytes_of(context), surroundings_);
  }
  Device& own = device_named(forge.own_name);
  if (forge.claim != ForgedClaim::none && cards.copied != nullptr) {
    // The same claim may have been made before, or its opposite.
    (void)own.link(bytes_of(cards.copied->card()));
    if (forge.claim == ForgedClaim::retires) (void)own.retire(cards.copied->fingerprint());
  }
  const std::string victim = std::string(victim_prefix) + cards.victim.fingerprint().substr(0, 8);
  return own.add_contact(victim, card).and_then([&](const Identity&) {
    return own.wrap(victim, bytes_of(plaintext), bytes_of(context));
  });
}

Envelope Forger::forge(const Forge& forge, const Message& message, const CardsAtHand& cards) {
  WireContent wire{.outside = encode(message)};
  if (forge.frame != ForgedFrame::none) {
    wire.outside = encode({});
    wire.frame = text_of(frame(forge, message, cards).value_or(Bytes()));
  }
  if (forge.card == ForgedCard::own) wire.card = binary_card(device_named(forge.own_name));
  if (forge.card == ForgedCard::copied && cards.copied != nullptr) wire.card = cards.copied->card();
  return {.from = forge.from,
          .to = forge.to,
          .sender_key = forge.sender_key,
          .padded = wire.padded(),
          .frame_maker =
              forge.frame == ForgedFrame::own_session ? FrameMaker::forger : FrameMaker::impostor};
}

std::string Forger::tamper(const std::string& padded, Tampering tampering,
                           const Message& own_text) {
  WireContent wire = WireContent::parse(padded);
  if (tampering == Tampering::no_card) wire.card.clear();
  if (tampering == Tampering::no_frame) wire.frame.clear();
  if (tampering == Tampering::own_card) wire.card = binary_card(device_named(Id::bob));
  if (tampering == Tampering::own_text) wire.outside = encode(own_text);
  return wire.padded();
}

std::optional<std::string> Forger::open(const Envelope& envelope) {
  if (devices_.empty()) return std::nullopt;
  const WireContent wire = WireContent::parse(envelope.padded);
  if (wire.frame.empty()) return std::nullopt;
  const std::string context = frame_context(envelope.from, envelope.to);
  const OpenOptions options{.context = bytes_of(context)};
  for (auto& [name, device] : devices_) {
    if (!wire.handshake.empty()) (void)device.open(bytes_of(wire.handshake), options);
    if (const Result<Opened> opened = device.open(bytes_of(wire.frame), options)) {
      return std::string(text_of(opened->plaintext));
    }
  }
  return std::nullopt;
}

}  // namespace pqwrap::promises
