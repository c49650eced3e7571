// What a Signal client knows and libsignal's calls do not show.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pqwrap::signal {

// Addresses are service ids in their canonical form. An empty one is not known.
struct OwnAddresses {
  std::string account;
  std::string phone_identity;
};

// The addresses that the client shows as one conversation.
struct PersonFacts {
  std::string account;
  std::string phone_identity;
  std::string name;
  std::optional<bool> accepted;  // False for a message request, or someone who is blocked.
};

struct GroupFacts {
  std::vector<std::string> members;
  std::string title;
};

// This one knows nothing. Secrecy and Integrity hold with it, and with a host that Signal's server
// has misled: a fact can name a contact, tighten a policy, or say that a stranger is no member.
//
// The layer asks within a transaction, so an answer must not call the device.
class Host {
 public:
  virtual ~Host() = default;

  [[nodiscard]] virtual std::optional<OwnAddresses> self() const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<PersonFacts> person(const std::string& /*service_id*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<GroupFacts> group(const std::string& /*group_id*/) const {
    return std::nullopt;
  }
};

}  // namespace pqwrap::signal
