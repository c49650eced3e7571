#include "device/conversation.hpp"
#include "device/core.hpp"
#include "device/directory.hpp"
#include "device/own_prekeys.hpp"
#include "device/wrapping.hpp"

namespace pqwrap::device {

Result<Bytes> wrap_for(Transaction& transaction, const Peer& peer, ByteView content,
                       const sealing::Binding& binding) {
  const Core& core = transaction.core();
  if (peer.fingerprint == core.self().fingerprint) {
    return fail(Errc::invalid_argument, "a device has no session with itself", "seal instead");
  }
  const Time now = transaction.now();
  const session::OwnPrekey our_prekey = TRY(current_prekey(transaction));
  const StoredSettings settings = TRY(load_settings(transaction));
  const session::Parties parties{
      .self = core.self(), .peer = peer.identity, .random = core.environment().random};
  const session::Draft draft{.content = content,
                             .binding = binding,
                             .our_prekey = our_prekey,
                             .rekey_interval = settings.rekey_interval};
  const sealing::Prekey* prekey = peer.prekey && peer.prekey->usable(now) ? &*peer.prekey : nullptr;

  Conversation conversation = TRY(Conversation::load(transaction, peer.fingerprint));
  const auto name_device = [&](Error error) {
    if (error.code == Errc::card_expired) {
      error.message += " with the device " + wire::hex(peer.fingerprint).substr(0, 32);
    }
    return error;
  };
  session::Sent sent = TRY(
      std::move(conversation.link).send(parties, draft, prekey, now).transform_error(name_device));
  conversation.link = std::move(sent.link);
  conversation.last_message = now;
  TRY(conversation.save(transaction));
  return std::move(sent.message);
}

}  // namespace pqwrap::device
