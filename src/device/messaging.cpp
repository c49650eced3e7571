// A Device's sealing, wrapping and opening.
#include <set>

#include "contacts/vouching.hpp"
#include "device/core.hpp"
#include "device/input.hpp"
#include "device/sending.hpp"
#include "messaging/opening.hpp"
#include "pqwrap/message.hpp"

namespace pqwrap {
namespace {

using contacts::Peer;
using device::Recipients;
using device::Transaction;
using Names = std::span<const std::string>;

// Each device once, and none that waits to be accepted.
Result<std::vector<Peer>> devices_named(contacts::Directory& directory, Names names) {
  std::vector<Peer> peers;
  std::set<contacts::ContactId> seen;
  for (const std::string& name : names) {
    const contacts::ContactRecord& contact = *TRY(directory.named(name));
    if (!seen.insert(contact.id).second) continue;
    if (contact.lineage.is_disputed()) return contacts::disputed();
    std::vector<Peer> held = TRY(directory.held_by(contact));
    if (held.empty()) return fail(Errc::no_card, "that contact has no card", "add one");
    const std::size_t before = peers.size();
    for (Peer& peer : held) {
      if (contacts::trust_outside_signal(contact, peer.fingerprint) == Trust::changed) continue;
      peers.push_back(std::move(peer));
    }
    if (peers.size() == before) {
      if (std::ranges::contains(contact.keys, contacts::KeyTrust::retired,
                                &contacts::ContactKey::trust)) {
        return fail(Errc::identity_changed,
                    "that contact's key is retired, and no other is trusted",
                    "add their new card, and compare safety numbers");
      }
      return fail(Errc::identity_changed, "that contact's key has changed",
                  "compare safety numbers, then accept it");
    }
  }
  return peers;
}

Result<device::Addressees> addressees_named(device::Core& core, Names names) {
  const auto peers = TRY(core.read(
      [&](Transaction& transaction) { return devices_named(transaction.directory, names); }));
  device::Addressees addressees;
  for (const Peer& peer : peers) addressees.push_back(TRY(core.local().addressee(peer)));
  return addressees;
}

Result<Recipients> sealed_for_names(device::Core& core, Names names) {
  return device::sealed_for(TRY(addressees_named(core, names)));
}

// Each device once, also if it is among `addressees` already.
Result<Recipients> sealed_for_cards(Names cards, device::Addressees addressees = {}) {
  std::set<sealing::Fingerprint> seen;
  for (const auto& addressee : addressees) seen.insert(addressee->fingerprint);
  for (const std::string& card : cards) {
    auto addressee = TRY(sealing::Addressee::of(TRY(device::read_card(card)).identity));
    if (seen.insert(addressee.fingerprint).second) {
      addressees.push_back(std::make_shared<const sealing::Addressee>(std::move(addressee)));
    }
  }
  return device::sealed_for(std::move(addressees));
}

// D6: a device that was only vouched for, and can take no content yet, stops no message to others.
Result<std::vector<Peer>> without_unready(Transaction& transaction,
                                          const std::vector<Peer>& peers) {
  std::vector<Peer> ready;
  std::vector<Peer> unready;
  for (const Peer& peer : peers) {
    const contacts::ContactRecord& contact = *TRY(transaction.directory.holder_of(peer));
    const bool stays = is_pinned(contact.find_key(peer.fingerprint)->own) ||
                       TRY(transaction.messenger.can_take_content(peer));
    (stays ? ready : unready).push_back(peer);
  }
  for (const Peer& peer : unready) {
    if (!std::ranges::contains(ready, peer.contact, &Peer::contact)) ready.push_back(peer);
  }
  return ready;
}

// Good for as long as the transaction.
Result<Recipients> wrapped_for_names(Transaction& transaction, Names names, bool has_content) {
  std::vector<Peer> peers = TRY(devices_named(transaction.directory, names));
  if (has_content && peers.size() > 1) peers = TRY(without_unready(transaction, peers));
  std::vector<sealing::Fingerprint> devices;
  std::ranges::transform(peers, std::back_inserter(devices), &Peer::fingerprint);
  return Recipients{
      .stream_type = wire::Type::wrapped_stream,
      .devices = std::move(devices),
      .make_message = [&messenger = transaction.messenger, all = std::move(peers)](
                          std::size_t position, ByteView content, const sealing::Binding& binding) {
        return messenger.wrap(all.at(position), content, binding);
      }};
}

Result<Opened> open_input(messaging::Messenger& messenger, const Incoming& incoming) {
  Bytes storage;
  return messaging::open_any(messenger, TRY(device::to_binary(incoming.message, storage)),
                             incoming.options);
}

}  // namespace

Result<Bytes> seal(Names cards, ByteView plaintext, ByteView context) {
  return guarded(
      [&]() -> Result<Bytes> { return encrypt(TRY(sealed_for_cards(cards)), plaintext, context); });
}

Result<Encryptor> seal_stream(Names cards, ByteView context) {
  return guarded([&]() -> Result<Encryptor> {
    return start_encryptor(TRY(sealed_for_cards(cards)), context);
  });
}

Result<Bytes> Device::seal(std::string_view to, ByteView plaintext, ByteView context) {
  return guarded([&] { return seal(std::array{std::string(to)}, plaintext, context); });
}

Result<Bytes> Device::seal(Names to, ByteView plaintext, ByteView context) {
  return guarded([&]() -> Result<Bytes> {
    return encrypt(TRY(sealed_for_names(*core_, to)), plaintext, context);
  });
}

Result<Encryptor> Device::seal_stream(Names to, ByteView context) {
  return guarded([&]() -> Result<Encryptor> {
    return start_encryptor(TRY(sealed_for_names(*core_, to)), context);
  });
}

Result<Encryptor> Device::seal_stream_with_cards(Names to, Names cards, ByteView context) {
  return guarded([&]() -> Result<Encryptor> {
    return start_encryptor(TRY(sealed_for_cards(cards, TRY(addressees_named(*core_, to)))),
                           context);
  });
}

Result<Bytes> Device::wrap(std::string_view to, ByteView plaintext, ByteView context) {
  return guarded([&] { return wrap(std::array{std::string(to)}, plaintext, context); });
}

Result<Bytes> Device::wrap(Names to, ByteView plaintext, ByteView context) {
  core_->expire_keys_in_passing();
  return core_->write([&](Transaction& transaction) -> Result<Bytes> {
    return encrypt(TRY(wrapped_for_names(transaction, to, !plaintext.empty())), plaintext, context);
  });
}

Result<Encryptor> Device::wrap_stream(Names to, ByteView context) {
  core_->expire_keys_in_passing();
  return core_->write([&](Transaction& transaction) -> Result<Encryptor> {
    return start_encryptor(TRY(wrapped_for_names(transaction, to, true)), context);
  });
}

Result<std::vector<Bytes>> Device::wrap_batch(std::span<const Outgoing> messages) {
  core_->expire_keys_in_passing();
  return core_->write([&](Transaction& transaction) -> Result<std::vector<Bytes>> {
    std::vector<Bytes> wrapped;
    for (const Outgoing& message : messages) {
      const Recipients recipients = TRY(wrapped_for_names(
          transaction, std::array{std::string(message.to)}, !message.plaintext.empty()));
      wrapped.push_back(TRY(encrypt(recipients, message.plaintext, message.context)));
    }
    return wrapped;
  });
}

Result<Opened> Device::open(ByteView message, const OpenOptions& options) {
  return guarded([&]() -> Result<Opened> {
    Bytes storage;
    const ByteView binary = TRY(device::to_binary(message, storage));
    const wire::Type type = TRY(wire::type_of(binary));
    if (type == wire::Type::sealed) return messaging::open_sealed(core_->self(), binary, options);
    const auto work = [&](Transaction& transaction) {
      return messaging::open_any(transaction.messenger, binary, options);
    };
    if (type == wire::Type::sealed_stream) return core_->read(work);
    core_->expire_keys_in_passing();
    return core_->write(work, messaging::is_worth_keeping);
  });
}

Result<std::vector<Result<Opened>>> Device::open_batch(std::span<const Incoming> messages) {
  core_->expire_keys_in_passing();
  return core_->write([&](Transaction& transaction) -> Result<std::vector<Result<Opened>>> {
    std::vector<Result<Opened>> results;
    for (const Incoming& incoming : messages) {
      const Result<Opened>& result =
          results.emplace_back(open_input(transaction.messenger, incoming));
      if (!result && is_system_failure(result.error())) return std::unexpected(result.error());
    }
    return results;
  });
}

Result<> Device::release(std::span<const std::uint64_t> holds) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    for (const messaging::Ticket ticket : holds)
      TRY(transaction.messenger.held_keys().release(ticket));
    return {};
  });
}

}  // namespace pqwrap
