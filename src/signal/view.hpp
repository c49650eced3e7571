// One conversation as the window shows it: its state, who can read it, and what waits for the user.
// node/src/desktop/window/protection.ts has the same types, and explains each value.
#pragma once

#include "contacts/directory.hpp"
#include "signal/layer.hpp"

namespace pqwrap::signal {

enum class ConversationState : std::uint8_t { none, wrapped, inside, verified, attention };
enum class DeviceStatus : std::uint8_t {
  verified,
  pinned,
  announced,
  waiting,
  changed,
  silent,
  retired,
  dropped,
  disputed
};

[[nodiscard]] std::string_view to_string(ConversationState state);
[[nodiscard]] std::string_view to_string(DeviceStatus status);

// One key at one of an account's devices.
struct DeviceView {
  Identity identity;
  DeviceStatus status = DeviceStatus::pinned;
  bool reads = false;  // What we send in this conversation is wrapped for it.
  bool needs_user = false;
  bool linked = false;  // Our own roster vouches for it.
  std::optional<std::string> vouched_by;
  std::optional<Time> unhealed_since;
};

struct PersonView {
  std::string address;
  std::string name;
  std::vector<DeviceView> devices;

  [[nodiscard]] bool reads() const;
};

// Someone whose `require` binds the conversation, unless the user has overridden it.
struct DemandView {
  std::string demander;  // What Device::override_demands takes.
  std::string name;
  bool own = false;
  bool ignored = false;
};

struct ConversationView {
  ConversationState state = ConversationState::none;
  bool required = false;
  bool we_require = false;
  bool nobody_reads = false;
  std::vector<DemandView> demands;
  std::vector<PersonView> people;  // Without ourselves.
  std::optional<PersonView> own;   // Absent until Signal has shown which account is ours.
};

// Changes nothing. A conversation of which the layer has no record has the default policy.
[[nodiscard]] Result<ConversationView> view_conversation(Device& device, const std::string& address,
                                                         const Host& host = {});

// Whether what the user writes would be wrapped for any of the account's devices.
[[nodiscard]] Result<bool> has_reader(contacts::Directory& directory,
                                      const contacts::ContactRecord& account, bool required);

}  // namespace pqwrap::signal
