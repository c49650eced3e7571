// Two devices in memory exchange cards and a message each way.
#include <iostream>
#include <pqwrap/pqwrap.hpp>

namespace {

template <class T>
T check(pqwrap::Result<T> result) {
  if (result) return *std::move(result);
  std::cerr << to_string(result.error().code) << ": " << result.error().message << '\n';
  std::exit(1);
}

void show(const pqwrap::Opened& opened) {
  std::cout << opened.sender.value_or("someone") << " (" << to_string(opened.trust)
            << "): " << pqwrap::text_of(opened.plaintext) << '\n';
}

}  // namespace

int main() {
  auto alice = check(pqwrap::Device::create({.name = "Alice"}));
  auto bob = check(pqwrap::Device::create({.name = "Bob"}));
  check(alice.add_contact("bob", check(bob.card())));
  check(bob.add_contact("alice", check(alice.card())));

  // Anyone can forge a first message, so its sender is unconfirmed.
  const auto hello = check(alice.wrap("bob", pqwrap::bytes_of("hello")));
  show(check(bob.open(hello)));

  // The reply proves who sent it, so Alice can insist on that.
  const auto reply = check(bob.wrap("alice", pqwrap::bytes_of("hello yourself")));
  show(check(alice.open(reply, {.from = "bob"})));
}
