// A change in a contact's devices, as it is kept until the user is shown it.
#pragma once

#include "contacts/peer.hpp"
#include "pqwrap/linking.hpp"

namespace pqwrap {

[[nodiscard]] constexpr bool is_known(Change change) { return change <= Change::reported; }

}  // namespace pqwrap

namespace pqwrap::contacts {

struct DescribedDevice : Identity {
  static auto fields(auto& self) { return std::tie(self.name, self.fingerprint, self.kem); }
};

struct StoredNews {
  ContactId contact{};
  Change change = Change::vouched;
  DescribedDevice device;
  DescribedDevice by;

  static auto fields(auto& self) {
    return std::tie(self.contact, self.change, self.device, self.by);
  }
};

}  // namespace pqwrap::contacts
