// What the Signal layer has seen of each message, kept so that the window can put a sign on it.
// It holds timestamps and flags, and nothing that a message says. It never goes into a backup.
#pragma once

#include "contacts/time_spans.hpp"
#include "store/records.hpp"

namespace pqwrap::contacts {

// The start of the hash of an account's address. It tells accounts apart, and authenticates
// nothing.
using AccountTag = std::array<std::uint8_t, 8>;
[[nodiscard]] AccountTag account_tag(std::string_view address);

// Something that was seen of one message. Several entries for a message add up.
struct SignEntry {
  AccountTag author{};
  Timestamp timestamp = 0;
  std::uint16_t evidence = 0;  // Flags that src/signal/signs.hpp names.

  static auto fields(auto& self) { return std::tie(self.author, self.timestamp, self.evidence); }
};

// A message of ours that was not sent to one account.
struct RefusalEntry {
  Timestamp timestamp = 0;
  AccountTag recipient{};
  std::uint8_t reason = 0;  // A value that src/signal/signs.hpp names.
  // The devices that the failed attempt has reached. A second copy for one is a new attempt.
  std::vector<std::uint32_t> devices;

  static auto fields(auto& self) {
    return std::tie(self.timestamp, self.recipient, self.reason, self.devices);
  }
};

// The part of a conversation's log that changes with each message.
struct SignLogHead {
  std::vector<SignEntry> entries;
  std::vector<RefusalEntry> refusals;  // The oldest first.
  std::uint64_t pages_filled = 0;
  // Entries with timestamps up to this have been dropped, so what is left of them may mislead.
  Timestamp dropped_until = 0;

  void add(const SignEntry& entry);

  static auto fields(auto& self) {
    return std::tie(self.entries, self.refusals, self.pages_filled, self.dropped_until);
  }
};

// One conversation's log: a head, and a ring of the pages that the head has filled. A message
// rewrites only the head, and reading the log takes one record for each page.
class SignLog {
 public:
  [[nodiscard]] static Result<SignLog> load(store::Records records, std::string_view address);

  [[nodiscard]] SignLogHead& head() { return head_; }
  // Those of the pages too, in no particular order.
  [[nodiscard]] Result<std::vector<SignEntry>> entries() const;

  // Writes nothing if nothing has changed. It need not wait for the disk: no decision follows from
  // a sign, and what the promises demand of a message is a mark in its text.
  [[nodiscard]] Result<> save(Instant now, store::Loss loss = store::Loss::harmless);
  [[nodiscard]] Result<> erase() const;

 private:
  SignLog(store::Records records, std::string_view address, SignLogHead head);
  [[nodiscard]] std::uint64_t stored_pages() const;
  [[nodiscard]] Result<> turn_page(Instant now);

  store::Records records_;
  std::string address_;
  SignLogHead head_;
};

}  // namespace pqwrap::contacts
