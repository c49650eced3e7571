// link and retire: the commands about the user's own devices.
#include "commands/commands.hpp"
#include "describe.hpp"
#include "failure.hpp"
#include "home.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "io/terminal.hpp"
#include "json.hpp"
#include "pqwrap/armor.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// The largest bundle, as text.
constexpr std::size_t longest_link_input = std::size_t{96} * 1024 * 1024;

// Goes on only with --yes, or if a person says so.
void insist_on_yes(const Arguments& arguments, const Console& console, std::string_view question,
                   Error declined) {
  if (arguments.has(option::confirm)) return;
  const std::optional<bool> yes = ask_beside_input(console, question);
  if (!yes) arguments.reject("there is no terminal to ask on; add --yes");
  if (!*yes) throw Failure(std::move(declined));
}

// As JSON, a script that has not said yes gets the number before its error.
void show_preview(const Arguments& arguments, const Console& console, std::string_view title,
                  const LinkPreview& preview) {
  if (console.json() && arguments.has(option::confirm)) return;
  console.note(concat(title, " ", describe(preview.device)), json::linked(preview));
  if (!console.json()) console.note(concat("link number: ", preview.number), {});
}

// On the old device.
void give_bundle(const Arguments& arguments, const Console& console, Device& device, ByteView card,
                 const LinkPreview& preview) {
  Output output(arguments);
  output.prepare();
  show_preview(arguments, console, "the new device is", preview);
  insist_on_yes(arguments, console,
                "It will get your contacts, and they will trust it as they trust this one. Does "
                "`pqwrap status` there show this fingerprint?",
                {Errc::untrusted_sender, "nothing was linked",
                 "if the fingerprints differ, the card was swapped: bring it over another way"});

  // The bundle comes first, so that a failure leaves no device vouched for that lacks it.
  const bool as_text = arguments.has(option::armor) || output.is_terminal();
  output.write(as_text ? bytes_of(must(armor(preview.bundle))) : preview.bundle);
  output.finish();
  must(device.link(card));
  const std::string line = concat("linked ", describe(preview.device));
  if (arguments.has(option::output)) {
    console.done(line, json::linked(preview));
  } else {
    console.note(line, json::linked(preview));
  }
  console.tip(
      "give the bundle to `pqwrap link` on the new device, which must show the same number");
  console.tip("each contact learns of it from your next message; see who has with: pqwrap status");
}

// On the new device.
void take_bundle(const Arguments& arguments, const Console& console, Device& device,
                 ByteView bundle, const LinkPreview& preview) {
  if (arguments.has(option::output)) arguments.reject("a bundle is taken in, so -o has no use");
  show_preview(arguments, console, "the bundle claims to be from", preview);
  insist_on_yes(arguments, console,
                "Anyone can make a bundle. Did your other device show the same number?",
                {Errc::untrusted_sender, "nothing was linked",
                 "if the numbers differ, the bundle is not the one that it made: make another"});
  must(device.link(bundle));
  console.done(concat("linked to ", describe(preview.device), ", and took its contacts"),
               json::linked(preview));
  console.tip("write to each contact from there first, so that they trust this device");
}

// Names the device in words, or fails if it is none of the user's.
std::string own_device_named(const Device& device, const OwnDevices& own, std::string_view typed) {
  if (has_fingerprint(device.identity(), typed)) {
    return concat("this device itself, ", describe(device.identity()));
  }
  for (const auto* list : {&own.linked, &own.doubted}) {
    for (const Identity& other : *list) {
      if (has_fingerprint(other, typed)) return describe(other);
    }
  }
  for (const std::string& fingerprint : own.retired) {
    const Identity retired{.fingerprint = fingerprint};
    if (has_fingerprint(retired, typed)) return short_fingerprint(retired);
  }
  throw Failure(Errc::unknown_contact, "none of your own devices has that fingerprint",
                "give 16 digits or more, from: pqwrap status");
}

}  // namespace

int run::link(const Arguments& arguments, const Console& console) {
  Input input(arguments.value(operand::input), console, "the card or link bundle");
  Device device = load_device(arguments);
  const std::string text = input.read_all(longest_link_input);
  const LinkPreview preview = must(device.prepare_link(bytes_of(text)));
  (preview.bundle.empty() ? take_bundle : give_bundle)(arguments, console, device, bytes_of(text),
                                                       preview);
  return 0;
}

int run::retire(const Arguments& arguments, const Console& console) {
  const std::string& fingerprint = arguments.required(operand::fingerprint);
  Device device = load_device(arguments);
  const std::string named = own_device_named(device, must(device.own_devices()), fingerprint);
  insist_on_yes(arguments, console, concat("Retire ", named, "? That cannot be undone."),
                {Errc::untrusted_sender, "nothing was retired"});
  must(device.retire(fingerprint));

  const OwnDevices own = must(device.own_devices());
  console.done(concat("retired ", named), json::own_devices(own));
  console.hint(
      "each contact stops writing to it once they open a confirmed message from this "
      "device; see who has not with: pqwrap status");
  if (!own.linked.empty()) console.hint("retire it on your other devices too");
  return 0;
}

}  // namespace pqwrap::cli
