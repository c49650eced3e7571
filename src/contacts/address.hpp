// Signal's names for accounts and groups, as text.
#pragma once

#include <optional>
#include <string>

namespace pqwrap::contacts {

// What starts the service id of a phone-number identity (a PNI). An account's has no prefix.
inline constexpr std::string_view phone_identity_prefix = "PNI:";

// A service id in its one spelling, with the UUID in lower case, if the text is one in any case.
[[nodiscard]] std::optional<std::string> service_id_from_text(std::string_view text);
[[nodiscard]] bool is_phone_identity(std::string_view address);
// Whether it is 32 bytes in base64.
[[nodiscard]] bool is_group_id(std::string_view text);
// The service id or group id that the text spells, if any.
[[nodiscard]] std::optional<std::string> address_from_text(std::string_view text);

}  // namespace pqwrap::contacts
