#include "commands/verify.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "describe.hpp"
#include "home.hpp"
#include "io/terminal.hpp"
#include "json.hpp"
#include "notices.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

using Lines = std::vector<std::string>;

// Digits stand apart from names, which in some scripts would turn the groups around.
void add_half(const SafetyLine& half, Lines& lines) {
  constexpr std::size_t row_size = std::size_t{4} * 6;  // Four groups of five, with their spaces.
  lines.push_back(concat("  ", quoted_name(half.identity)));
  for (std::size_t start = 0; start < half.digits.size(); start += row_size) {
    lines.push_back(concat("    ", half.digits.substr(start, row_size - 1)));
  }
}

void show(const Contact& contact, std::span<const SafetyNumber> numbers, const Console& console) {
  Lines lines;
  for (const SafetyNumber& number : numbers) {
    const ContactDevice& device = device_of(contact, number.fingerprint);
    lines.push_back(concat("Safety number with ", contact.name, ", device ",
                           short_fingerprint(device.identity), " (", to_string(device.trust),
                           "):"));
    lines.emplace_back();
    add_half(number.first, lines);
    add_half(number.second, lines);
    lines.emplace_back();
  }
  console.report(lines, json::safety_numbers(contact, numbers));
}

std::vector<SafetyNumber> chosen_numbers(const Arguments& arguments, const Device& device,
                                         const Contact& contact) {
  std::vector<SafetyNumber> numbers = must(device.safety_numbers(contact.name));
  if (const auto fingerprint = arguments.value(option::device)) {
    const std::string& chosen = device_of(contact, *fingerprint).identity.fingerprint;
    std::erase_if(numbers,
                  [&](const SafetyNumber& number) { return number.fingerprint != chosen; });
  }
  if (numbers.empty()) throw Failure(Errc::no_card, concat(contact.name, " has no pinned device"));
  return numbers;
}

std::string figures_of(std::string text) {
  std::erase_if(text, [](char symbol) { return symbol < '0' || symbol > '9'; });
  return text;
}

Failure not_verified(std::string message) {
  return {Errc::untrusted_sender, std::move(message),
          "if the numbers differ, one of you has pinned someone else's card: remove the contact, "
          "and exchange cards another way"};
}

// The number that --match or --yes confirms.
const SafetyNumber& confirmed_number(const Arguments& arguments,
                                     std::span<const SafetyNumber> numbers) {
  if (arguments.has(option::yes)) {
    if (numbers.size() > 1) arguments.reject("there are several devices; choose one with --device");
    return numbers.front();
  }
  const std::string given = figures_of(arguments.required(option::match));
  for (const SafetyNumber& number : numbers) {
    if (figures_of(digits_of(number)) == given) return number;
  }
  throw not_verified("that is not the safety number");
}

void record(Device& device, const Contact& contact, const SafetyNumber& number,
            const Console& console) {
  must(device.verify(contact.name, number.fingerprint));
  console.done(concat("verified ", describe(device_of(contact, number.fingerprint).identity),
                      " of ", contact.name),
               json::safety_numbers(contact_named(device, contact.name), {&number, 1}));
}

// A key that has a voucher may be verified on its word alone, which a retirement takes back.
bool is_surely_compared(const Device& device, const Contact& contact, const std::string& key) {
  const auto is_vouched_for = [&](const Vouching& known) {
    return known.contact == contact.name && known.fingerprint == key && !known.vouched_by.empty();
  };
  return device_of(contact, key).trust == Trust::verified &&
         std::ranges::none_of(must(device.vouches()), is_vouched_for);
}

void ask_about_each(Device& device, const Contact& contact, std::span<const SafetyNumber> numbers,
                    const Console& console, const AskForLine& read = ask_for_line) {
  bool declined = false;
  for (const SafetyNumber& number : numbers) {
    show(contact, {&number, 1}, console);
    if (is_surely_compared(device, contact, number.fingerprint)) continue;
    if (ask("Read it to each other, on a call or in person. Do both see these names and digits?",
            read)) {
      record(device, contact, number, console);
    } else {
      declined = true;
    }
  }
  if (declined) throw not_verified("the safety number was not confirmed");
}

}  // namespace

void compare_safety_numbers(Device& device, const Contact& contact, const Console& console,
                            const AskForLine& read) {
  ask_about_each(device, contact, must(device.safety_numbers(contact.name)), console, read);
}

int run::verify(const Arguments& arguments, const Console& console) {
  arguments.forbid_together(option::match, option::yes);
  Device device = load_device(arguments);
  const Contact contact = contact_named(device, arguments.required(operand::contact));
  const std::vector<SafetyNumber> numbers = chosen_numbers(arguments, device, contact);
  mention_waiting_keys(device, {&contact, 1}, console);
  if (arguments.has(option::match) || arguments.has(option::yes)) {
    record(device, contact, confirmed_number(arguments, numbers), console);
  } else if (can_ask(console)) {
    ask_about_each(device, contact, numbers, console);
  } else {
    show(contact, numbers, console);
    console.hint("this records nothing; once you have compared it, add --yes or --match DIGITS");
  }
  return 0;
}

}  // namespace pqwrap::cli
