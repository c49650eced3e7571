// Changes that name an earlier message, and an Alice who has verified Bob and has a host's facts.
#pragma once

#include <map>

#include "world.hpp"

namespace pqwrap::signal {

inline Bytes binary(std::string_view account) {
  Bytes bytes(16, 0);
  std::fill_n(bytes.begin(), 4, account == alice_id ? 0xAA : account == bob_id ? 0xBB : 0xCC);
  bytes[6] = 0x40;
  bytes[8] = 0x80;
  bytes[15] = static_cast<std::uint8_t>(account.back() - '0');
  return bytes;
}

inline Bytes message_id(std::string_view author, std::uint64_t time) {
  return text_field(1, author) + number_field(3, time);
}

inline Bytes edit_of(std::uint64_t target, const Bytes& fields) {
  return field(11, number_field(1, target) + field(2, fields));
}

inline Bytes deletion_of(std::uint64_t target) { return field(17, number_field(1, target)); }

inline Bytes admin_deletion(std::string_view author, std::uint64_t target) {
  return field(29, field(1, binary(author)) + number_field(2, target));
}

inline Bytes quoting(std::uint64_t target) {
  return body("yes") + timestamp(2000) + field(8, number_field(1, target) + text_field(3, secret));
}

inline Bytes clearing_of_group() {
  const Bytes id{0xa2, 0xba, 0x04, 0xfa, 0x49, 0x24, 0x2f, 0xc2, 0x3b, 0xfd, 0x10,
                 0x24, 0x2c, 0xf0, 0x89, 0x4c, 0x95, 0xd6, 0x26, 0xd1, 0x84, 0x40,
                 0x9d, 0x82, 0xe3, 0xc4, 0x32, 0x9e, 0x17, 0xd1, 0x15, 0xed};
  EXPECT_EQ(group_from_id(id), group_id());
  return sync(field(14, field(3, id) + number_field(4, 2)));
}

struct Facts : Host {
  [[nodiscard]] std::optional<OwnAddresses> self() const override {
    return OwnAddresses{.account = std::string(alice_id)};
  }
  [[nodiscard]] std::optional<PersonFacts> person(const std::string& id) const override {
    return people.contains(id) ? std::optional(people.at(id)) : std::nullopt;
  }
  [[nodiscard]] std::optional<GroupFacts> group(const std::string& /*id*/) const override {
    return any_group;
  }

  std::map<std::string, PersonFacts> people;
  std::optional<GroupFacts> any_group;
};

class Detours : public Friends {
 protected:
  Detours() {
    alice.verify(bob);
    facts.people[alice.address.account] = {.account = alice.address.account};
  }

  Copy with_facts(const Address& from, const Bytes& padded) {
    const Route route{.local = alice.address, .remote = from};
    return copy_from(must(receive(alice.device, {}, route, padded, facts)), padded);
  }
  Copy from_phone(const Bytes& content) { return with_facts(alice.phone(), pad(content)); }

  Facts facts;
  const std::string number = phone_identity_from_bytes(Bytes(16, 1)).value();
};

}  // namespace pqwrap::signal
