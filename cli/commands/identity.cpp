// The commands that make, show and protect one's own identity.
#include "cards.hpp"
#include "commands/commands.hpp"
#include "describe.hpp"
#include "home.hpp"
#include "io/objects.hpp"
#include "io/output.hpp"
#include "io/passphrase.hpp"
#include "io/terminal.hpp"
#include "json.hpp"
#include "splitter.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// Far above a backup of ten thousand contacts, as text.
constexpr std::size_t largest_backup = std::size_t{512} * 1024 * 1024;

// Spares a person the choosing of a passphrase. The library makes the check that counts.
void refuse_existing_home(const std::filesystem::path& home, std::string hint) {
  const Result<Device> device = Device::load({.home = home});
  if (device || device.error().code == Errc::passphrase_required ||
      device.error().code == Errc::store_damaged) {
    throw Failure(Errc::home_exists,
                  concat(shell_word(home.string()), " already holds an identity"), std::move(hint));
  }
}

PassphraseSource source_for_new_home(const Arguments& arguments) {
  arguments.forbid_together(option::no_passphrase, option::passphrase_file);
  arguments.forbid_together(option::no_passphrase, option::passphrase_command);
  return PassphraseSource::of_home(arguments);
}

std::string ask_for_name(const Console& console) {
  for (;;) {
    const auto name =
        ask_for_line("Your name, as others will see it on your card (it cannot change): ");
    if (!name)
      throw Failure(Errc::invalid_argument, "no name was given",
                    "to do without one, give --name ''");
    const Result<Device> trial = Device::create({.name = *name});
    if (trial && !trial->identity().name.empty()) return *name;
    if (!trial) console.error(trial.error());
  }
}

void announce(const Console& console, std::string_view verb, const Device& device,
              const std::filesystem::path& home) {
  console.done(concat(verb, " the identity ", describe(device.identity()), " in ",
                      shell_word(home.string())),
               json::home(device.identity(), home));
}

// The first byte decides, so a long file of another kind is never read.
void expect_backup(ByteView start) {
  const Result<Inspection> outside = inspect(start);
  if (outside && outside->kind == Kind::backup) return;
  if (!outside && outside.error().code == Errc::unsupported_version) throw Failure(outside.error());
  if (!outside) throw Failure(Errc::wrong_kind, "this is not a backup");
  throw Failure(Errc::wrong_kind,
                concat("this is a ", in_words(outside->kind).noun, ", not a backup"));
}

Bytes read_backup(const Arguments& arguments, const Console& console) {
  Input input(arguments.value(operand::input), console, "the backup");
  Objects objects(input, "backup");
  Bytes backup;
  if (!objects.next()) return backup;
  for (ByteView part = must(objects.read()); !part.empty(); part = must(objects.read())) {
    if (backup.empty()) expect_backup(part);
    backup.insert(backup.end(), part.begin(), part.end());
    if (backup.size() > largest_backup)
      throw Failure(Errc::too_large, "that is too long for a backup");
  }
  return backup;
}

}  // namespace

int run::init(const Arguments& arguments, const Console& console) {
  const std::filesystem::path home = home_path(arguments);
  CreateOptions options{.home = home};
  if (const auto kem = arguments.value(option::kem)) options.kem = must(parse_kem(*kem));
  const PassphraseSource source = source_for_new_home(arguments);
  refuse_existing_home(home, "see it with: pqwrap status, or name another folder with --home");

  std::string name = arguments.value(option::name).value_or("");
  if (!arguments.has(option::name) && can_ask(console)) name = ask_for_name(console);
  options.name = name;
  must(Device::create({.name = name}));  // A bad name shows before a passphrase is chosen.
  const auto passphrase = source.choose_or_decline();
  options.passphrase = expose(passphrase);
  announce(console, "made", must(Device::create(options)), home);
  console.tip(
      "next, talk to someone with: pqwrap chat NAME, or send them the text from: pqwrap card");
  return 0;
}

int run::card(const Arguments& arguments, const Console& /*console*/) {
  std::optional<std::chrono::days> life;
  if (const auto days = arguments.number(option::days)) life.emplace(*days);
  const Splitter splitter(arguments);
  Output output(arguments);
  output.prepare();
  Device device = load_device(arguments);
  output.write(bytes_of(as_one_text(splitter.split(own_card(device, life)))));
  output.finish();
  return 0;
}

int run::backup(const Arguments& arguments, const Console& /*console*/) {
  const PassphraseSource source = PassphraseSource::of_backup(arguments);
  Output output(arguments);
  output.prepare();
  const Device device = load_device(arguments);
  const Bytes backup = must(device.backup(source.choose().expose()));
  const bool as_text = arguments.has(option::armor) || output.is_terminal();
  output.write(as_text ? bytes_of(must(armor(backup))) : backup);
  (void)output.make_durable();  // Nothing is given up for it.
  return 0;
}

int run::restore(const Arguments& arguments, const Console& console) {
  const std::filesystem::path home = home_path(arguments);
  const PassphraseSource backup_source = PassphraseSource::of_backup(arguments);
  const PassphraseSource home_source = source_for_new_home(arguments);
  const bool replace = arguments.has(option::replace);
  if (!replace) refuse_existing_home(home, "to lose it and its sessions, add --replace");

  const Bytes backup = read_backup(arguments, console);
  const Passphrase backup_passphrase = backup_source.existing([&](std::string_view given) {
    // A person hears of a wrong one before choosing the next.
    if (console.attended()) must(Device::restore(backup, {.backup_passphrase = given}));
  });
  const auto passphrase = home_source.choose_or_decline();
  const RestoreOptions options{.backup_passphrase = backup_passphrase.expose(),
                               .home = home,
                               .passphrase = expose(passphrase),
                               .replace = replace};
  announce(console, "restored", must(Device::restore(backup, options)), home);
  console.hint(
      "the old computer stops receiving once you write from this one; to use both, run init here "
      "instead, and then: pqwrap link");
  console.tip("write to each contact first: until then, what they wrap for you will not open");
  console.tip("if you have published a card, replace it: a first message to the old one is lost");
  return 0;
}

int run::passphrase(const Arguments& arguments, const Console& console) {
  arguments.forbid_together(option::no_passphrase, option::new_passphrase_file);
  arguments.forbid_together(option::no_passphrase, option::new_passphrase_command);
  const PassphraseSource source = PassphraseSource::of_change(arguments);
  Device device = load_device(arguments);
  const auto passphrase = source.choose_or_decline();
  must(device.set_passphrase(expose(passphrase)));
  console.done(passphrase ? "the new passphrase is set" : "the home now has no passphrase",
               json::passphrase(passphrase.has_value()));
  return 0;
}

}  // namespace pqwrap::cli
