#include "session/prekeys.hpp"

#include <ranges>

#include "base/limits.hpp"

namespace pqwrap::session {
namespace {

// Whether an ordinary prekey lasts far longer than one made today, so the clock was ahead then.
bool is_misdated(const OwnPrekey& prekey, Time today) {
  return !prekey.long_lived && prekey.expires > today + 3 * limits::card_life;
}

}  // namespace

OwnPrekey OwnPrekey::from_seed(Kem kem, crypto::KemSeed seed, Time expires) {
  const sealing::PrekeyId id = sealing::prekey_id(crypto::PrivateKey(kem, seed).public_bytes());
  return {.id = id, .seed = std::move(seed), .expires = expires};
}

sealing::Prekey OwnPrekey::public_half(Kem kem) const {
  return {.key = crypto::PrivateKey(kem, seed).public_bytes(), .expires = expires};
}

Time OwnPrekey::kept_until() const { return expires + limits::prekey_grace; }

const OwnPrekey* Prekeys::current(Time now) const {
  const auto found = std::ranges::find_if(all, [&](const OwnPrekey& prekey) {
    return !prekey.long_lived && prekey.expires - now > limits::card_life &&
           !is_misdated(prekey, now);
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

std::vector<sealing::PrekeyId> Prekeys::expire(const Dates& dates) {
  // A misdated prekey would stay until its date came, so it goes with any that was made after it.
  // To a clock that is behind, every prekey looks misdated.
  std::vector<sealing::PrekeyId> deleted;
  for (const OwnPrekey& prekey : all | std::views::reverse) {
    if (dates.has_passed(prekey.kept_until()) ||
        (!deleted.empty() && !dates.clock_went_back && is_misdated(prekey, dates.today))) {
      deleted.push_back(prekey.id);
    }
  }
  std::erase_if(all,
                [&](const OwnPrekey& prekey) { return std::ranges::contains(deleted, prekey.id); });
  return deleted;
}

}  // namespace pqwrap::session
