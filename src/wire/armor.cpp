// Writes armor. armor_reader.cpp reads it.
#include "pqwrap/armor.hpp"

#include "wire/armor_digits.hpp"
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

}  // namespace

class Armorer::State {
 public:
  Result<> update(ByteView object, Bytes& out) {
    if (status_ && label_.empty() && !object.empty()) status_ = begin(object, out);
    if (!status_) return status_;
    encoder_.update(object, digits_);
    write_full_lines(out);
    return {};
  }

  Result<> finish(Bytes& out) {
    if (status_ && label_.empty()) status_ = fail(Errc::truncated, "there is nothing to armor");
    if (!status_) return status_;
    encoder_.finish(digits_);
    write_full_lines(out);
    write_last_lines(out);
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

  void write_full_lines(Bytes& out) {
    std::string_view rest = digits_;
    for (; rest.size() > 2 * armor_line_digits; rest.remove_prefix(armor_line_digits)) {
      write_line(rest.substr(0, armor_line_digits), out);
    }
    digits_.erase(0, digits_.size() - rest.size());
  }

  // The last two lines share what is left, so that neither is as short as a word.
  void write_last_lines(Bytes& out) const {
    const std::string_view rest = digits_;
    const std::size_t last_size = rest.size() > armor_line_digits ? rest.size() / 2 : rest.size();
    if (last_size < rest.size()) write_line(rest.substr(0, rest.size() - last_size), out);
    write_line(rest.substr(rest.size() - last_size), out);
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

}  // namespace pqwrap
