// What the user decides about contacts: which keys are theirs, and under which policy.
#pragma once

#include "contacts/directory.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::contacts {

// The candidate that starts with these digits, in either case and any spacing.
[[nodiscard]] Result<Fingerprint> match_fingerprint(std::vector<Fingerprint> candidates,
                                                    std::string_view typed);

// Each of these does the work of the Device function with the same name.

// `identity_changed` has listed the key among the strangers, which the caller should keep.
[[nodiscard]] Result<Identity> add_contact(Directory& directory, std::string_view name,
                                           const sealing::Card& card, const PinOptions& options);
[[nodiscard]] Result<Identity> replace_devices(Directory& directory, std::string_view name,
                                               const sealing::Card& card);
[[nodiscard]] Result<Identity> accept(Directory& directory, std::string_view fingerprint,
                                      std::string_view name, const PinOptions& options);
// Gives the keys whose statements were forgotten, which is all of them if it settled a dispute.
[[nodiscard]] Result<std::vector<Peer>> verify(Directory& directory, std::string_view name,
                                               std::string_view fingerprint);
[[nodiscard]] Result<> remove(Directory& directory, std::string_view name,
                              std::optional<std::string_view> fingerprint);

[[nodiscard]] Result<> set_policy(Directory& directory, std::string_view name, Policy policy);
[[nodiscard]] Result<> set_default_policy(Directory& directory, Policy policy);
[[nodiscard]] Result<> override_demands(Directory& directory, std::string_view name,
                                        std::string_view demander, bool overridden);

// For a clock that was ahead and has been put right: `require` no longer reaches into the future.
[[nodiscard]] Result<> end_future_times(Directory& directory);

}  // namespace pqwrap::contacts
