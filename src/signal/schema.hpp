// What the layer knows of Signal's Content: field numbers, their types, and who writes them.
//
// Types are listed even where the layer reads nothing. Some parsers go by a field's number and
// ignore its type, so a field of the wrong type could show them a message that we never saw.
#pragma once

#include "signal/protobuf.hpp"

namespace pqwrap::signal::schema {

struct Shape;

struct Child {
  std::uint32_t number;
  const Shape* shape;
};

struct Shape {
  FieldSet numbers;  // Varints.
  FieldSet bytes;    // Strings too.
  FieldSet lists;    // Of varints, packed or not.
  FieldSet fixed64;
  FieldSet floats;  // Packed or not.
  std::initializer_list<Child> children;

  FieldSet authored;    // Something that a user wrote or chose to send.
  FieldSet actions;     // Holds nothing of the kind, but changes what the reader sees.
  FieldSet exclusive;   // With two of these, parsers differ on which counts.
  bool closed = false;  // A field that is not listed may be a new kind of message.
};

// The shapes and fields that the layer reads or writes.
namespace content {
extern const Shape shape;
inline constexpr std::uint32_t data = 1, sync = 2, null = 4, sender_key = 7, story = 9,
                               pni_signature = 10, edit = 11;
}  // namespace content

namespace data {
extern const Shape shape;
inline constexpr std::uint32_t body = 1, attachment = 2, flags = 4, timer = 5, profile_key = 6,
                               timestamp = 7, quote = 8, preview = 10, view_once = 14, group = 15,
                               ranges = 18, story_context = 21, timer_version = 23;
inline constexpr std::uint64_t profile_key_flag = 4;
}  // namespace data

namespace edit {
extern const Shape shape;
inline constexpr std::uint32_t target = 1, data = 2;
}  // namespace edit

namespace sync {
inline constexpr std::uint32_t sent = 1;
}  // namespace sync

// A transcript of a message that another of our devices sent.
namespace sent {
extern const Shape shape;
inline constexpr std::uint32_t number = 1, timestamp = 2, data = 3, timer_start = 4, statuses = 5,
                               is_update = 6, destination = 7, story = 8, edit = 10,
                               binary_destination = 12;
}  // namespace sent

namespace group {
extern const Shape shape;
inline constexpr std::uint32_t master_key = 1, revision = 2;
}  // namespace group

namespace typing {
extern const Shape shape;
inline constexpr std::uint32_t group_id = 3;
}  // namespace typing

namespace attachment {
extern const Shape shape;
inline constexpr std::uint32_t content_type = 2, key = 3, file_name = 7;
// All that fetching and drawing it needs. Not its caption, nor flags that change how it is shown.
inline constexpr FieldSet essentials{1, 3, 4, 6, 9, 10, 12, 13, 14, 15, 17, 19, 20};
}  // namespace attachment

// How a sync message other than a transcript names a conversation.
namespace thread {
extern const Shape shape;
inline constexpr std::uint32_t service_id = 1, group_id = 2, number = 3, binary_service_id = 4;
}  // namespace thread

}  // namespace pqwrap::signal::schema
