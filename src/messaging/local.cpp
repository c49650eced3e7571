#include "messaging/local.hpp"

namespace pqwrap::messaging {

Result<std::shared_ptr<const sealing::Addressee>> LocalDevice::addressee(
    const contacts::Peer& peer) {
  // A parsed key takes about 10 KiB.
  constexpr std::size_t cached_addressees = 256;
  const std::scoped_lock lock(addressees_mutex_);
  if (const auto found = addressees_.find(peer.fingerprint); found != addressees_.end()) {
    return found->second;
  }
  auto parsed =
      std::make_shared<const sealing::Addressee>(TRY(sealing::Addressee::of(peer.identity)));
  // Fingerprints are random, so this drops a random entry.
  if (addressees_.size() >= cached_addressees) {
    const auto next = addressees_.upper_bound(peer.fingerprint);
    addressees_.erase(next == addressees_.end() ? addressees_.begin() : next);
  }
  return addressees_[peer.fingerprint] = std::move(parsed);
}

}  // namespace pqwrap::messaging
