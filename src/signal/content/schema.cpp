#include "signal/content/schema.hpp"

#include <algorithm>

namespace pqwrap::signal::schema {
namespace {

using Name = std::string_view;

consteval FieldType varint(std::uint32_t number, Name name) { return {number, name, Type::number}; }
consteval FieldType wide(std::uint32_t number, Name name) {
  return {number, name, Type::wide_number};
}
consteval FieldType bytes(std::uint32_t number, Name name) { return {number, name, Type::bytes}; }
consteval FieldType nested(std::uint32_t number, Name name, const Message& inner) {
  return {number, name, Type::message, &inner};
}
consteval FieldType authored(FieldType field) {
  field.effect = Effect::authored;
  return field;
}
consteval FieldType action(FieldType field) {
  field.effect = Effect::action;
  return field;
}
consteval FieldType exclusive(FieldType field) {
  field.exclusive = true;
  return field;
}

}  // namespace

const FieldType* Message::find(std::uint32_t number) const {
  const auto* found = std::ranges::find(fields, number, &FieldType::number);
  return found == fields.end() ? nullptr : found;
}

// clang-format off

constexpr Message attachment::message{{
    {1, "cdn id", Type::fixed64}, bytes(2, "content type"), bytes(3, "key"), varint(4, "size"),
    bytes(5, "thumbnail"), bytes(6, "digest"), bytes(7, "file name"), varint(8, "flags"),
    varint(9, "width"), varint(10, "height"), bytes(11, "caption"), bytes(12, "blur hash"),
    wide(13, "upload time"), varint(14, "cdn number"), bytes(15, "cdn key"),
    varint(17, "chunk size"), bytes(19, "incremental mac"), bytes(20, "client uuid")}};

namespace {

constexpr const Message& file = attachment::message;

// Parts of a data message or a story.

constexpr Message group_context{{
    exclusive(bytes(1, "master key")), varint(2, "revision"), bytes(3, "change")}};
constexpr Message text_range{{
    varint(1, "start"), varint(2, "length"), bytes(3, "mention"), varint(4, "style"),
    bytes(5, "binary mention")}};
constexpr Message link_preview{{
    bytes(1, "url"), bytes(2, "title"), nested(3, "image", file), bytes(4, "description"),
    wide(5, "date")}};
constexpr Message quoted_file{{
    bytes(1, "content type"), bytes(2, "file name"), nested(3, "thumbnail", file)}};
constexpr Message quoted{{
    wide(1, "target"), bytes(3, "text"), nested(4, "attachment", quoted_file), bytes(5, "author"),
    nested(6, "range", text_range), varint(7, "type"), bytes(8, "binary author")}};
constexpr Message person_name{{
    bytes(1, "given"), bytes(2, "family"), bytes(3, "prefix"), bytes(4, "suffix"),
    bytes(5, "middle"), bytes(6, "display"), bytes(7, "nickname")}};
constexpr Message phone_or_email{{bytes(1, "value"), varint(2, "type"), bytes(3, "label")}};
constexpr Message postal_address{{
    varint(1, "type"), bytes(2, "label"), bytes(3, "street"), bytes(4, "box"),
    bytes(5, "neighbourhood"), bytes(6, "city"), bytes(7, "region"), bytes(8, "postcode"),
    bytes(9, "country")}};
// An avatar, a list of contacts, or one answer of a backfill.
constexpr Message flagged_file{{nested(1, "attachment", file), varint(2, "flag")}};
constexpr Message shared_contact{{
    nested(1, "name", person_name), nested(3, "number", phone_or_email),
    nested(4, "email", phone_or_email), nested(5, "address", postal_address),
    nested(6, "avatar", flagged_file), bytes(7, "organisation")}};
constexpr Message sticker{{
    bytes(1, "pack id"), bytes(2, "pack key"), varint(3, "sticker id"), nested(4, "image", file),
    bytes(5, "emoji")}};
constexpr Message emoji_reaction{{
    bytes(1, "emoji"), varint(2, "remove"), bytes(4, "author"), wide(5, "target"),
    bytes(6, "binary author")}};
// Messages that have one field, which the layer does not read.
constexpr Message one_number{{varint(1, "value")}};
constexpr Message one_wide_number{{wide(1, "value")}};
constexpr Message one_string{{bytes(1, "value")}};
constexpr Message own_deletion{{wide(1, "target")}, true};
constexpr Message deletion_by_admin{{bytes(1, "author"), wide(2, "target")}, true};
constexpr Message payment_note{{nested(1, "receipt", one_string), bytes(2, "note")}};
constexpr Message payment{{
    nested(1, "notification", payment_note), nested(2, "activation", one_number)}};
constexpr Message story_reference{{
    bytes(1, "author"), wide(2, "target"), bytes(3, "binary author")}};
constexpr Message poll{{bytes(1, "question"), varint(2, "allows several"), bytes(3, "option")}};
constexpr Message poll_vote{{
    bytes(1, "author"), wide(2, "target"), {3, "options", Type::number_list}, varint(4, "count")}};
constexpr Message pinning{{
    bytes(1, "author"), wide(2, "target"), varint(3, "seconds"), varint(4, "for ever")}};

constexpr Message gradient{{
    varint(1, "start colour"), varint(2, "end colour"), varint(3, "angle"),
    {4, "colours", Type::number_list}, {5, "positions", Type::float_list}}};
constexpr Message text_story{{
    bytes(1, "text"), varint(2, "style"), varint(3, "text colour"), varint(4, "text background"),
    nested(5, "preview", link_preview), nested(6, "gradient", gradient), varint(7, "colour")}};
constexpr Message story_message{{
    bytes(1, "profile key"), exclusive(nested(2, "group", group_context)), nested(3, "file", file),
    nested(4, "text", text_story), varint(5, "allows replies"), nested(6, "range", text_range)}};

}  // namespace

// What the flags and the timer do depends on the other fields, so content.cpp judges them.
constexpr Message data::message{{
    authored(bytes(1, "body")),
    authored(nested(2, "attachment", file)),
    varint(4, "flags"),
    varint(5, "timer"),
    bytes(6, "profile key"),
    wide(7, "timestamp"),
    authored(nested(8, "quote", quoted)),
    authored(nested(9, "contact", shared_contact)),
    authored(nested(10, "preview", link_preview)),
    authored(nested(11, "sticker", sticker)),
    varint(12, "required version"),
    authored(varint(14, "view once")),
    exclusive(nested(15, "group", group_context)),
    authored(nested(16, "reaction", emoji_reaction)),
    action(nested(17, "deletion", own_deletion)),
    authored(nested(18, "range", text_range)),
    nested(19, "group call", one_string),
    authored(nested(20, "payment", payment)),
    authored(nested(21, "story context", story_reference)),
    authored(nested(22, "gift badge", one_string)),
    varint(23, "timer version"),
    authored(nested(24, "poll", poll)),
    authored(nested(25, "poll end", one_wide_number)),
    authored(nested(26, "vote", poll_vote)),
    authored(nested(27, "pin", pinning)),
    authored(nested(28, "unpin", pinning)),
    action(nested(29, "admin deletion", deletion_by_admin))}, true};

namespace {

constexpr Message edit_message{{
    wide(1, "target"), exclusive(nested(2, "data", data::message))}, true};

// Calls, receipts and the like.

constexpr Message call_offer{{wide(1, "id"), varint(3, "type"), bytes(4, "opaque")}};
constexpr Message call_answer{{wide(1, "id"), bytes(3, "opaque")}};
constexpr Message call_route{{wide(1, "id"), bytes(5, "opaque")}};
constexpr Message call_hangup{{wide(1, "id"), varint(2, "type"), varint(3, "device")}};
constexpr Message call_opaque{{bytes(1, "data"), varint(2, "urgency")}};
constexpr Message call{{
    nested(1, "offer", call_offer), nested(2, "answer", call_answer), nested(3, "route", call_route),
    nested(5, "busy", one_wide_number), nested(7, "hangup", call_hangup), varint(9, "device"),
    nested(10, "opaque", call_opaque)}};
constexpr Message receipt_message{{
    varint(1, "type"), {2, "timestamps", Type::wide_number_list}}, true};
constexpr Message typing_message{{
    wide(1, "timestamp"), varint(2, "action"), bytes(3, "group id")}, true};
constexpr Message number_proof{{exclusive(bytes(1, "pni")), bytes(2, "signature")}};

// Parts of a sync message.

constexpr Message status{{
    bytes(1, "number"), varint(2, "sealed"), bytes(3, "destination"), bytes(5, "pni key"),
    bytes(6, "binary destination")}};
constexpr Message story_reader{{
    bytes(1, "destination"), bytes(2, "list"), varint(3, "may reply"),
    bytes(5, "binary destination")}};
constexpr Message transcript{{
    bytes(1, "number"),
    wide(2, "timestamp"),
    exclusive(nested(3, "data", data::message)),
    wide(4, "timer start"),
    nested(5, "status", status),
    varint(6, "is update"),
    bytes(7, "destination"),
    exclusive(authored(nested(8, "story", story_message))),
    nested(9, "story recipient", story_reader),
    exclusive(authored(nested(10, "edit", edit_message))),
    bytes(12, "binary destination")}, true};

constexpr Message message_seen{{
    bytes(1, "number"), wide(2, "timestamp"), bytes(3, "author"), bytes(4, "binary author")}};
constexpr Message blocked{{
    bytes(1, "number"), bytes(2, "group id"), bytes(3, "account"), bytes(4, "binary account")}};
constexpr Message account_keys{{
    bytes(1, "storage key"), bytes(2, "master key"), bytes(3, "entropy"), bytes(4, "backup key")}};
constexpr Message verified{{
    bytes(1, "number"), bytes(2, "identity key"), varint(3, "state"), bytes(4, "null message"),
    bytes(5, "account"), bytes(6, "binary account")}};
constexpr Message configuration{{
    varint(1, "read receipts"), varint(2, "sealed sender marks"), varint(3, "typing"),
    varint(5, "provisioning version"), varint(6, "link previews")}};
constexpr Message sticker_pack{{bytes(1, "id"), bytes(2, "key"), varint(3, "type")}};
constexpr Message call_link{{
    bytes(1, "root key"), bytes(2, "admin key"), varint(3, "type"), bytes(4, "epoch")}};
constexpr Message request_answer{{
    bytes(1, "number"), bytes(2, "account"), bytes(3, "group id"), varint(4, "type"),
    bytes(5, "binary account")}};
constexpr Message coins{{
    bytes(1, "address"), wide(2, "amount"), wide(3, "fee"), bytes(4, "receipt"),
    wide(5, "block time"), wide(6, "block index"), bytes(7, "spent key"),
    bytes(8, "output key")}};
constexpr Message sent_payment{{bytes(1, "recipient"), bytes(2, "note"), nested(3, "coins", coins)}};
constexpr Message new_number{{
    bytes(1, "identity keys"), bytes(2, "signed prekey"), varint(3, "registration id"),
    bytes(4, "number"), bytes(5, "last-resort prekey")}};
constexpr Message call_event{{
    bytes(1, "peer"), wide(2, "call id"), wide(3, "timestamp"), varint(4, "type"),
    varint(5, "direction"), varint(6, "event")}};
constexpr Message call_log_event{{
    varint(1, "type"), wide(2, "timestamp"), bytes(3, "peer"), wide(4, "call id")}};
constexpr Message device_name{{varint(2, "device")}};
constexpr Message username{};

constexpr Message thread_id{{
    bytes(1, "service id"), bytes(2, "group id"), bytes(3, "number"), bytes(4, "binary service id")}};
constexpr Message target_id{{
    bytes(1, "author"), bytes(2, "number"), wide(3, "timestamp"), bytes(4, "binary author")}};
constexpr Message deleted_messages{{
    exclusive(nested(1, "thread", thread_id)), nested(2, "target", target_id),
    varint(3, "is full"), nested(4, "lasting target", target_id)}};
constexpr Message deleted_file{{
    nested(1, "thread", thread_id), exclusive(nested(2, "target", target_id)),
    bytes(3, "client uuid"), bytes(4, "digest"), bytes(5, "plaintext hash")}};
constexpr Message local_deletions{{
    nested(1, "messages", deleted_messages), nested(2, "conversation", deleted_messages),
    nested(3, "local conversation", deleted_messages), nested(4, "attachment", deleted_file)}};
constexpr Message backfill_question{{nested(1, "target", target_id), nested(2, "thread", thread_id)}};
constexpr Message backfilled_files{{
    nested(1, "attachment", flagged_file), nested(2, "long text", flagged_file)}};
constexpr Message backfill_answer{{
    exclusive(nested(1, "target", target_id)), nested(2, "thread", thread_id),
    nested(3, "attachments", backfilled_files), varint(4, "error")}};

constexpr Message sync_message{{
    exclusive(nested(1, "sent", transcript)),
    exclusive(nested(2, "contacts", flagged_file)),
    exclusive(nested(4, "request", one_number)),
    nested(5, "read", message_seen),
    exclusive(nested(6, "blocked", blocked)),
    exclusive(nested(7, "verified", verified)),
    bytes(8, "padding"),
    exclusive(nested(9, "configuration", configuration)),
    nested(10, "sticker pack", sticker_pack),
    exclusive(nested(11, "view-once opened", message_seen)),
    exclusive(nested(12, "fetch latest", one_number)),
    exclusive(nested(13, "keys", account_keys)),
    exclusive(nested(14, "request response", request_answer)),
    exclusive(authored(nested(15, "payment", sent_payment))),
    nested(16, "viewed", message_seen),
    exclusive(nested(18, "new number", new_number)),
    exclusive(nested(19, "call event", call_event)),
    exclusive(nested(20, "call link", call_link)),
    exclusive(nested(21, "call log event", call_log_event)),
    exclusive(action(nested(22, "delete for me", local_deletions))),
    exclusive(nested(23, "device name", device_name)),
    exclusive(nested(24, "backfill request", backfill_question)),
    exclusive(authored(nested(25, "backfill", backfill_answer))),
    exclusive(nested(26, "username", username))}, true};

}  // namespace

constexpr Message content::message{{
    exclusive(nested(1, "data", data::message)),
    exclusive(nested(2, "sync", sync_message)),
    exclusive(nested(3, "call", call)),
    exclusive(nested(4, "null", one_string)),
    exclusive(nested(5, "receipt", receipt_message)),
    exclusive(nested(6, "typing", typing_message)),
    bytes(7, "sender key"),
    exclusive(bytes(8, "decryption error")),
    exclusive(authored(nested(9, "story", story_message))),
    nested(10, "pni signature", number_proof),
    exclusive(authored(nested(11, "edit", edit_message)))}, true};

// clang-format on

}  // namespace pqwrap::signal::schema
