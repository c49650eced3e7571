#include "describe.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "failure.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// People check keys by what is shown, and 64 bits could be matched. Those do to pick one out.
constexpr std::size_t shown_digits = 32;
constexpr std::size_t fewest_digits = 16;

}  // namespace

std::string short_fingerprint(const Identity& identity) {
  return identity.fingerprint.substr(0, shown_digits);
}

bool has_fingerprint(const Identity& identity, std::string_view typed) {
  return typed.size() >= fewest_digits &&
         ::strncasecmp(identity.fingerprint.c_str(), typed.data(), typed.size()) == 0;
}

const ContactDevice& device_of(const Contact& contact, std::string_view fingerprint) {
  for (const ContactDevice& device : contact.devices) {
    if (has_fingerprint(device.identity, fingerprint)) return device;
  }
  throw Failure(Errc::unknown_contact,
                concat(contact.name, " has no device with the fingerprint ", fingerprint),
                concat("give 16 digits or more, from: pqwrap contacts ", shell_word(contact.name)));
}

std::string quoted_name(const Identity& identity) {
  std::string quoted = "\"";
  for (const char symbol : identity.name) {
    if (symbol == '"' || symbol == '\\') quoted += '\\';
    quoted += symbol;
  }
  return identity.name.empty() ? "(no name)" : quoted + '"';
}

std::string describe(const Identity& identity) {
  return concat(short_fingerprint(identity), " ", to_string(identity.kem), " ",
                quoted_name(identity));
}

std::string accept_command(const Identity& identity, std::string_view contact) {
  return concat("pqwrap accept ", short_fingerprint(identity), " --as ", shell_word(contact));
}

KindInWords in_words(Kind kind) {
  if (kind == Kind::card) return {.noun = "card", .command = "pqwrap add NAME"};
  if (kind == Kind::backup) return {.noun = "backup", .command = "pqwrap restore"};
  if (kind == Kind::link_bundle) return {.noun = "link bundle", .command = "pqwrap link"};
  return {.noun = "message", .command = "pqwrap open"};
}

std::string digits_of(const SafetyNumber& number) {
  return concat(number.first.digits, " ", number.second.digits);
}

std::optional<Kem> kem_of(const Inspection& inspection) {
  if (inspection.identity) return inspection.identity->kem;
  const auto& all = inspection.recipients;
  const bool alike =
      std::ranges::adjacent_find(all, std::not_equal_to(), &Recipient::kem) == all.end();
  return alike && !all.empty() ? all.front().kem : std::nullopt;
}

std::string format_time(Time time, const char* pattern) {
  const std::time_t seconds = time.time_since_epoch().count();
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

}  // namespace pqwrap::cli
