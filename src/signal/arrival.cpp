#include "signal/arrival.hpp"

#include "seal/sealed.hpp"
#include "wire/type.hpp"

namespace pqwrap::signal {
namespace {

Result<Frame> unwrap(messaging::Messenger& messenger, const messaging::SignalSender& from,
                     ByteView bytes, const sealing::Binding& binding, bool hold) {
  const auto message = TRY(session::Message::parse(bytes));
  messaging::Unwrapped opened = TRY(messenger.unwrap_from(from, message, binding, hold));
  return Frame{.plaintext = std::move(opened.content),
               .sender = NamedSender{.peer = std::move(opened.sender),
                                     .confirmed = opened.confirmed,
                                     .statements = std::move(opened.statements)},
               .hold = opened.hold};
}

Result<Frame> unseal(const sealing::OwnIdentity& self, ByteView bytes,
                     const sealing::Binding& binding) {
  const auto message = TRY(sealing::SealedMessage::parse(bytes));
  return Frame{.plaintext = TRY(sealing::open_sealed<crypto::SecretBytes>(self, message, binding))};
}

}  // namespace

Arrival Arrival::pairwise(ByteView padded) {
  Arrival arrival(padded);
  arrival.is_pairwise_ = true;
  arrival.split_ = split_additions(arrival.outside_.content);
  return arrival;
}

bool Arrival::has_additions() const {
  const auto& [frame, card, handshake] = split_.additions;
  return !frame.empty() || !card.empty() || !handshake.empty();
}

Result<> Arrival::open(messaging::Messenger& messenger, const messaging::SignalSender& from,
                       ByteView context, bool hold) {
  const Additions& additions = split_.additions;
  const auto binding = TRY(sealing::Binding::for_message(context));
  if (!additions.handshake.empty()) {
    Result<Frame> empty = unwrap(messenger, from, additions.handshake, binding, false);
    if (!empty && is_system_failure(empty.error())) return std::unexpected(empty.error());
    if (empty) handshake_sender_ = std::move(empty->sender);
  }
  if (additions.frame.empty()) return {};

  Result<Frame> frame = wire::type_of(additions.frame) == wire::Type::sealed
                            ? unseal(messenger.self(), additions.frame, binding)
                            : unwrap(messenger, from, additions.frame, binding, hold);
  Result<Payload> payload =
      frame ? decode_payload(frame->plaintext) : std::unexpected(frame.error());
  if (payload) {
    frame_ = std::move(*frame);  // Its bytes stay where the payload sees them.
    payload_ = *payload;
  } else if (is_system_failure(payload.error())) {
    return std::unexpected(std::move(payload).error());
  } else {
    problem_ = std::move(payload).error();
  }
  return {};
}

ByteView Arrival::content() const {
  if (frame_) return payload_.original.content;
  return split_.rest ? ByteView(*split_.rest) : outside_.content;
}

std::optional<Bytes> Arrival::restored() const {
  if (frame_) return pad(payload_.original);
  if (!split_.rest) return std::nullopt;
  return pad(*split_.rest);
}

}  // namespace pqwrap::signal
