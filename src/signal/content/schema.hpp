// What the layer knows of Signal's Content: each field's number and type, and who writes it.
//
// This follows SignalService.proto as of Signal Desktop 7.83, with the later fields that
// @signalapp/mock-server 27.0.0 has.
//
// Types are listed even where the layer reads nothing. Some parsers go by a field's number and
// ignore its type, so a field of the wrong type could show them a message that we never saw. So
// could a number that is too long for its field, which they cut or read past.
#pragma once

#include "signal/content/protobuf.hpp"

namespace pqwrap::signal::schema {

enum class Type : std::uint8_t {
  number,  // A varint of 32 bits: an enum and a bool too.
  wide_number,
  number_list,  // Packed or not.
  wide_number_list,
  fixed64,
  float_list,  // Packed or not.
  bytes,       // A string too.
  message,
};

// What a field that is set makes of the Content.
enum class Effect : std::uint8_t {
  none,
  action,    // It holds nothing that a user wrote, but changes what the reader sees.
  authored,  // A user wrote it, or chose to send it.
};

struct Message;

struct FieldType {
  std::uint32_t number = 0;
  std::string_view name;
  Type type = Type::number;
  const Message* message = nullptr;
  Effect effect = Effect::none;
  bool exclusive = false;  // Given two such fields of one message, parsers differ on which counts.
};

struct Message {
  std::initializer_list<FieldType> fields;
  bool closed = false;  // A field that is not listed may be a new kind of message.

  // Null if the number is not listed.
  [[nodiscard]] const FieldType* find(std::uint32_t number) const;
};

// The messages and fields that the layer reads or writes.

namespace content {
extern const Message message;
inline constexpr std::uint32_t data = 1, sync = 2, null = 4, receipt = 5, typing = 6,
                               sender_key = 7, story = 9, pni_signature = 10, edit = 11;
}  // namespace content

namespace data {
extern const Message message;
inline constexpr std::uint32_t body = 1, attachment = 2, flags = 4, timer = 5, profile_key = 6,
                               timestamp = 7, quote = 8, preview = 10, group = 15, reaction = 16,
                               deletion = 17, ranges = 18, story_context = 21, timer_version = 23,
                               poll_end = 25, vote = 26, pin = 27, unpin = 28, admin_deletion = 29;
inline constexpr std::uint64_t profile_key_flag = 4;
}  // namespace data

namespace edit {
inline constexpr std::uint32_t target = 1, data = 2;
}
namespace deletion {
inline constexpr std::uint32_t target = 1;
}
namespace admin_deletion {
inline constexpr std::uint32_t author = 1, target = 2;
}
namespace reaction {
inline constexpr std::uint32_t author = 4, target = 5, binary_author = 6;
}
namespace poll_end {
inline constexpr std::uint32_t target = 1;
}
// How a vote, a pin and its removal name their message.
namespace pointer {
inline constexpr std::uint32_t author = 1, target = 2;
}
namespace quote {
inline constexpr std::uint32_t target = 1, author = 5, type = 7, binary_author = 8;
}
namespace group {
inline constexpr std::uint32_t master_key = 1, revision = 2;
}
namespace receipt {
inline constexpr std::uint32_t type = 1, timestamps = 2;
inline constexpr std::uint64_t delivery = 0;
}  // namespace receipt
namespace typing {
inline constexpr std::uint32_t group_id = 3;
}
namespace pni_signature {
inline constexpr std::uint32_t pni = 1;
}
namespace story {
inline constexpr std::uint32_t group = 2, file = 3, text = 4;
}
namespace story_text {
inline constexpr std::uint32_t text = 1;
}

namespace attachment {
extern const Message message;
inline constexpr std::uint32_t cdn_id = 1, content_type = 2, key = 3, size = 4, digest = 6,
                               file_name = 7, width = 9, height = 10, caption = 11, blur_hash = 12,
                               upload_time = 13, cdn_number = 14, cdn_key = 15, chunk_size = 17,
                               incremental_mac = 19, client_uuid = 20;
}  // namespace attachment

// What our own devices tell each other.

namespace sync {
inline constexpr std::uint32_t sent = 1, view_once_opened = 11, request_response = 14,
                               delete_for_me = 22, backfill_request = 24, backfill = 25;
}

// A transcript of a message that another of our devices sent.
namespace sent {
inline constexpr std::uint32_t number = 1, timestamp = 2, data = 3, timer_start = 4, statuses = 5,
                               is_update = 6, destination = 7, story = 8, story_recipients = 9,
                               edit = 10, binary_destination = 12;
}
namespace delivery_status {
inline constexpr std::uint32_t destination = 3, binary_destination = 6;
}
namespace story_recipient {
inline constexpr std::uint32_t destination = 1, binary_destination = 5;
}

// The user's answer to a message request.
namespace request_response {
inline constexpr std::uint32_t number = 1, account = 2, group_id = 3, type = 4, binary_account = 5;
inline constexpr std::uint64_t delete_type = 2, block_and_delete_type = 4;
}  // namespace request_response

namespace delete_for_me {
inline constexpr std::uint32_t messages = 1, conversation = 2, local_conversation = 3,
                               attachment = 4;
// Within each of those.
inline constexpr std::uint32_t thread = 1, target = 2;
}  // namespace delete_for_me

// A request for the attachments of a message, and its answer.
namespace backfill {
inline constexpr std::uint32_t target = 1, thread = 2, files = 3;
// Within the files, and within each of them.
inline constexpr std::uint32_t file = 1, pointer = 1;
}  // namespace backfill

namespace view_once_opened {
inline constexpr std::uint32_t timestamp = 2, author = 3, binary_author = 4;
}

// How those name a conversation and a message.
namespace thread {
inline constexpr std::uint32_t service_id = 1, group_id = 2, number = 3, binary_service_id = 4;
}
namespace message_id {
inline constexpr std::uint32_t author = 1, number = 2, timestamp = 3, binary_author = 4;
}

}  // namespace pqwrap::signal::schema
