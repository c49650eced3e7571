#include "wire/armor_parts.hpp"

#include "wire/armor_digits.hpp"
#include "wire/armor_limits.hpp"
#include "wire/writer.hpp"

namespace pqwrap::wire {
namespace {

constexpr std::size_t part_header_size = 1 + 4 + 2 + 2;

std::uint32_t crc_of(ByteView object) {
  ArmorCheck check;
  check.add(object);
  return static_cast<std::uint32_t>(check.value());
}

std::string subject_of(Type type) {
  if (type == Type::card) return "the card";
  return type == Type::backup ? "the backup" : "the message";
}

// As in "parts 1, 3 and 5 to 9 of 12 are missing".
std::string name_missing(const std::map<std::uint16_t, Bytes>& present, std::size_t count) {
  std::vector<std::string> ranges;
  std::size_t first = 1;
  const auto add_up_to = [&](std::size_t end) {
    if (end - first > 2) {
      ranges.push_back(std::to_string(first) + " to " + std::to_string(end - 1));
    } else {
      for (; first < end; ++first) ranges.push_back(std::to_string(first));
    }
    first = end + 1;
  };
  for (const auto& [number, slice] : present) add_up_to(number);
  add_up_to(count + 1);

  const bool one = count - present.size() == 1;
  std::string text = one ? "part " : "parts ";
  for (const std::string& range : ranges) {
    if (&range != &ranges.front()) text += &range == &ranges.back() ? " and " : ", ";
    text += range;
  }
  return text + " of " + std::to_string(count) + (one ? " is missing" : " are missing");
}

}  // namespace

Result<std::vector<Bytes>> split_into_parts(ByteView object, std::size_t part_size) {
  const Type type = TRY(type_of(object));
  const std::size_t room = part_size - part_header_size;
  const std::size_t count = (object.size() + room - 1) / room;
  if (object.size() > limits::split_object || count > limits::parts) {
    return fail(Errc::too_large, subject_of(type) + " is too long to go in parts",
                "send it as a file");
  }
  const std::uint32_t crc = crc_of(object);
  std::vector<Bytes> parts(count);
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t start = object.size() * index / count;
    const std::size_t end = object.size() * (index + 1) / count;
    Writer writer(parts[index]);
    writer.u8(std::to_underlying(type)).u32(crc).u16(static_cast<std::uint16_t>(count));
    writer.u16(static_cast<std::uint16_t>(index + 1)).bytes(object.subspan(start, end - start));
  }
  return parts;
}

Result<Bytes> PartJoiner::Unfinished::join() const {
  const std::string subject = subject_of(id.type);
  if (slices.size() < id.count) {
    return fail(Errc::truncated, subject + " is incomplete: " + name_missing(slices, id.count),
                "give all of its parts together, in any order");
  }
  Bytes object;
  for (const auto& [number, slice] : slices) Writer(object).bytes(slice);
  if (!object.empty() && crc_of(object) == id.crc) return object;
  return fail(Errc::malformed, subject + " is damaged: its parts do not fit together",
              "ask for it again");
}

std::vector<Result<Bytes>> PartJoiner::add(ByteView part) {
  const auto object = file(part);
  if (!object) return {std::unexpected(object.error())};
  std::vector<Result<Bytes>> results;
  if (*object != unfinished_.end() && (*object)->slices.size() == (*object)->id.count) {
    results.push_back(close(*object));
  }
  while (unfinished_.size() > limits::unfinished_objects || held_size_ > limits::held_armor) {
    results.push_back(close(unfinished_.begin()));
  }
  return results;
}

std::vector<Result<Bytes>> PartJoiner::finish() {
  std::vector<Result<Bytes>> errors;
  while (!unfinished_.empty()) errors.push_back(close(unfinished_.begin()));
  return errors;
}

Result<std::deque<PartJoiner::Unfinished>::iterator> PartJoiner::file(ByteView part) {
  Reader reader(part, "a part");
  ObjectId id{.type = TRY(type_of(TRY(reader.bytes(1))))};
  id.crc = TRY(reader.u32());
  id.count = TRY(reader.u16());
  const std::uint16_t number = TRY(reader.u16());
  if (number == 0 || number > id.count || id.count > limits::parts) {
    return reader.reject("has an impossible number");
  }
  if (std::ranges::contains(finished_, id)) return unfinished_.end();

  auto object = std::ranges::find(unfinished_, id, &Unfinished::id);
  if (object == unfinished_.end()) object = unfinished_.insert(object, {.id = id});
  const ByteView slice = reader.rest();
  if (object->slices.try_emplace(number, slice.begin(), slice.end()).second) {
    object->size += slice.size();
    held_size_ += slice.size();
  }
  return object;
}

Result<Bytes> PartJoiner::close(const std::deque<Unfinished>::iterator& object) {
  Result<Bytes> joined = object->join();
  if (joined) finished_.push_back(object->id);
  if (finished_.size() > limits::finished_objects) finished_.pop_front();
  held_size_ -= object->size;
  unfinished_.erase(object);
  return joined;
}

}  // namespace pqwrap::wire
