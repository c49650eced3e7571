// Our own side of every message, which lasts as long as the Device.
#pragma once

#include <map>
#include <mutex>

#include "contacts/peer.hpp"
#include "contacts/time_spans.hpp"
#include "messaging/hold_timer.hpp"
#include "session/parties.hpp"

namespace pqwrap::messaging {

// Tests put their own in the place of these.
struct Environment {
  std::function<contacts::Instant()> clock = [] {
    return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  };
  std::function<RunningTime()> running_time = [] {
    return std::chrono::steady_clock::now().time_since_epoch();
  };
  crypto::Random random = crypto::fill_random;
  // The known-answer transcripts give the coins themselves, and not what they are derived from.
  bool hedges_coins = true;
};

// Our identity, and what is kept in memory between transactions. Threads may share it.
class LocalDevice {
 public:
  LocalDevice(Kem kem, const crypto::KemSeed& seed, const std::string& name,
              Environment environment)
      : environment_(std::move(environment)), self_(kem, seed, name) {}

  [[nodiscard]] const sealing::OwnIdentity& self() const { return self_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] HoldTimer& hold_timer() { return hold_timer_; }
  [[nodiscard]] session::Parties parties_with(const sealing::PublicIdentity& peer) const {
    return {.self = self_,
            .peer = peer,
            .random = environment_.random,
            .hedges_coins = environment_.hedges_coins};
  }
  // A peer's parsed key.
  [[nodiscard]] Result<std::shared_ptr<const sealing::Addressee>> addressee(
      const contacts::Peer& peer);

 private:
  Environment environment_;
  sealing::OwnIdentity self_;
  HoldTimer hold_timer_;

  std::mutex addressees_mutex_;
  std::map<sealing::Fingerprint, std::shared_ptr<const sealing::Addressee>> addressees_;
};

}  // namespace pqwrap::messaging
