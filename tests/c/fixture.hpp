// Owners for what the C interface hands out, and two devices that know each other.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <string>

#include "pqwrap/pqwrap.h"

namespace pqwrap::testing {

template <class T>
void free_result(T* result) {
  pqwrap_free(static_cast<const void*>(result));
}

// `Owned<T> value; call(value.out());`
template <class T, auto dispose = free_result<T>>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { dispose(pointer_); }

  T** out() {
    dispose(pointer_);
    return &pointer_;
  }
  operator T*() const { return pointer_; }
  T* operator->() const { return pointer_; }

 private:
  T* pointer_ = nullptr;
};

using OwnedDevice = Owned<pqwrap_device, pqwrap_close>;
using OwnedStream = Owned<pqwrap_stream, pqwrap_stream_close>;
using OwnedBytes = Owned<const pqwrap_bytes>;

inline constexpr pqwrap_bytes none{};

inline pqwrap_bytes bytes(std::string_view text) { return {text.data(), text.size()}; }
inline std::string string(pqwrap_bytes from) {
  return {static_cast<const char*>(from.data), from.size};
}

// The error's name, or "ok".
inline std::string name_of(const pqwrap_error* error) {
  std::string name = error == nullptr ? "ok" : error->name;
  pqwrap_free(error);
  return name;
}

// An error ends the test, with its message.
inline void ok(const pqwrap_error* error) {
  if (error == nullptr) return;
  const std::string message = error->message;
  throw std::runtime_error(name_of(error) + ": " + message);
}

inline std::string card_of(pqwrap_device* device) {
  OwnedBytes card;
  ok(pqwrap_get_card(device, 0, card.out()));
  return string(*card);
}

inline std::string fingerprint_of(pqwrap_device* device) {
  Owned<const pqwrap_identity> identity;
  ok(pqwrap_get_identity(device, identity.out()));
  return identity->fingerprint;
}

inline std::string wrap(pqwrap_device* device, const char* to, std::string_view text,
                        pqwrap_bytes context = none) {
  OwnedBytes message;
  ok(pqwrap_wrap(device, &to, 1, bytes(text), context, message.out()));
  return string(*message);
}

// The plaintext, or the error's name.
inline std::string open(pqwrap_device* device, std::string_view message,
                        pqwrap_bytes context = none, const char* from = nullptr,
                        unsigned flags = 0) {
  Owned<const pqwrap_opened> opened;
  const auto* error = pqwrap_open(device, bytes(message), context, from, flags, opened.out());
  return error != nullptr ? name_of(error) : string(opened->plaintext);
}

class CInterface : public ::testing::Test {
 protected:
  CInterface() {
    ok(pqwrap_create("Alice", nullptr, nullptr, nullptr, alice.out()));
    ok(pqwrap_create("Bob", "x-wing", nullptr, nullptr, bob.out()));
    ok(pqwrap_add_contact(alice, "bob", bytes(card_of(bob)), 0, nullptr));
    ok(pqwrap_add_contact(bob, "alice", bytes(card_of(alice)), 0, nullptr));
  }

  void confirm() {
    EXPECT_EQ(open(bob, wrap(alice, "bob", "1")), "1");
    EXPECT_EQ(open(alice, wrap(bob, "alice", "2")), "2");
    EXPECT_EQ(open(bob, wrap(alice, "bob", "3")), "3");
  }

  static constexpr const char* to_bob = "bob";
  OwnedDevice alice;
  OwnedDevice bob;
};

}  // namespace pqwrap::testing
