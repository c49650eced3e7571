#include "notices.hpp"

#include <algorithm>

#include "describe.hpp"
#include "failure.hpp"
#include "text.hpp"

namespace pqwrap::cli {

using std::chrono::system_clock;

bool card_has_expired(const ContactDevice& device) {
  return !device.confirmed && device.prekey_expires &&
         *device.prekey_expires <= std::chrono::floor<std::chrono::seconds>(system_clock::now());
}

void mention_waiting_keys(const Device& device, std::span<const Contact> contacts,
                          const Console& console) {
  if (!console.attended()) return;
  const Time lately =
      std::chrono::floor<std::chrono::days>(system_clock::now()) - std::chrono::days(30);
  for (const Stranger& stranger : must(device.strangers())) {
    if (!stranger.claims || stranger.seen < lately) continue;
    if (!std::ranges::contains(contacts, *stranger.claims, &Contact::name)) continue;
    console.tip(concat("a new key claims to be ", *stranger.claims,
                       ", and is not used; if they say it is theirs: ",
                       accept_command(stranger.identity, *stranger.claims)));
  }
}

}  // namespace pqwrap::cli
