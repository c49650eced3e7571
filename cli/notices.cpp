#include "notices.hpp"

#include <algorithm>

#include "describe.hpp"
#include "failure.hpp"
#include "json.hpp"
#include "text.hpp"
#include "vouches.hpp"

namespace pqwrap::cli {

using std::chrono::system_clock;

Time current_time() { return std::chrono::floor<std::chrono::seconds>(system_clock::now()); }

bool card_has_expired(const ContactDevice& device) {
  return !device.confirmed && device.prekey_expires && *device.prekey_expires <= current_time();
}

std::string sender_line(const Device& device, const Origin& origin) {
  if (!origin.device) return "from an anonymous sender: anyone can make a sealed message";
  if (origin.trust == Trust::unknown || !origin.sender) {
    return concat("from an unknown sender who claims the name ", quoted_name(*origin.device),
                  "; to pin the key: ", accept_command(*origin.device, "NAME"));
  }
  std::string line = concat("from ", *origin.sender, " (", to_string(origin.trust), ")");
  if (origin.trust == Trust::unconfirmed) {
    return concat(line, ": anyone can forge a first message; reply, and their answer confirms it");
  }
  if (origin.trust != Trust::changed) return line;
  if (const auto reason = why_distrusted(device, origin)) return concat(line, ": ", *reason);
  return concat(line, ": this is not the key you pinned; if they say it is theirs: ",
                accept_command(*origin.device, *origin.sender));
}

Tone tone_of(Trust trust) {
  if (trust == Trust::changed) return Tone::bad;
  return trust == Trust::pinned || trust == Trust::verified ? Tone::good : Tone::doubtful;
}

void mention_waiting_keys(const Device& device, std::span<const Contact> contacts,
                          const Console& console) {
  const Time lately =
      std::chrono::floor<std::chrono::days>(system_clock::now()) - std::chrono::days(30);
  for (const Stranger& stranger : must(device.strangers())) {
    if (!stranger.claims || stranger.seen < lately) continue;
    if (!std::ranges::contains(contacts, *stranger.claims, &Contact::name)) continue;
    console.note(concat("a new key claims to be ", *stranger.claims,
                        ", and is not used; if they say it is theirs: ",
                        accept_command(stranger.identity, *stranger.claims)),
                 json::waiting(stranger), Tone::doubtful);
  }
}

}  // namespace pqwrap::cli
