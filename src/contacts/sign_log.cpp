#include "contacts/sign_log.hpp"

#include <algorithm>

#include "contacts/limits.hpp"
#include "crypto/hash.hpp"

namespace pqwrap::contacts {
namespace {

using store::Table;

struct SignPage {
  std::vector<SignEntry> entries;
  // Its latest timestamp. One from the far future does not count: when the page is dropped, it
  // would take the signs off all later messages too.
  Timestamp latest = 0;

  static auto fields(auto& self) { return std::tie(self.entries, self.latest); }
};

// Pages have the slots from 0, and the head has the one after them.
constexpr std::uint64_t head_slot = limits::sign_pages;
static_assert(std::in_range<std::uint8_t>(head_slot));

Bytes sign_key(std::string_view address, std::uint64_t slot) {
  Bytes key(address.begin(), address.end());
  key.push_back(static_cast<std::uint8_t>(slot));
  return key;
}

}  // namespace

AccountTag account_tag(std::string_view address) {
  return crypto::prefix<std::tuple_size_v<AccountTag>>(crypto::sha256({bytes_of(address)}));
}

void SignLogHead::add(const SignEntry& entry) {
  const auto same = std::ranges::find_if(entries, [&](const SignEntry& other) {
    return other.author == entry.author && other.timestamp == entry.timestamp;
  });
  if (same == entries.end()) {
    entries.push_back(entry);
  } else {
    same->evidence |= entry.evidence;
  }
}

SignLog::SignLog(store::Records records, std::string_view address, SignLogHead head)
    : records_(records), address_(address), head_(std::move(head)) {}

Result<SignLog> SignLog::load(store::Records records, std::string_view address) {
  return SignLog(records, address,
                 TRY(records.copy<SignLogHead>(Table::signs, sign_key(address, head_slot)))
                     .value_or(SignLogHead()));
}

std::uint64_t SignLog::stored_pages() const { return std::min(head_.pages_filled, head_slot); }

Result<std::vector<SignEntry>> SignLog::entries() const {
  std::vector<SignEntry> all = head_.entries;
  for (std::uint64_t slot = 0; slot < stored_pages(); ++slot) {
    const auto page = TRY(records_.get<SignPage>(Table::signs, sign_key(address_, slot)));
    all.insert(all.end(), page.entries.begin(), page.entries.end());
  }
  return all;
}

Result<> SignLog::turn_page(Instant now) {
  const Bytes key = sign_key(address_, head_.pages_filled++ % limits::sign_pages);
  const auto dropped = TRY(records_.find_or_default<SignPage>(Table::signs, key));
  head_.dropped_until = std::max(head_.dropped_until, dropped.latest);

  SignPage page{.entries = std::exchange(head_.entries, {})};
  for (const SignEntry& entry : page.entries) {
    if (entry.timestamp > timestamp_of(now + limits::clock_skew)) continue;
    page.latest = std::max(page.latest, entry.timestamp);
  }
  return records_.put(Table::signs, key, page, store::Loss::harmless);
}

Result<> SignLog::save(Instant now, store::Loss loss) {
  if (head_.entries.size() >= limits::sign_page_entries) TRY(turn_page(now));
  const Bytes key = sign_key(address_, head_slot);
  if (head_.entries.empty() && head_.refusals.empty() && head_.pages_filled == 0) {
    return records_.erase(Table::signs, key, store::Loss::harmless);
  }
  TRY(records_.put(Table::signs, key, head_, loss));
  return records_.give_back(Table::signs, key, head_);
}

Result<> SignLog::erase() const {
  for (std::uint64_t slot = 0; slot < stored_pages(); ++slot) {
    TRY(records_.erase(Table::signs, sign_key(address_, slot)));
  }
  return records_.erase(Table::signs, sign_key(address_, head_slot));
}

}  // namespace pqwrap::contacts
