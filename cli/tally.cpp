#include "tally.hpp"

#include <algorithm>

#include "failure.hpp"
#include "json.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// A message is old if so many after it were opened before. The library remembers twice as many,
// but some of those may have come another way.
constexpr std::size_t known_after_old = 1000;
// Years of messages, in under 2 MiB.
constexpr std::size_t most_keyless = 65536;

// What a pasted chat is expected to hold besides new messages.
bool is_expected_in_chat(Errc code) {
  return code == Errc::own_message || code == Errc::already_opened || code == Errc::wrong_kind;
}

bool lacks_key(Errc code) {
  return code == Errc::out_of_step || code == Errc::unknown_session || code == Errc::unknown_prekey;
}

Error numbered(std::size_t number, Error error) {
  error.message = concat("number ", std::to_string(number), ": ", error.message);
  return error;
}

}  // namespace

void Tally::add(std::size_t number, Result<> outcome) {
  opened_ = opened_ || outcome.has_value();
  if (outcome) return;
  const Errc code = outcome.error().code;
  if (is_expected_in_chat(code)) {
    skip(numbered(number, std::move(outcome).error()));
    skipped_status_ = std::max(skipped_status_, exit_status(code));
    if (code == Errc::already_opened) ++known_;
  } else if (lacks_key(code)) {
    reasons_.try_emplace(code, std::move(outcome).error());
    keyless_.push_back({.number = number, .code = code, .known_before = known_});
    if (keyless_.size() > most_keyless) fail_oldest_keyless();
  } else {
    fail(number, std::move(outcome).error());
  }
  for (; !keyless_.empty() && known_ - keyless_.front().known_before >= known_after_old;
       ++forgotten_) {
    keyless_.pop_front();
  }
}

int Tally::finish() {
  if (forgotten_ > 0) {
    skip({Errc::already_opened,
          concat(std::to_string(forgotten_),
                 " more: they are older than all that this device remembers opening")});
  }
  while (!keyless_.empty()) fail_oldest_keyless();
  if (first_failure_) return first_failure_->second;
  return opened_ ? 0 : skipped_status_;
}

void Tally::skip(const Error& reason) const {
  if (skips_ == Skips::reported)
    console_->note(concat("skipped ", reason.message), json::skipped(reason));
}

void Tally::fail(std::size_t number, Error error) {
  const std::pair failure(number, exit_status(error.code));
  first_failure_ = std::min(first_failure_.value_or(failure), failure);
  console_->error(numbered(number, std::move(error)));
}

void Tally::fail_oldest_keyless() {
  fail(keyless_.front().number, reasons_.at(keyless_.front().code));
  keyless_.pop_front();
}

}  // namespace pqwrap::cli
