// Who may have which name. Anyone can put any name on a card or a Signal profile, so such a name
// is only a suggestion: it draws in no key, and gives way to the user's choice.
#pragma once

#include "contacts/directory.hpp"

namespace pqwrap::contacts {

// What our own Signal account is called among the contacts.
inline constexpr std::string_view own_account_name = "my devices";

// Gives the contact a name of the user's choice. Fails with `name_taken` only if the user has given
// it to another, or it is another's address.
[[nodiscard]] Result<> choose_name(Directory& directory, ContactRecord& contact,
                                   std::string_view name);

// Offers the contact a name from a card or the host. A name that another keeps gets a few digits
// added, and one that cannot be used changes nothing.
[[nodiscard]] Result<> suggest_name(Directory& directory, ContactRecord& contact,
                                    std::string_view name, NameSource source);

// Takes back a name that came with a card which has turned out to be another's.
[[nodiscard]] Result<> drop_card_name(Directory& directory, ContactRecord& contact,
                                      std::string_view card_name);

// Notes that the contact is no stranger to the user, and so takes its name from any that is.
[[nodiscard]] Result<> acquaint(Directory& directory, ContactRecord& contact);

}  // namespace pqwrap::contacts
