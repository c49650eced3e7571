#include "messaging/opening.hpp"

#include "seal/sealed.hpp"
#include "session/link.hpp"

namespace pqwrap::messaging {
namespace {

using wire::Type;

template <class Plaintext>
Result<Plaintext> unseal(const sealing::OwnIdentity& self, ByteView message,
                         const sealing::Binding& binding, const OpenOptions& options) {
  const auto parsed = TRY(sealing::SealedMessage::parse(message));
  TRY(parsed.address.check(self));
  if (options.from || options.verified) return untrusted(Trust::anonymous);
  return sealing::open_sealed<Plaintext>(self, parsed, binding);
}

// Tells without any cryptography, so that most of a stream's entries cost next to nothing.
Result<bool> may_be_ours(const Messenger& messenger, Type type, ByteView entry) {
  const sealing::OwnIdentity& self = messenger.self();
  if (type == Type::sealed_stream)
    return TRY(sealing::SealedMessage::parse(entry)).address.check(self).has_value();

  const auto message = TRY(session::Message::parse(entry));
  if (!TRY(messenger.known_senders(message)).empty()) return true;
  if (message.opening() == nullptr) return false;
  wire::Reader opening(message.opening()->body, "the message's opening");
  return TRY(sealing::Address::read(opening)).check(self).has_value();
}

std::unexpected<Error> no_entry(Type type) {
  if (type == Type::wrapped_stream) return session::unknown_session();
  return fail(Errc::wrong_recipient, "the stream is addressed to other devices",
              "send this device's card to the sender");
}

// The plaintext leaves memory that wipes itself.
Opened for_caller(Unwrapped unwrapped) {
  Opened opened{std::move(unwrapped.origin)};
  wire::Writer(opened.plaintext).bytes(unwrapped.content);
  opened.hold = unwrapped.hold;
  return opened;
}

Result<Opened> open_whole_stream(Messenger& messenger, ByteView bytes, const OpenOptions& options) {
  OpenStream stream = TRY(OpenStream::begin(messenger, bytes, options));
  Opened opened{stream.origin()};
  TRY(stream.update(bytes.subspan(TRY(sealing::StreamHeader::size_of(bytes))), opened.plaintext));
  TRY(stream.finish(opened.plaintext));
  opened.hold = TRY(stream.spend(messenger, options));
  return opened;
}

}  // namespace

Result<Opened> open_sealed(const sealing::OwnIdentity& self, ByteView message,
                           const OpenOptions& options) {
  const auto binding = TRY(sealing::Binding::for_message(options.context));
  Opened opened;
  opened.plaintext = TRY(unseal<Bytes>(self, message, binding, options));
  return opened;
}

Result<Unwrapped> peek_sealed(const sealing::OwnIdentity& self, ByteView message,
                              const OpenOptions& options) {
  const auto binding = TRY(sealing::Binding::for_message(options.context));
  return Unwrapped{.content = TRY(unseal<crypto::SecretBytes>(self, message, binding, options))};
}

Result<Unwrapped> open_wrapped(Messenger& messenger, ByteView message, const OpenOptions& options,
                               KeyUse use) {
  const auto binding = TRY(sealing::Binding::for_message(options.context));
  return messenger.unwrap(TRY(session::Message::parse(message)), binding, options, use);
}

Result<OpenStream> OpenStream::begin(Messenger& messenger, ByteView stream,
                                     const OpenOptions& options) {
  const auto header = TRY(sealing::StreamHeader::parse(stream));
  OpenStream opened(TRY(header.binding(options.context)));
  std::optional<Error> first_failure;
  std::size_t attempts = 0;
  for (std::size_t position = 0;
       position < header.entries.size() && attempts < limits::stream_attempts; ++position) {
    if (!TRY(may_be_ours(messenger, header.type, header.entries[position]))) continue;
    ++attempts;
    Result<> tried = opened.try_entry(messenger, header, position, options);
    if (tried) return opened;
    // Another device's entry, with the same hint as ours, fails in just this way.
    if (tried.error().code != Errc::authentication_failed) return std::unexpected(tried.error());
    if (!first_failure) first_failure = std::move(tried.error());
  }
  return first_failure ? std::unexpected(*first_failure) : no_entry(header.type);
}

Result<> OpenStream::try_entry(Messenger& messenger, const sealing::StreamHeader& header,
                               std::size_t position, const OpenOptions& options) {
  const ByteView entry = header.entries[position];
  if (header.type == Type::sealed_stream) {
    const auto keys = TRY(unseal<crypto::SecretBytes>(messenger.self(), entry, binding_, options));
    body_ = TRY(header.body_reader(position, keys));
    return {};
  }
  const auto message = TRY(session::Message::parse(entry));
  Unwrapped unwrapped = TRY(messenger.unwrap(message, binding_, options, KeyUse::peek));
  if (!unwrapped.content.empty()) body_ = TRY(header.body_reader(position, unwrapped.content));
  origin_ = std::move(unwrapped.origin);
  wrapped_entry_.assign(entry.begin(), entry.end());
  return {};
}

Result<> OpenStream::update(ByteView body, Bytes& out) {
  if (body_) return body_->update(body, out);
  if (!body.empty()) return fail(Errc::malformed, "the stream has extra bytes at its end");
  return {};
}

Result<> OpenStream::finish(Bytes& out) { return body_ ? body_->finish(out) : Result<>(); }

Result<> OpenStream::finish(ByteView body, const Room& room) {
  if (body_) return body_->finish(body, room);
  Bytes nothing;
  TRY(update(body, nothing));
  room(0);
  return {};
}

Result<std::optional<Ticket>> OpenStream::spend(Messenger& messenger,
                                                const OpenOptions& options) const {
  if (!has_key_to_spend()) return std::nullopt;
  const auto message = TRY(session::Message::parse(wrapped_entry_));
  return TRY(messenger.unwrap(message, binding_, options, KeyUse::spend)).hold;
}

Result<Opened> open_any(Messenger& messenger, ByteView message, const OpenOptions& options) {
  const Type type = TRY(wire::type_of(message));
  switch (type) {
    case Type::sealed:
      return open_sealed(messenger.self(), message, options);
    case Type::wrapped:
      return for_caller(TRY(open_wrapped(messenger, message, options, KeyUse::spend)));
    case Type::sealed_stream:
    case Type::wrapped_stream:
      return open_whole_stream(messenger, message, options);
    default:
      return wire::wrong_type(type, "a message");
  }
}

}  // namespace pqwrap::messaging
