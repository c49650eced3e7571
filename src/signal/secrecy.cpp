#include "signal/secrecy.hpp"

#include "contacts/address.hpp"
#include "contacts/limits.hpp"
#include "signal/content/rewrite.hpp"
#include "signal/limits.hpp"
#include "wire/writer.hpp"

namespace pqwrap::signal {
namespace {

using contacts::EntrySource;
using contacts::HomeSettings;
using contacts::Timestamp;

// A story of ours has one upload for readers on both sides, so its key is kept apart from others.
constexpr std::string_view message_key = "attachment";
constexpr std::string_view story_key = "story attachment";

// Content that has no timestamp is known by its outline, at an address or, if that is empty, at
// any.
Ledger::Id undated_id(const Bytes& outline, std::string_view address) {
  Bytes thing = outline;
  wire::Writer(thing).bytes(bytes_of(address));
  return Ledger::id_of("undated", thing);
}

// The addresses at which the content may have been written before. A conversation that began with a
// phone number has had two.
Result<std::vector<std::string>> addresses_of(const Exchange& exchange) {
  const bool is_known = exchange.has_one_conversation() || !exchange.account().is_own;
  const std::vector<std::string> current =
      exchange.audience() == Audience::several
          ? exchange.content().conversations
          : std::vector{is_known ? exchange.conversation().address : std::string()};
  std::vector<std::string> all = current;
  for (const std::string& address : current) {
    if (const ContactRecord* account = TRY(exchange.directory().find_at(address)))
      std::ranges::copy(account->phone_identities, std::back_inserter(all));
  }
  return all;
}

Result<bool> was_required(const Exchange& exchange, Timestamp message) {
  return contacts::was_required(exchange.conversation().policy,
                                *TRY(exchange.directory().settings()), message);
}

// The list of what was written to numbers is the whole home's, and its spans merge. So our timeline
// says whether the message is among them, and whether it was written to this person.
Result<Requirement> requirement_by_number(const Exchange& exchange,
                                          const contacts::Timelines& timelines, Timestamp message) {
  const ContactRecord& conversation = exchange.conversation();
  if (conversation.is_group ||
      !TRY(exchange.directory().settings())->required_by_number.contains(message)) {
    return Requirement::none;
  }
  std::vector<std::string> addresses = conversation.phone_identities;
  addresses.push_back(conversation.address);
  const contacts::Timeline ours = TRY(timelines.of(contacts::Timelines::ourselves()));
  if (!ours.has_seen(message, false) || ours.is_protected_outside(message, addresses))
    return Requirement::of_a_number;
  return ours.is_protected(message) ? Requirement::own : Requirement::none;
}

Result<Requirement> requirement_at(const Exchange& exchange, const contacts::Timelines& timelines,
                                   Timestamp message) {
  return std::max(TRY(requirement_by_number(exchange, timelines, message)),
                  TRY(was_required(exchange, message)) ? Requirement::own : Requirement::none);
}

Result<bool> was_kept_inside_by_author(const Exchange& exchange,
                                       const contacts::Timelines& timelines,
                                       const Reference& message) {
  const ContactRecord* author = TRY(exchange.directory().find_at(message.author.value_or("")));
  return author != nullptr && TRY(timelines.of(*author)).was_kept_inside(message.target);
}

// The user may override someone's demand, but what that person wrote is still under their
// `require`.
Result<bool> is_overridden_demanders(const Exchange& exchange, const contacts::Timelines& timelines,
                                     Timestamp message) {
  const ContactRecord& conversation = exchange.conversation();
  for (const std::string& address : conversation.policy.ignored) {
    const ContactRecord* demander = TRY(exchange.directory().find_at(address));
    if (demander == nullptr) continue;
    if (!TRY(timelines.of(*demander)).is_plain_in(message, conversation.address)) return true;
  }
  return false;
}

bool is_dated(const Exchange& exchange) {
  return exchange.content().timestamp != 0 && exchange.has_one_conversation();
}

Result<> add_required_time(const Exchange& exchange) {
  Directory& directory = exchange.directory();
  contacts::ConversationPolicy& policy = exchange.conversation().policy;
  if (!policy.chosen) {
    policy.times.past.add(TRY(directory.settings())->default_times.until(directory.instant()));
  }
  policy.times.add(exchange.content().timestamp, directory.instant());
  return {};
}

}  // namespace

Result<Requirement> requirement_of(const Exchange& exchange, const Ledger& ledger,
                                   const contacts::Timelines& timelines) {
  const Content& content = exchange.content();
  std::vector<Timestamp> dates;
  if (exchange.has_one_conversation()) {
    std::ranges::transform(content.changes, std::back_inserter(dates), &Change::target);
    if (is_private(content.kind) && is_dated(exchange)) dates.push_back(content.timestamp);
  }
  Requirement found = TRY(exchange.is_required()) ? Requirement::own : Requirement::none;
  for (const Timestamp date : dates)
    found = std::max(found, TRY(requirement_at(exchange, timelines, date)));
  if (found != Requirement::none || !is_private(content.kind) || is_dated(exchange)) return found;

  const Bytes outline = outline_of(content);
  for (const std::string& address : TRY(addresses_of(exchange))) {
    if (TRY(ledger.has(undated_id(outline, address), Side::inside))) return Requirement::own;
  }
  return Requirement::none;
}

Result<> note_written_inside(const Exchange& exchange, Ledger& ledger) {
  const Content& content = exchange.content();
  if (is_dated(exchange)) {
    if (contacts::is_phone_identity(exchange.conversation().address)) {
      TRY(exchange.directory().edit_settings())
          ->required_by_number.add(content.timestamp, content.timestamp);
    }
    return add_required_time(exchange);
  }
  // Each of a story's readers has had a copy of their own, which was noted if it had to be.
  const Bytes outline = outline_of(content);
  if (exchange.audience() != Audience::several) {
    TRY(ledger.note(undated_id(outline, exchange.conversation().address), Side::inside,
                    EntrySource::ourselves));
  }
  return ledger.note(undated_id(outline, ""), Side::inside, EntrySource::ourselves);
}

Result<> note_written_to_number(const Exchange& exchange, const contacts::Timelines& timelines) {
  const Timestamp message = exchange.content().timestamp;
  TRY(exchange.directory().edit_settings())->required_by_number.add(message, message);
  const ContactRecord& ourselves = contacts::Timelines::ourselves();
  contacts::Timeline ours = TRY(timelines.of(ourselves));
  const bool is_news = ours.note(message, message, contacts::Shown::protected_message, "");
  return is_news ? timelines.save(ourselves, ours) : Result<>();
}

// The conversation's times bind what the user writes too. So it takes a friend's word for one that
// is still to come, and any other is kept with its author.
Result<> note_received_inside(const Exchange& exchange, const contacts::Timelines& timelines,
                              bool is_protected) {
  if (!is_dated(exchange)) return {};
  const Timestamp message = exchange.content().timestamp;
  contacts::Instant latest = exchange.directory().instant();
  if (is_protected && exchange.account().acquainted) latest += limits::clock_skew;
  if (message <= contacts::timestamp_of(latest) && !exchange.is_intruder())
    return add_required_time(exchange);
  contacts::Timeline timeline = TRY(timelines.of(exchange.account()));
  timeline.note_kept_inside(message);
  return timelines.save(exchange.account(), timeline);
}

Result<std::optional<Bytes>> without_inside_quote(const Exchange& exchange,
                                                  const contacts::Timelines& timelines) {
  for (const Reference& quoted : quoted_messages(exchange.content())) {
    if (TRY(requirement_at(exchange, timelines, quoted.target)) != Requirement::none ||
        TRY(was_kept_inside_by_author(exchange, timelines, quoted)) ||
        TRY(is_overridden_demanders(exchange, timelines, quoted.target))) {
      return with_bare_quote(exchange.content());
    }
  }
  return std::nullopt;
}

Result<> check_attachments(const Ledger& ledger, const Content& content, Side side) {
  const Side other = side == Side::inside ? Side::outside : Side::inside;
  for (const ByteView key : content.attachment_keys) {
    const bool crosses = TRY(ledger.has(Ledger::id_of(message_key, key), other)) ||
                         (!content.story && TRY(ledger.has(Ledger::id_of(story_key, key), other)));
    if (!crosses) continue;
    return fail(Errc::policy_refused,
                side == Side::inside
                    ? "an attachment's key has already travelled without pqwrap"
                    : "an attachment's key has travelled under require, and must stay there",
                "change the file a little, so that Signal uploads it anew");
  }
  return {};
}

Result<> note_attachments(Ledger& ledger, const Content& content, Side side, EntrySource source) {
  std::span<const ByteView> keys = content.attachment_keys;
  const bool incoming = source != EntrySource::ourselves;
  if (incoming) keys = keys.first(std::min(keys.size(), limits::incoming_attachments));
  for (const ByteView key : keys) {
    const Ledger::Id id = Ledger::id_of(content.story && !incoming ? story_key : message_key, key);
    // Nobody can make a secret of a key that is already out.
    if (incoming && side == Side::inside && TRY(ledger.has(id, Side::outside))) continue;
    TRY(ledger.note(id, side, source));
  }
  return {};
}

}  // namespace pqwrap::signal
