// The plain values of linking and retiring devices. docs/protocol.md has the rules.
#pragma once

#include "pqwrap/types.hpp"

namespace pqwrap {

// What the user must see before two devices are linked.
struct LinkPreview {
  Identity device;     // The other one.
  std::string number;  // Groups of five digits. Both devices must show the same.
  Bytes bundle;        // For the new device. Empty on that device itself.
};

// A contact's device that has not acknowledged what we last linked or retired.
struct Unheard {
  std::string contact;
  Identity device;
  bool sent = false;  // A message to it has said so.
};

// What this device tells its contacts about its owner's others.
struct OwnDevices {
  std::vector<Identity> linked;
  // Linked devices that another of ours has retired. This one says nothing about them any more.
  std::vector<Identity> doubted;
  std::vector<std::string> retired;  // Fingerprints, which may include this device's own.
  std::vector<Unheard> unheard;
};

// What a contact's devices have said about one of its keys. Devices are named by fingerprint.
struct Vouching {
  std::string contact;
  std::string fingerprint;
  std::vector<std::string> vouched_by;
  std::vector<std::string> retired_by;
  bool disputed = false;  // The contact's devices conflict. Nothing is sent until one is verified.
};

enum class Change : std::uint8_t {
  vouched = 0,   // The device is trusted now, on another's word.
  retired = 1,   // Nothing more is encrypted for it.
  dropped = 2,   // Likewise, since it was trusted on the word of one that is retired.
  disputed = 3,  // Its statement conflicts with another's.
  // A device of another contact's has retired it. That counts for nothing here, so it is still
  // encrypted for until the user removes it.
  reported = 4,
};

// The enumerator's name.
[[nodiscard]] PQWRAP_API std::string_view to_string(Change change);

// A change in a contact's devices that one of them has brought about.
struct News {
  std::string contact;
  Change change = Change::vouched;
  Identity device;
  Identity by;
};

}  // namespace pqwrap
