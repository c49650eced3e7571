// The sign that the window puts on each message, and the evidence that it rests on.
//
// Signal names a message by its author and timestamp, and anyone who can break Signal's own
// encryption can reuse both. So every message that is shown leaves evidence under its conversation,
// author and timestamp, evidence only ever adds up, and the least favourable piece decides the
// sign. evidence.hpp writes it.
#pragma once

#include <map>
#include <span>

#include "contacts/sign_log.hpp"
#include "signal/layer.hpp"

namespace pqwrap::signal {

// What one copy of a message showed. The values are stored.
enum class Evidence : std::uint16_t {
  inside = 1U << 0U,       // Wrapped under `require`.
  wrapped = 1U << 1U,      // Wrapped outside it.
  stock_copy = 1U << 2U,   // We sent it without the layer.
  notice = 1U << 3U,       // We sent a notice in its place.
  unread = 1U << 4U,       // It reached a member without the layer, or a device that has lost it.
  invitation = 1U << 5U,   // It is an invitation, and says nothing else.
  unprotected = 1U << 6U,  // It came without the layer.
  unconfirmed = 1U << 7U,  // It came in a frame that does not prove its sender.
  unreadable = 1U << 8U,   // Its frame did not open, or a notice came in its place.
  incomplete = 1U << 9U,   // It was refused, and that record has been dropped.
  fallback = 1U << 10U,    // A device that may have lost the layer got it in stock too.
};

// From the least favourable to the most. node/src/desktop/window/protection.ts explains each.
enum class Sign : std::uint8_t {
  // Refusals. Their values are stored.
  no_reader,
  key_changed,
  conflict,
  card_expired,
  attachment,
  too_large,
  other_refusal,

  disputed,
  unreadable,
  unprotected,
  unconfirmed,
  unknown,
  withheld,
  wrapped_unread,
  wrapped,
  unread,
  inside,
  invitation,  // It says nothing, so the sign of an edit to it stands.
};

[[nodiscard]] std::string_view to_string(Sign sign);

// In place of an address: the author of our own messages, from whichever device.
inline constexpr std::string_view our_author;
// And the log for messages whose conversation we cannot tell, which counts in every conversation.
inline constexpr std::string_view any_conversation;

// The signs of one conversation as they were at one moment, in memory.
class Signs {
 public:
  // Takes one transaction, and a record for each page of the conversation's log.
  [[nodiscard]] static Result<Signs> load(Device& device, const std::string& address,
                                          const Host& host = {});

  // An edited message has the timestamps of its original and of its edit, and shows parts of both,
  // so it gets the less favourable sign.
  [[nodiscard]] Sign of(std::string_view author,
                        std::span<const contacts::Timestamp> timestamps) const;

 private:
  [[nodiscard]] Result<> read(contacts::SignLog log);
  [[nodiscard]] Sign of_version(std::string_view author, contacts::Timestamp timestamp) const;

  std::map<std::pair<contacts::AccountTag, contacts::Timestamp>, std::uint16_t> evidence_;
  std::map<contacts::Timestamp, Sign> refusals_;  // Of our own messages.
  contacts::Timestamp dropped_until_ = 0;
};

}  // namespace pqwrap::signal
