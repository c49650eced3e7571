#pragma once

#include "io/terminal.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::cli {

// Shows the safety number with each of the contact's devices, and records those that the user says
// match. Fails if one does not.
void compare_safety_numbers(Device& device, const Contact& contact, const Console& console,
                            const AskForLine& read);

}  // namespace pqwrap::cli
