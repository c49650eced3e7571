// Alice, who has several devices, and Bob, who has verified the first.
#pragma once

#include "support/devices.hpp"

namespace pqwrap::testing {

// Both steps of linking, as a user who compares the number takes them.
inline void link_devices(Party& old_device, Party& new_device) {
  const std::string card = must(new_device->card());
  const LinkPreview made = must(old_device->prepare_link(bytes_of(card)));
  must(old_device->link(bytes_of(card)));
  if (must(new_device->prepare_link(made.bundle)).number != made.number) {
    throw std::runtime_error("the two devices show different link numbers");
  }
  must(new_device->link(made.bundle));
}

// The trust that `owner` has in the key of `device` under `name`, or "absent".
inline std::string_view trust_of(Party& owner, std::string_view name, const Party& device) {
  for (const ContactDevice& pinned : must(owner->contact(name)).devices) {
    if (pinned.identity.fingerprint == device.fingerprint()) return to_string(pinned.trust);
  }
  return "absent";
}

class Family : public ::testing::Test {
 protected:
  Family() {
    must(desktop->add_contact("bob", must(bob->card())));
    must(bob->add_contact("alice", must(desktop->card())));
    must(desktop->verify("bob", bob.fingerprint()));
    must(bob->verify("alice", desktop.fingerprint()));
    converse({&desktop});
  }

  Party party(std::string name) { return {std::move(name), clocks}; }
  // What a thief has who takes the device, or its disk.
  static Party stolen(const Party& device) { return device.copy(device.snapshot()); }

  Bytes to_alice(std::string_view text = "hi") { return must(bob->wrap("alice", bytes_of(text))); }
  // One message to Bob, and the trust with which it opens.
  std::string_view tell(Party& device) { return to_string(say(device, bob).trust); }
  // Round trips between Bob and each of these.
  void converse(const std::vector<Party*>& devices, int round_trips = 2) {
    for (int trip = 0; trip < round_trips; ++trip) {
      const Bytes message = to_alice();
      for (Party* device : devices) must((*device)->open(message));
      for (Party* device : devices) tell(*device);
    }
  }
  // Links `added` from `from`, and lets Bob get to know it.
  void introduce(Party& from, Party& added) {
    link_devices(from, added);
    tell(from);
    converse({&from, &added});
  }

  std::string_view trust(const Party& device) { return trust_of(bob, "alice", device); }
  // Whether what Bob now wraps or seals for Alice opens on a copy of `device`.
  bool reaches(const Party& device) {
    Party writer = bob.copy(bob.snapshot());
    Party reader = stolen(device);
    const auto opens = [&](const Result<Bytes>& message) {
      return message && reader->open(*message).has_value();
    };
    const bool wrapped = opens(writer->wrap("alice", bytes_of("secret")));
    const bool sealed = opens(writer->seal("alice", bytes_of("secret")));
    return wrapped || sealed;
  }
  // Bob's news, as in "vouched laptop by desktop".
  std::vector<std::string> news() {
    std::vector<std::string> lines;
    for (const News& item : must(bob->take_news())) {
      lines.push_back(std::string(to_string(item.change)) + " " + item.device.name + " by " +
                      item.by.name);
    }
    std::ranges::sort(lines);
    return lines;
  }

  std::shared_ptr<Clocks> clocks = std::make_shared<Clocks>();
  Party desktop{"desktop", clocks};
  Party laptop{"laptop", clocks};
  Party bob{"bob", clocks};
};

using Lines = std::vector<std::string>;

}  // namespace pqwrap::testing
