// A device's own prekeys, from their making to their deletion.
#pragma once

#include "base/calendar.hpp"
#include "seal/card.hpp"

namespace pqwrap::session {

struct OwnPrekey {
  sealing::PrekeyId id{};
  crypto::KemSeed seed;
  Time expires;
  bool long_lived = false;
  std::uint32_t openings = 0;  // Each has a record against replay.

  [[nodiscard]] static OwnPrekey from_seed(Kem kem, crypto::KemSeed seed, Time expires);
  [[nodiscard]] sealing::Prekey public_half(Kem kem) const;
  // When its grace runs out.
  [[nodiscard]] Time kept_until() const;

  static auto fields(auto& self) {
    return std::tie(self.id, self.seed, self.expires, self.long_lived, self.openings);
  }
};

struct Prekeys {
  std::vector<OwnPrekey> all;  // The oldest first.

  // The one to hand out, or null if it is time to make the next.
  [[nodiscard]] const OwnPrekey* current(Time now) const;
  const OwnPrekey& rotate(Kem kem, Time now, const crypto::Random& random);
  // One that lasts at least `life`, and at most a month longer.
  [[nodiscard]] Result<const OwnPrekey*> long_lived(Kem kem, Time now, std::chrono::days life,
                                                    const crypto::Random& random);
  // Null also if that prekey has taken all the openings that it may.
  [[nodiscard]] const OwnPrekey* find(const sealing::PrekeyId& id) const;
  void count_opening(const sealing::PrekeyId& id);
  // Deletes those whose grace has run out, and names them.
  [[nodiscard]] std::vector<sealing::PrekeyId> expire(const Dates& dates);

  static auto fields(auto& self) { return std::tie(self.all); }
};

}  // namespace pqwrap::session
