#include "session/prekeys.hpp"

#include "base/limits.hpp"

namespace pqwrap::session {

OwnPrekey OwnPrekey::from_seed(Kem kem, crypto::KemSeed seed, Time expires) {
  const sealing::PrekeyId id = sealing::prekey_id(crypto::PrivateKey(kem, seed).public_bytes());
  return {.id = id, .seed = std::move(seed), .expires = expires};
}

sealing::Prekey OwnPrekey::public_half(Kem kem) const {
  return {.key = crypto::PrivateKey(kem, seed).public_bytes(), .expires = expires};
}

const OwnPrekey* Prekeys::current(Time now) const {
  // One that lasts far too long was made while the clock was ahead, and would never rotate.
  const auto found = std::ranges::find_if(all, [&](const OwnPrekey& prekey) {
    const auto left = prekey.expires - now;
    return !prekey.long_lived && left > limits::card_life && left <= 3 * limits::card_life;
  });
  return found == all.end() ? nullptr : &*found;
}

const OwnPrekey& Prekeys::rotate(Kem kem, Time now, const crypto::Random& random) {
  return all.emplace_back(
      OwnPrekey::from_seed(kem, crypto::KemSeed::random(random), now + 2 * limits::card_life));
}

Result<const OwnPrekey*> Prekeys::long_lived(Kem kem, Time now, std::chrono::days life,
                                             const crypto::Random& random) {
  const auto found = std::ranges::find_if(all, [&](const OwnPrekey& prekey) {
    return prekey.expires >= now + life && prekey.expires <= now + life + limits::card_life;
  });
  if (found != all.end()) return &*found;
  if (std::cmp_greater_equal(std::ranges::count_if(all, &OwnPrekey::long_lived),
                             limits::long_lived_prekeys)) {
    return fail(Errc::too_large, "this device has too many long-lived cards",
                "publish an earlier one again");
  }
  // The extra day lets a second card of the same life share the prekey.
  const Time expires = now + life + std::chrono::days(1);
  OwnPrekey& made =
      all.emplace_back(OwnPrekey::from_seed(kem, crypto::KemSeed::random(random), expires));
  made.long_lived = true;
  return &made;
}

const OwnPrekey* Prekeys::find(const sealing::PrekeyId& id) const {
  const auto found = std::ranges::find(all, id, &OwnPrekey::id);
  return found == all.end() || found->openings >= limits::openings_per_prekey ? nullptr : &*found;
}

void Prekeys::count_opening(const sealing::PrekeyId& id) {
  for (OwnPrekey& prekey : all) {
    if (prekey.id == id) ++prekey.openings;
  }
}

std::vector<sealing::PrekeyId> Prekeys::expire(Time now) {
  std::vector<sealing::PrekeyId> deleted;
  std::erase_if(all, [&](const OwnPrekey& prekey) {
    const bool due = now >= prekey.expires + limits::prekey_grace;
    if (due) deleted.push_back(prekey.id);
    return due;
  });
  return deleted;
}

}  // namespace pqwrap::session
