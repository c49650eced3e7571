#include "signal/arrival.hpp"

#include "device/core.hpp"
#include "device/wrapping.hpp"
#include "seal/sealed.hpp"
#include "wire/type.hpp"

namespace pqwrap::signal {
namespace {

Result<Frame> unwrap(Transaction& transaction, ByteView bytes, const sealing::Binding& binding,
                     bool hold) {
  const auto message = TRY(session::Message::parse(bytes));
  device::Unwrapped opened =
      TRY(device::unwrap(transaction, message, binding, {.hold = hold}, device::Mode::spend));
  return Frame{.plaintext = std::move(opened.content),
               .sender = opened.sender,
               .confirmed = opened.confirmed,
               .hold = opened.hold};
}

Result<Frame> open_frame(Transaction& transaction, ByteView bytes, const sealing::Binding& binding,
                         bool hold) {
  if (TRY(wire::type_of(bytes)) != wire::Type::sealed) {
    return unwrap(transaction, bytes, binding, hold);
  }
  const auto message = TRY(sealing::SealedMessage::parse(bytes));
  Bytes plaintext = TRY(sealing::open_sealed(transaction.core().self(), message, binding));
  Frame frame;
  wire::Writer(frame.plaintext).bytes(plaintext);
  crypto::wipe(plaintext.data(), plaintext.size());
  return frame;
}

}  // namespace

Result<Arrival> Arrival::open(Transaction& transaction, ByteView padded, ByteView context,
                              bool hold) {
  Arrival arrival(padded);
  arrival.split_ = split_additions(arrival.outside_.content);
  const Additions& additions = arrival.split_.additions;
  if (additions.frame.empty()) return arrival;

  const auto binding = TRY(sealing::Binding::for_message(context));
  if (!additions.handshake.empty()) {
    const Result<Frame> empty = unwrap(transaction, additions.handshake, binding, false);
    if (!empty && device::is_system_failure(empty.error())) return std::unexpected(empty.error());
  }
  Result<Frame> frame = open_frame(transaction, additions.frame, binding, hold);
  Result<Payload> payload =
      frame ? decode_payload(frame->plaintext) : std::unexpected(frame.error());
  if (payload) {
    arrival.frame_ = std::move(*frame);  // Its bytes stay where the payload sees them.
    arrival.payload_ = *payload;
  } else if (device::is_system_failure(payload.error())) {
    return std::unexpected(std::move(payload).error());
  } else {
    arrival.problem_ = std::move(payload).error();
  }
  return arrival;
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
