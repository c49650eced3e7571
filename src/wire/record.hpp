// The encoding of stored records. A type takes part by listing its fields, whose order is then a
// stored format:
//
//   static auto fields(auto& self) { return std::tie(self.first, self.second); }
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <tuple>
#include <variant>

#include "base/calendar.hpp"
#include "crypto/secret.hpp"
#include "wire/reader.hpp"
#include "wire/writer.hpp"

namespace pqwrap::wire {

using RecordWriter = Writer<crypto::SecretBytes>;

template <class T>
struct Codec;

template <class T>
void write_field(auto& writer, const T& value) {
  Codec<T>::write(writer, value);
}

template <class T>
[[nodiscard]] Result<> read_field(Reader& reader, T& value) {
  return Codec<T>::read(reader, value);
}

template <std::unsigned_integral Number>
struct Codec<Number> {
  static void write(auto& writer, Number value) { writer.bytes(big_endian(value)); }
  static Result<> read(Reader& reader, Number& value) {
    std::uint64_t sum = 0;
    for (const std::uint8_t byte : TRY(reader.bytes(sizeof(Number)))) sum = (sum << 8U) | byte;
    value = static_cast<Number>(sum);
    return {};
  }
};

template <>
struct Codec<bool> {
  static void write(auto& writer, bool value) { writer.u8(value ? 1 : 0); }
  static Result<> read(Reader& reader, bool& value) {
    const std::uint8_t byte = TRY(reader.u8());
    if (byte > 1) return reader.reject("has an invalid flag");
    value = byte == 1;
    return {};
  }
};

// A stored enumeration has a function is_known(value) in its namespace.
template <class Enum>
  requires std::is_enum_v<Enum>
struct Codec<Enum> {
  static void write(auto& writer, Enum value) { writer.u8(std::to_underlying(value)); }
  static Result<> read(Reader& reader, Enum& value) {
    value = static_cast<Enum>(TRY(reader.u8()));
    if (!is_known(value)) return reader.reject("has an unknown value");
    return {};
  }
};

template <>
struct Codec<Time> {
  static void write(auto& writer, Time time) {
    writer.u64(static_cast<std::uint64_t>(time.time_since_epoch().count()));
  }
  // Version 1.0 stored whatever the clock said, a date before 1970 too.
  static Result<> read(Reader& reader, Time& time) {
    const std::chrono::seconds stored(static_cast<std::int64_t>(TRY(reader.u64())));
    time = std::clamp(Time(stored), Time(), latest_time);
    return {};
  }
};

template <std::size_t Size>
struct Codec<std::array<std::uint8_t, Size>> {
  static void write(auto& writer, ByteView bytes) { writer.bytes(bytes); }
  static Result<> read(Reader& reader, crypto::MutableBytes bytes) {
    std::ranges::copy(TRY(reader.bytes(Size)), bytes.begin());
    return {};
  }
};

template <class Role, std::size_t Size>
struct Codec<crypto::Secret<Role, Size>> {
  static void write(auto& writer, const crypto::Secret<Role, Size>& secret) {
    writer.bytes(secret.expose());
  }
  static Result<> read(Reader& reader, crypto::Secret<Role, Size>& secret) {
    return Codec<std::array<std::uint8_t, Size>>::read(reader, secret.writable());
  }
};

template <>
struct Codec<std::string> {
  static void write(auto& writer, const std::string& text) { writer.sized(bytes_of(text)); }
  static Result<> read(Reader& reader, std::string& text) {
    text = text_of(TRY(reader.sized(reader.remaining())));
    return {};
  }
};

template <class Allocator>
struct Codec<std::vector<std::uint8_t, Allocator>> {
  static void write(auto& writer, ByteView bytes) { writer.sized(bytes); }
  static Result<> read(Reader& reader, std::vector<std::uint8_t, Allocator>& bytes) {
    bytes.clear();
    Writer(bytes).bytes(TRY(reader.sized(reader.remaining())));
    return {};
  }
};

template <class Item, class Allocator>
struct Codec<std::vector<Item, Allocator>> {
  static void write(auto& writer, const std::vector<Item, Allocator>& items) {
    writer.varint(items.size());
    for (const Item& item : items) write_field(writer, item);
  }
  // Grows item by item, so that a false count allocates no more than the input can fill.
  static Result<> read(Reader& reader, std::vector<Item, Allocator>& items) {
    for (std::uint32_t left = TRY(reader.varint()); left > 0; --left) {
      TRY(read_field(reader, items.emplace_back()));
    }
    return {};
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static void write(auto& writer, const std::optional<T>& value) {
    write_field(writer, value.has_value());
    if (value) write_field(writer, *value);
  }
  static Result<> read(Reader& reader, std::optional<T>& value) {
    bool present = false;
    TRY(read_field(reader, present));
    return present ? read_field(reader, value.emplace()) : Result<>();
  }
};

template <class... Choices>
struct Codec<std::variant<Choices...>> {
  static void write(auto& writer, const std::variant<Choices...>& value) {
    writer.u8(static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& choice) { write_field(writer, choice); }, value);
  }
  static Result<> read(Reader& reader, std::variant<Choices...>& value) {
    return read_choice<0>(reader, value, TRY(reader.u8()));
  }

 private:
  template <std::size_t Index>
  static Result<> read_choice(Reader& reader, std::variant<Choices...>& value, std::size_t index) {
    if constexpr (Index == sizeof...(Choices)) {
      return reader.reject("has an unknown state");
    } else {
      return index == Index ? read_field(reader, value.template emplace<Index>())
                            : read_choice<Index + 1>(reader, value, index);
    }
  }
};

template <class Struct>
  requires requires(Struct& value) { Struct::fields(value); }
struct Codec<Struct> {
  static void write(auto& writer, const Struct& value) {
    std::apply([&](const auto&... field) { (write_field(writer, field), ...); },
               Struct::fields(value));
  }
  static Result<> read(Reader& reader, Struct& value) {
    std::optional<Error> error;
    const auto read_one = [&](auto& field) {
      Result<> result = read_field(reader, field);
      if (!result) error = std::move(result).error();
      return !error;
    };
    if (std::apply([&](auto&... field) { return (read_one(field) && ...); }, Struct::fields(value)))
      return {};
    return std::unexpected(std::move(*error));
  }
};

// A record has many small fields, and a vector would zero the room for each before it was written.
class RecordBuffer {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint8_t* begin() { return room_.data(); }
  [[nodiscard]] std::uint8_t* end() { return room_.data() + size_; }
  void resize(std::size_t size) {
    if (size > room_.size()) [[unlikely]] {
      room_.resize(2 * size);
    }
    size_ = size;
  }
  void push_back(std::uint8_t byte) {
    resize(size_ + 1);
    room_[size_ - 1] = byte;
  }
  [[nodiscard]] crypto::SecretBytes finish() && {
    room_.resize(size_);
    return std::move(room_);
  }

 private:
  static constexpr std::size_t usual_size = 1024;

  crypto::SecretBytes room_ = crypto::SecretBytes(usual_size);
  std::size_t size_ = 0;
};

template <class T>
[[nodiscard]] crypto::SecretBytes encode_record(const T& value) {
  RecordBuffer buffer;
  Writer writer(buffer);
  write_field(writer, value);
  return std::move(buffer).finish();
}

template <class T>
[[nodiscard]] Result<T> decode_record(ByteView bytes) {
  Reader reader(bytes, "a stored record");
  T value{};
  Result<> result = read_field(reader, value);
  if (result) result = reader.finish();
  if (!result) return fail(Errc::store_damaged, result.error().message, "restore a backup");
  return value;
}

}  // namespace pqwrap::wire
