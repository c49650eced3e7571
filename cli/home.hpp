// The user's home, and the contacts in it.
#pragma once

#include "arguments.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::cli {

// --home, else PQWRAP_HOME, else the XDG data folder's.
[[nodiscard]] std::filesystem::path home_path(const Arguments& arguments);

// Gets the passphrase only if the home has one.
[[nodiscard]] Device load_device(const Arguments& arguments);

// The contact that `name` is a likely slip for.
[[nodiscard]] std::optional<std::string> similar_contact(const Device& device,
                                                         const std::string& name);

// Fails with a suggestion if there is none of that name.
[[nodiscard]] Contact contact_named(const Device& device, const std::string& name);

}  // namespace pqwrap::cli
