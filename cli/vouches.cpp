#include "vouches.hpp"

#include <algorithm>

#include "describe.hpp"
#include "failure.hpp"
#include "home.hpp"
#include "json.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

std::string shortened(const std::string& fingerprint) {
  return short_fingerprint({.fingerprint = fingerprint});
}

std::string list_of_keys(std::span<const std::string> fingerprints) {
  std::vector<std::string> shown;
  for (const std::string& fingerprint : fingerprints) shown.push_back(shortened(fingerprint));
  return joined(shown, " and ");
}

std::string contradiction(std::string_view contact) {
  return concat("the devices of ", contact, " contradict each other, so one may be stolen");
}

std::string way_out(std::string_view contact) {
  return concat(
      "nothing is sent until you call them, and compare the number of a device that they "
      "still have: pqwrap verify ",
      shell_word(contact), " --device FINGERPRINT");
}

std::string dispute_line(std::string_view contact) {
  return concat(contradiction(contact), "; ", way_out(contact));
}

bool is_written_to(const Contact& contact, std::string_view fingerprint) {
  return std::ranges::any_of(contact.devices, [&](const ContactDevice& device) {
    return device.identity.fingerprint == fingerprint && device.trust != Trust::changed;
  });
}

std::string still_in_use(std::string_view contact, const std::string& fingerprint) {
  return concat("your messages still go to it; ask them, and if it is lost: pqwrap remove ",
                shell_word(contact), " --device ", shortened(fingerprint));
}

std::string news_line(const News& news) {
  const std::string device = concat("the device ", describe(news.device), " of ", news.contact);
  switch (news.change) {
    case Change::vouched:
      return concat(describe(news.by), " vouches for ", device, "; your messages now go to it too");
    case Change::retired:
      return concat(describe(news.by), " has retired ", device, "; nothing more is sent to it");
    case Change::dropped:
      return concat(device,
                    " was trusted on the word of a retired one; nothing more is sent to it");
    case Change::disputed:
      return dispute_line(news.contact);
    case Change::reported:
      return concat(describe(news.by), ", which you have under another name, says that ", device,
                    " is retired; ", still_in_use(news.contact, news.device.fingerprint));
  }
  return {};
}

}  // namespace

std::vector<std::string> own_device_lines(const OwnDevices& own, const Identity& self) {
  std::vector<std::string> lines;
  lines.reserve(own.linked.size());
  for (const Identity& linked : own.linked) {
    lines.push_back(concat("linked device: ", describe(linked)));
  }
  for (const Identity& doubted : own.doubted) {
    lines.push_back(concat("retired by another of your devices: ", describe(doubted)));
  }
  for (const std::string& retired : own.retired) {
    lines.push_back(concat("retired device: ", shortened(retired),
                           retired == self.fingerprint ? " (this one)" : ""));
  }
  // Nothing is wrapped for a retired device, so no acknowledgement can reach it.
  const std::string_view told = std::ranges::contains(own.retired, self.fingerprint)
                                    ? "told, but cannot answer a retired device: ask them"
                                    : "told, but has not answered";
  for (const Unheard& unheard : own.unheard) {
    lines.push_back(concat("not heard yet: ", unheard.contact, ", device ",
                           short_fingerprint(unheard.device), " (",
                           unheard.sent ? told : "write to them", ")"));
  }
  return lines;
}

std::vector<std::string> vouching_lines(const Contact& contact, std::span<const Vouching> vouches) {
  std::vector<std::string> lines;
  bool disputed = false;
  for (const Vouching& key : vouches) {
    if (key.contact != contact.name) {
      if (key.retired_by.empty() || !is_written_to(contact, key.fingerprint)) continue;
      lines.push_back(concat("  warning: ", key.contact, " says that ", shortened(key.fingerprint),
                             " is retired; ", still_in_use(contact.name, key.fingerprint)));
      continue;
    }
    disputed = key.disputed;
    const bool is_retired = !key.retired_by.empty();
    if (!is_retired && key.vouched_by.empty()) continue;
    lines.push_back(
        concat(is_retired ? "  retired: " : "  vouched for: ", shortened(key.fingerprint), ", by ",
               list_of_keys(is_retired ? key.retired_by : key.vouched_by)));
  }
  if (disputed) lines.push_back(concat("  warning: ", dispute_line(contact.name)));
  return lines;
}

std::optional<std::string> retired_without_card(const Device& device, const Contact& contact,
                                                std::string_view typed) {
  for (const ContactDevice& known : contact.devices) {
    if (has_fingerprint(known.identity, typed)) return std::nullopt;
  }
  for (const Vouching& key : must(device.vouches())) {
    if (key.contact == contact.name && has_fingerprint({.fingerprint = key.fingerprint}, typed)) {
      return key.fingerprint;
    }
  }
  return std::nullopt;
}

std::optional<std::string> why_distrusted(const Device& device, const Origin& origin) {
  if (origin.trust != Trust::changed || !origin.device) return std::nullopt;
  for (const Vouching& key : must(device.vouches())) {
    if (key.contact != origin.sender || key.fingerprint != origin.device->fingerprint) continue;
    if (key.disputed) return dispute_line(key.contact);
    if (key.retired_by.empty()) return std::nullopt;
    return concat("this key was retired by ", list_of_keys(key.retired_by),
                  ", so the message may be a thief's");
  }
  return std::nullopt;
}

void mention_news(Device& device, const Console& console) {
  // The message is out by now, and unread news keeps for the next one.
  for (const News& news : device.take_news().value_or(std::vector<News>())) {
    console.note(news_line(news), json::news(news),
                 news.change == Change::disputed || news.change == Change::reported
                     ? Tone::bad
                     : Tone::doubtful);
  }
}

void refuse_disputed(const Device& device, std::span<const Contact> contacts) {
  for (const Contact& contact : contacts) {
    // In a dispute none is trusted. Looking at that first spares a search through all contacts.
    const auto distrusted =
        std::ranges::count(contact.devices, Trust::changed, &ContactDevice::trust);
    if (distrusted < std::ssize(contact.devices)) continue;
    for (const Vouching& key : must(device.vouches())) {
      if (!key.disputed || key.contact != contact.name) continue;
      throw Failure(Errc::identity_changed, contradiction(contact.name), way_out(contact.name));
    }
  }
}

void insist_on_verified(const Device& device, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const Contact contact = contact_named(device, name);
    const auto other = std::ranges::find(contact.devices, Trust::pinned, &ContactDevice::trust);
    if (other == contact.devices.end()) continue;
    throw Failure(
        Errc::untrusted_sender,
        concat("the device ", describe(other->identity), " of ", contact.name, " is not verified"),
        concat("call them and run: pqwrap verify ", shell_word(contact.name)));
  }
}

}  // namespace pqwrap::cli
