#include "contacts/address.hpp"

#include <algorithm>

namespace pqwrap::contacts {

std::optional<std::string> service_id_from_text(std::string_view text) {
  constexpr std::string_view pattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  std::string uuid(text);
  for (char& letter : uuid) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  const bool has_prefix = uuid.starts_with("pni:");
  if (has_prefix) uuid.erase(0, phone_identity_prefix.size());
  const auto fits = [](char letter, char wanted) {
    const bool is_digit = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f');
    return wanted == '-' ? letter == '-' : is_digit;
  };
  if (!std::ranges::equal(uuid, pattern, fits)) return std::nullopt;
  return has_prefix ? std::string(phone_identity_prefix) + uuid : uuid;
}

bool is_phone_identity(std::string_view address) {
  return address.starts_with(phone_identity_prefix);
}

bool is_group_id(std::string_view text) {
  constexpr std::size_t size = 44;
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  return text.size() == size && text.find_first_not_of(digits) == size - 1 && text.back() == '=';
}

std::optional<std::string> address_from_text(std::string_view text) {
  return is_group_id(text) ? std::string(text) : service_id_from_text(text);
}

}  // namespace pqwrap::contacts
