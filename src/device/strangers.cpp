#include "device/strangers.hpp"

#include "device/conversation.hpp"

namespace pqwrap::device {

Result<std::vector<Peer>> list_strangers(const Transaction& transaction) {
  std::vector<Peer> strangers = TRY(transaction.list<Peer>(Table::strangers));
  std::ranges::sort(strangers, {},
                    [](const Peer& peer) { return std::tie(peer.seen, peer.fingerprint); });
  return strangers;
}

Result<> save_stranger(Transaction& transaction, Peer stranger) {
  if (!TRY(transaction.find<Peer>(Table::strangers, stranger.fingerprint))) {
    const std::vector<Peer> waiting = TRY(list_strangers(transaction));
    if (waiting.size() >= limits::strangers) {
      const Fingerprint& oldest = waiting.front().fingerprint;
      // A hand-added key is listed here too while it waits to join a Signal conversation.
      if (!TRY(transaction.find<Peer>(Table::peers, oldest))) {
        TRY(TRY(Conversation::load(transaction, oldest)).erase(transaction));
      }
      TRY(transaction.erase(Table::strangers, oldest));
    }
  }
  stranger.seen = transaction.now();
  return transaction.put(Table::strangers, stranger.fingerprint, stranger);
}

Result<std::optional<std::string>> contact_name_of(const Transaction& transaction,
                                                   const Peer& peer) {
  if (!peer.contact) return std::nullopt;
  auto contact = TRY(transaction.find<ContactRecord>(Table::contacts, *peer.contact));
  if (!contact) return std::nullopt;
  return std::move(contact->name);
}

}  // namespace pqwrap::device
