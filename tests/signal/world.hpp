// Devices with the layer, which hand each other what libsignal would carry between them.
#pragma once

#include <gtest/gtest.h>

#include "device/core.hpp"
#include "samples.hpp"
#include "signal/content/framing.hpp"
#include "signal/layer.hpp"
#include "support/expect.hpp"

namespace pqwrap::signal {

using testing::copy_of;
using testing::must;
using testing::outcome;

// One copy on its way, or as it was delivered.
struct Copy : Report {
  Bytes padded;

  [[nodiscard]] Bytes bytes() const { return copy_of(unpad(padded).content); }
  [[nodiscard]] std::string text() const { return shown(unpad(padded).content); }
  [[nodiscard]] std::string_view code() const { return problem ? to_string(problem->code) : "ok"; }
  [[nodiscard]] bool leaks() const {
    return outcome != Outcome::refused && contains(padded, secret);
  }
};

inline Copy copy_from(Report report, const Bytes& input) {
  Bytes padded = report.content.value_or(input);
  return {std::move(report), std::move(padded)};
}

// The true time, which every device watches pass. Only differences matter, so tests need not put it
// back.
inline Time& now() {
  static Time time{std::chrono::sys_days{std::chrono::year{2030} / 1 / 1}};
  return time;
}

// How far every device's clock is ahead of that.
inline std::chrono::seconds& clock_error() {
  static std::chrono::seconds error{};
  return error;
}

struct Client {
  Client(std::string_view name, std::string_view account, std::uint32_t number = 2)
      : address{.account = std::string(account), .device = number}, device(new_device(name)) {}

  static Device new_device(std::string_view name,
                           crypto::KemSeed seed = crypto::KemSeed::random()) {
    const device::StoredIdentity identity{.seed = std::move(seed), .name = std::string(name)};
    const std::array records{
        store::Record{.table = store::Table::identity, .value = wire::encode_record(identity)}};
    return must(device::Core::start(store::create_in_memory(records),
                                    {.clock = [] { return now() + clock_error(); },
                                     .running_time = [] { return now().time_since_epoch(); }}));
  }

  Copy send_to(const Address& to, const Bytes& content) {
    const Bytes padded = pad(content);
    return copy_from(must(send(device, mode, {.local = address, .remote = to}, padded)), padded);
  }
  Copy send_to(const Client& to, const Bytes& content) { return send_to(to.address, content); }

  Copy take(const Address& from, const Bytes& padded) {
    const Route route{.local = address, .remote = from};
    return copy_from(must(receive(device, {.mode = mode, .hold = hold}, route, padded)), padded);
  }
  Copy take(const Client& from, const Copy& copy) { return take(from.address, copy.padded); }
  // Content that no layer has touched.
  Copy take_stock(const Address& from, const Bytes& content) { return take(from, pad(content)); }

  // What `to` makes of it.
  Copy tell(Client& to, const Bytes& content) {
    const Copy sent = send_to(to, content);
    EXPECT_EQ(sent.code(), "ok");
    return to.take(*this, sent);
  }

  Copy broadcast(const Bytes& content) {
    return copy_from(must(send_by_sender_key(device, pad(content))), pad(content));
  }
  Copy overhear(const Address& from, const Bytes& content) {
    return copy_from(must(receive_by_sender_key(device, from, pad(content))), pad(content));
  }

  // Swaps cards and confirms a session, on receipts alone.
  void meet(Client& other) {
    for (int round = 0; round < 2; ++round) {
      tell(other, receipt());
      other.tell(*this, receipt());
    }
  }

  [[nodiscard]] Address phone() const { return {.account = address.account, .device = 1}; }
  [[nodiscard]] std::string fingerprint() const { return device.identity().fingerprint; }
  [[nodiscard]] Contact contact(std::string_view name) const { return must(device.contact(name)); }
  [[nodiscard]] std::optional<Trust> trust_in(const Client& other) const {
    for (const ContactDevice& known : contact(other.address.account).devices) {
      if (known.identity.fingerprint == other.fingerprint()) return known.trust;
    }
    return std::nullopt;
  }

  void require(std::string_view name) { must(device.set_policy(name, Policy::require)); }
  void relax(std::string_view name) { must(device.set_policy(name, Policy::automatic)); }
  void verify(const Client& other) {
    must(device.verify(other.address.account, other.fingerprint()));
  }
  void accept(const Client& other) {
    must(device.accept(other.fingerprint(), other.address.account));
  }

  Address address;
  Device device;
  Mode mode = Mode::session;
  bool hold = false;
};

inline std::string group_id() { return group_from_master_key(Bytes(32, 7)).value_or(""); }

inline Bytes card_in(const Copy& copy) {
  return copy_of(split_additions(unpad(copy.padded).content).additions.card);
}

// The copy with another card on it, or with none.
inline Copy with_card(Copy copy, const Bytes& card) {
  const Bytes content = copy.bytes();
  const Split split = split_additions(content);
  copy.padded = pad(
      with_additions(split.rest.value_or(content), {.frame = split.additions.frame, .card = card}));
  return copy;
}

struct Strangers : ::testing::Test {
  Client alice{"Alice", alice_id};
  Client bob{"Bob", bob_id};
  Client carol{"Carol", carol_id};
};

// Alice and Bob have a confirmed session.
struct Friends : Strangers {
  Friends() { alice.meet(bob); }
};

}  // namespace pqwrap::signal
