#include "fuzz/support/used.hpp"

#include "signal/content/framing.hpp"
#include "signal/layer.hpp"
#include "signal/samples.hpp"

namespace pqwrap::fuzz {
namespace {

signal::Route route(std::string_view local, std::string_view remote) {
  return {.local = {std::string(local), 1}, .remote = {std::string(remote), 1}};
}

Bytes group_message() {
  using namespace signal;
  return pad(data(body() + timestamp() + attachment() + in_group()));
}

Result<signal::Report> send_on(Device& device, std::string_view from, std::string_view to,
                               ByteView padded) {
  return signal::send(device, signal::Mode::session, route(from, to), padded);
}

Bytes copy_for(Party& party, std::string_view from, std::string_view to, ByteView padded) {
  return must(send_on(*party.operator->(), from, to, padded)).content.value();
}

void meet_over_signal(Party& alice, Party& bob) {
  using signal::alice_id;
  using signal::bob_id;
  const Bytes receipt = signal::pad(signal::receipt());
  for (int trip = 0; trip < 2; ++trip) {
    must(signal::receive(*bob.operator->(), {}, route(bob_id, alice_id),
                         copy_for(alice, alice_id, bob_id, receipt)));
    must(signal::receive(*alice.operator->(), {}, route(alice_id, bob_id),
                         copy_for(bob, bob_id, alice_id, receipt)));
    must(alice->set_default_policy(Policy::require));
  }
  copy_for(bob, bob_id, alice_id, group_message());
}

template <class T>
Result<> status(const Result<T>& result) {
  if (!result) return std::unexpected(result.error());
  return {};
}

}  // namespace

UsedDevice::UsedDevice(const std::shared_ptr<Clocks>& clocks) : clocks_(clocks) {
  Party alice("alice", clocks);
  Party bob("bob", clocks);
  Party carol("carol", clocks, Kem::x_wing);
  Party stranger("stranger", clocks);
  must(bob->set_default_policy(Policy::require));
  meet_over_signal(alice, bob);
  // Enough for a block of digests, and one that is skipped.
  for (int count = 0; count < 32; ++count) testing::say(alice, bob);
  alice.wrap(bob, "lost");
  messages_.push_back(alice.wrap(bob, "held"));
  must(bob->open(messages_.back(), {.hold = true}));
  bob.add(carol);
  must(carol->open(bob.wrap(carol, "first")));
  carol.add(bob);
  stranger.add(bob);
  testing::say(stranger, bob);

  for (Party* party : {&alice, &carol, &stranger}) messages_.push_back(party->wrap(bob, "next"));
  signal_copy_ = copy_for(alice, signal::alice_id, signal::bob_id, group_message());
  alice_fingerprint_ = alice.fingerprint();
  alice_card_ = must(alice->card());
  stranger_fingerprint_ = stranger.fingerprint();
  records_ = bob.snapshot();
}

void UsedDevice::use(const Snapshot& changed, ByteView calls) const {
  Result<Device> device = device::Core::start(
      store::create_in_memory(changed), {.clock = [this] { return clocks_->now; },
                                         .running_time = [this] { return clocks_->running; }});
  if (!device) {
    check(device.error().code == Errc::store_damaged, "a bad identity is named as damage");
    return;
  }
  const bool is_genuine = same(changed, records_);
  for (const std::uint8_t kind : calls.first(std::min<std::size_t>(calls.size(), 8))) {
    const Result<> result = call(*device, kind % kinds_of_call);
    if (!result && (is_genuine || result.error().code != Errc::store_damaged)) {
      check_refusal(result.error());
    }
  }
}

Result<> UsedDevice::call(Device& device, std::size_t kind) const {
  using signal::alice_id;
  using signal::bob_id;
  switch (kind) {
    case 0:
      TRY(device.settings());
      TRY(device.strangers());
      TRY(device.contacts());
      return status(device.safety_numbers("alice"));
    case 1:
      TRY(device.card());
      return status(device.card(std::chrono::days(400)));
    case 2:
      TRY(device.seal("alice", bytes_of("text")));
      return status(device.wrap("alice", bytes_of("text")));
    case 3:
      return status(device.wrap("carol", bytes_of("text")));
    case 4:
      return status(send_on(device, bob_id, alice_id, group_message()));
    case 5:
      return status(signal::receive(device, {}, route(bob_id, alice_id), signal_copy_));
    case 6:
      TRY(device.add_contact("alice", alice_card_));
      return device.verify("alice", alice_fingerprint_);
    case 7:
      return status(device.accept(stranger_fingerprint_, "carol"));
    case 8:
      return device.rename("alice", "Alice B");
    case 9:
      return device.reset("alice");
    case 10:
      return device.remove("alice");
    case 11:
      clocks_->now += std::chrono::days(100);
      clocks_->running += std::chrono::hours(1);
      return device.expire_keys();
    default:
      return status(device.open(messages_.at(kind - 12), {.hold = true}));
  }
}

}  // namespace pqwrap::fuzz
