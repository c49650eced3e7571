// What a person should know about a contact before relying on its keys.
#pragma once

#include "io/console.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::cli {

[[nodiscard]] Time current_time();
// Whether the device's card can no longer start the session that it lacks.
[[nodiscard]] bool card_has_expired(const ContactDevice& device);

// Who sent a message, how far that can be trusted, and what to do if it cannot.
[[nodiscard]] std::string sender_line(const Device& device, const Origin& origin);
[[nodiscard]] Tone tone_of(Trust trust);

// It stops nothing, since anyone can claim to be a contact.
void mention_waiting_keys(const Device& device, std::span<const Contact> contacts,
                          const Console& console);

}  // namespace pqwrap::cli
