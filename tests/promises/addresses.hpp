// Who is in the model, and what Signal calls them.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pqwrap::promises {

// An account, a phone-number identity (PNI) or a group. Each can name a conversation.
enum class Id : std::uint8_t {
  alice,
  bob,
  carol,
  stranger,  // Nobody ever writes to it. It has the group's invite link, and is no member.
  alice_pni,
  bob_pni,
  carol_pni,
  group,
  made_up_group,    // The attacker's.
  strangers_group,  // The stranger has made it, and none of the users is in it.
};

inline constexpr std::array users{Id::alice, Id::bob, Id::carol};
inline constexpr std::array all_ids{
    Id::alice,   Id::bob,       Id::carol, Id::stranger,      Id::alice_pni,
    Id::bob_pni, Id::carol_pni, Id::group, Id::made_up_group, Id::strangers_group};

// Every user has a phone and a Desktop, and may add a second. Higher ids are the attacker's.
inline constexpr std::uint32_t phone = 1, first_desktop = 2, second_desktop = 3, added_device = 4;

struct Address {
  Id id = Id::alice;
  std::uint32_t device = first_desktop;

  auto operator<=>(const Address&) const = default;
};

[[nodiscard]] bool is_group(Id id);
[[nodiscard]] bool is_pni(Id id);
[[nodiscard]] Id pni_of(Id user);
// The account that a PNI really belongs to. Any other id stays as it is.
[[nodiscard]] Id owner_of(Id id);
[[nodiscard]] Address owner_of(Address address);

// As in a script. For a user it is also the name that the others type.
[[nodiscard]] std::string name_of(Id id);
[[nodiscard]] std::string name_of(Address address);
// The name on a user's cards and Signal profile.
[[nodiscard]] std::string display_name_of(Id user);

// The service id, or the group's id in base64.
[[nodiscard]] const std::string& signal_id(Id id);
[[nodiscard]] std::optional<Id> from_signal_id(std::string_view text);
[[nodiscard]] std::string uuid_bytes(Id id);
[[nodiscard]] std::string master_key(Id group);
[[nodiscard]] std::vector<std::uint8_t> group_id_bytes(Id group);

}  // namespace pqwrap::promises
