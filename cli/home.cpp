#include "home.hpp"

#include "io/console.hpp"
#include "io/passphrase.hpp"
#include "text.hpp"

namespace pqwrap::cli {

std::filesystem::path home_path(const Arguments& arguments) {
  if (const auto given = arguments.value(option::home)) {
    // To the library, an empty home is one in memory.
    if (given->empty()) arguments.reject("the name of --home is empty");
    return *given;
  }
  if (std::string home = environment("PQWRAP_HOME"); !home.empty()) return home;
  const std::filesystem::path data = environment("XDG_DATA_HOME");
  if (data.is_absolute()) return data / "pqwrap";
  const std::filesystem::path user = environment("HOME");
  if (!user.empty()) return user / ".local/share/pqwrap";
  throw Failure(Errc::no_home, "HOME is not set", "name a folder with --home");
}

Device load_device(const Arguments& arguments) {
  const std::filesystem::path home = home_path(arguments);
  Result<Device> device = Device::load({.home = home});
  // Whoever gives a passphrase expects a protected home, and must hear if this one is not. But
  // completion gives an empty one with --names, only so that it is never asked.
  const bool given = !arguments.has(option::names) && (arguments.has(option::passphrase_file) ||
                                                       arguments.has(option::passphrase_command));
  if (device ? given : device.error().code == Errc::passphrase_required) {
    PassphraseSource::of_home(arguments).existing([&](std::string_view passphrase) {
      Result<Device> unlocked = Device::load({.home = home, .passphrase = passphrase});
      if (passphrase.starts_with(' ') || passphrase.ends_with(' ')) {
        unlocked = hinted(std::move(unlocked), Errc::wrong_passphrase,
                          "it starts or ends with a space, which counts as part of it");
      }
      device = must(std::move(unlocked));
    });
  }
  if (!device && device.error().code == Errc::no_home) {
    throw Failure(Errc::no_home, concat("there is no identity in ", shell_word(home.string())),
                  "make one with: pqwrap init --name NAME, or name another folder with --home");
  }
  return must(std::move(device));
}

std::optional<std::string> similar_contact(const Device& device, const std::string& name) {
  std::vector<std::string> names;
  for (Contact& known : must(device.contacts())) names.push_back(std::move(known.name));
  return closest(name, names);
}

Contact contact_named(const Device& device, const std::string& name) {
  Result<Contact> contact = device.contact(name);
  if (contact || contact.error().code != Errc::unknown_contact) return must(std::move(contact));

  const auto meant = similar_contact(device, name);
  throw Failure(Errc::unknown_contact, concat("there is no contact ", shell_word(name)),
                meant ? concat("did you mean ", shell_word(*meant), "?")
                      : concat("pin their card with: pqwrap add ", shell_word(name)));
}

}  // namespace pqwrap::cli
