// Writes armor. armor_reader.cpp reads it.
#include "pqwrap/armor.hpp"

#include "wire/armor_digits.hpp"
#include "wire/armor_parts.hpp"
#include "wire/type.hpp"
#include "wire/writer.hpp"

namespace pqwrap {
namespace {

using wire::armor_line_digits;

std::string_view label_of(wire::Type type) {
  if (type == wire::Type::card) return "CARD";
  return type == wire::Type::backup ? "BACKUP" : "MESSAGE";
}

void write_line(std::string_view line, Bytes& out) {
  wire::Writer(out).bytes(bytes_of(line)).u8('\n');
}

// Takes lines from the front of `digits`, and leaves enough for the last two.
void write_full_lines(std::string& digits, Bytes& out) {
  std::string_view rest = digits;
  for (; rest.size() > 2 * armor_line_digits; rest.remove_prefix(armor_line_digits)) {
    write_line(rest.substr(0, armor_line_digits), out);
  }
  digits.erase(0, digits.size() - rest.size());
}

// The last two lines share what is left, so that neither is as short as a word.
void write_all_lines(std::string& digits, Bytes& out) {
  write_full_lines(digits, out);
  const std::string_view rest = digits;
  const std::size_t last_size = rest.size() > armor_line_digits ? rest.size() / 2 : rest.size();
  if (last_size < rest.size()) write_line(rest.substr(0, rest.size() - last_size), out);
  write_line(rest.substr(rest.size() - last_size), out);
}

// The numbers in the first line are for people. A reader goes by those in `part`.
std::string armor_part(ByteView part, std::size_t number, std::size_t count) {
  Bytes text;
  write_line("BEGIN PQWRAP PART " + std::to_string(number) + " OF " + std::to_string(count), text);
  std::string digits = wire::body_of(part);
  write_all_lines(digits, text);
  write_line("END PQWRAP PART", text);
  return std::string(text_of(text));
}

// The most bytes, in whole groups, that a part's text of so many characters holds.
std::size_t part_capacity(std::size_t characters) {
  constexpr std::string_view markers = "BEGIN PQWRAP PART 999 OF 999\nEND PQWRAP PART\n";
  const std::size_t room = characters - markers.size();
  const std::size_t line_breaks = (room + armor_line_digits) / (armor_line_digits + 1);
  const std::size_t groups = (room - line_breaks) / wire::armor_group_digits;
  return (groups - 1) * wire::armor_group_bytes;  // One group is the check.
}

}  // namespace

class Armorer::State {
 public:
  Result<> update(ByteView object, Bytes& out) {
    if (status_ && label_.empty() && !object.empty()) status_ = begin(object, out);
    if (!status_) return status_;
    encoder_.update(object, digits_);
    write_full_lines(digits_, out);
    return {};
  }

  Result<> finish(Bytes& out) {
    if (status_ && label_.empty()) status_ = fail(Errc::truncated, "there is nothing to armor");
    if (!status_) return status_;
    encoder_.finish(digits_);
    write_all_lines(digits_, out);
    write_line("END PQWRAP " + label_, out);
    status_ = fail(Errc::closed, "the armor has already ended");
    return {};
  }

 private:
  Result<> begin(ByteView object, Bytes& out) {
    label_ = label_of(TRY(wire::type_of(object)));
    write_line("BEGIN PQWRAP " + label_, out);
    return {};
  }

  Result<> status_;
  std::string label_;
  wire::DigitEncoder encoder_;
  std::string digits_;
};

Armorer::Armorer() : state_(std::make_unique<State>()) {}
Armorer::Armorer(Armorer&&) noexcept = default;
Armorer& Armorer::operator=(Armorer&&) noexcept = default;
Armorer::~Armorer() = default;

Result<> Armorer::update(ByteView object, Bytes& out) {
  return guarded([&] { return state_->update(object, out); });
}

Result<> Armorer::finish(Bytes& out) {
  return guarded([&] { return state_->finish(out); });
}

// In Windows-1252 our first bytes are quotes, dashes and bullets, but text follows those.
bool is_binary(ByteView start) {
  const Result<wire::Type> type = wire::type_of(start);
  if (!type && type.error().code != Errc::unsupported_version) return false;
  const auto is_control = [](std::uint8_t byte) {
    return byte < '\t' || (byte > '\r' && byte < ' ');
  };
  const ByteView text(start.begin(), std::ranges::find_if(start, is_control));
  if (type) return !text_of(text).contains("PQWRAP");
  constexpr std::size_t sample_size = 64;
  return text.size() < std::min(start.size(), sample_size);
}

Result<std::string> armor(ByteView object) {
  return guarded([&]() -> Result<std::string> {
    Armorer armorer;
    Bytes text;
    TRY(armorer.update(object, text));
    TRY(armorer.finish(text));
    return std::string(text_of(text));
  });
}

Result<std::vector<std::string>> armor_in_parts(ByteView object, std::size_t characters) {
  return guarded([&]() -> Result<std::vector<std::string>> {
    if (characters < smallest_part_size) {
      return fail(Errc::invalid_argument,
                  "a part needs at least " + std::to_string(smallest_part_size) + " characters");
    }
    std::string whole = TRY(armor(object));
    if (whole.size() <= characters) return std::vector{std::move(whole)};
    const std::vector<Bytes> parts = TRY(wire::split_into_parts(object, part_capacity(characters)));
    std::vector<std::string> texts;
    texts.reserve(parts.size());
    for (const Bytes& part : parts)
      texts.push_back(armor_part(part, texts.size() + 1, parts.size()));
    return texts;
  });
}

}  // namespace pqwrap
