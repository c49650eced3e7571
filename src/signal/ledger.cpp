#include "signal/ledger.hpp"

#include "signal/limits.hpp"

namespace pqwrap::signal {
namespace {

using device::Table;
using Id = std::array<std::uint8_t, 16>;

struct Entry {
  Id id{};
  Side side = Side::outside;
  bool incoming = false;
  Time expires;

  static auto fields(auto& self) {
    return std::tie(self.id, self.side, self.incoming, self.expires);
  }
};

// The oldest first.
using Page = std::vector<Entry>;

std::array<std::uint8_t, 2> page_of(const Id& id) {
  return {id[0], static_cast<std::uint8_t>(id[1] & 0x0FU)};
}

Id attachment_id(ByteView key) {
  return crypto::prefix<16>(crypto::sha256({bytes_of("attachment"), key}));
}

// Not of the text, which would let a thief of the home test a guess at it.
Id message_id(const ContactRecord& conversation, const Content& content) {
  const std::uint64_t size = content.data.value_or(ByteView()).size();
  return crypto::prefix<16>(
      crypto::sha256({bytes_of("message"), conversation.id, wire::big_endian(content.timestamp),
                      wire::big_endian(size)}));
}

Result<Page> load_page(const Transaction& transaction, const Id& id) {
  Page page = TRY(transaction.find_or_default<Page>(Table::ledger, page_of(id)));
  std::erase_if(page, [&](const Entry& entry) { return entry.expires <= transaction.now(); });
  return page;
}

Result<bool> has(const Transaction& transaction, const Id& id, Side side) {
  return std::ranges::any_of(TRY(load_page(transaction, id)), [&](const Entry& entry) {
    return entry.id == id && entry.side == side;
  });
}

Result<> note(Transaction& transaction, const Id& id, Side side, Direction direction) {
  const Entry added{.id = id,
                    .side = side,
                    .incoming = direction == Direction::received,
                    .expires = transaction.now() + limits::ledger_life};
  Page page = TRY(load_page(transaction, id));
  std::erase_if(page, [&](const Entry& entry) {
    return entry.id == id && entry.side == side && entry.incoming == added.incoming;
  });
  // Each side has its own allowance, so that strangers cannot push out what came under `require`.
  const auto competes = [&](const Entry& entry) { return entry.incoming && entry.side == side; };
  if (added.incoming &&
      std::cmp_greater_equal(std::ranges::count_if(page, competes), limits::ledger_page_incoming)) {
    page.erase(std::ranges::find_if(page, competes));
  }
  page.push_back(added);
  return transaction.put(Table::ledger, page_of(id), page);
}

}  // namespace

Result<> note_attachments(Transaction& transaction, const Content& content, Side side,
                          Direction direction) {
  std::span<const ByteView> keys = content.attachment_keys;
  if (direction == Direction::received) {
    keys = keys.first(std::min(keys.size(), limits::incoming_attachments));
  }
  for (const ByteView key : keys) TRY(note(transaction, attachment_id(key), side, direction));
  return {};
}

Result<> check_attachments(const Transaction& transaction, const Content& content, Side side) {
  const Side other = side == Side::inside ? Side::outside : Side::inside;
  for (const ByteView key : content.attachment_keys) {
    if (!TRY(has(transaction, attachment_id(key), other))) continue;
    return fail(Errc::policy_refused,
                side == Side::inside
                    ? "an attachment's key has already travelled without pqwrap"
                    : "an attachment's key has travelled under require, and must stay there",
                "change the file a little, so that Signal uploads it anew");
  }
  return {};
}

Result<> note_sent_inside(Scope& scope, const Content& content) {
  if (content.timestamp == 0) return {};
  scope.conversation().signal.ever_required = true;
  return note(scope.transaction(), message_id(scope.conversation(), content), Side::inside,
              Direction::sent);
}

Result<bool> was_sent_inside(Scope& scope, const Content& content) {
  if (!scope.conversation().signal.ever_required) return false;
  return has(scope.transaction(), message_id(scope.conversation(), content), Side::inside);
}

}  // namespace pqwrap::signal
