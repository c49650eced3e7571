// How the command speaks of devices that were linked, vouched for or retired.
#pragma once

#include "io/console.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::cli {

// The lines of `status` about the user's own devices, and who has not heard of them.
[[nodiscard]] std::vector<std::string> own_device_lines(const OwnDevices& own,
                                                        const Identity& self);

// The lines under a contact that say who vouched for or retired which of its keys.
[[nodiscard]] std::vector<std::string> vouching_lines(const Contact& contact,
                                                      std::span<const Vouching> vouches);

// Why a contact's key is `changed`, if its own devices made it so, and what to do.
[[nodiscard]] std::optional<std::string> why_distrusted(const Device& device, const Origin& origin);

// Says once what opened messages have changed about contacts' devices.
void mention_news(Device& device, const Console& console);

// Fails, and says what to do, if the devices of one of these contradict each other.
void refuse_disputed(const Device& device, std::span<const Contact> contacts);

// Fails unless each device that a message to these contacts would be for is verified.
void insist_on_verified(const Device& device, std::span<const std::string> names);

// The fingerprint that starts with `typed`, if the contact has retired it and has no such device.
[[nodiscard]] std::optional<std::string> retired_without_card(const Device& device,
                                                              const Contact& contact,
                                                              std::string_view typed);

}  // namespace pqwrap::cli
