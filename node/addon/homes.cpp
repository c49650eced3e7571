// The calls that may stretch a passphrase. Each reads its arguments into a job that owns copies of
// them, which then runs either at once or on the thread pool.
#include <filesystem>

#include "arguments.hpp"
#include "handle.hpp"
#include "module.hpp"
#include "results.hpp"
#include "worker.hpp"

namespace pqwrap::addon {
namespace {

template <auto read_job>
Napi::Value now(Call call) {
  return reply(call.Env(), read_job(call)());
}

// Absolute, since the working directory may change before the job runs.
std::filesystem::path home_of(Napi::Value value) {
  const std::string path = text(value, "the home");
  // To the core, an empty path means a device in memory, which would be lost at exit.
  if (path.empty() || path.contains('\0')) refuse("the home", "a path");
  return std::filesystem::absolute(path);
}

std::filesystem::path optional_home_of(Napi::Value value) {
  return is_absent(value) ? std::filesystem::path() : home_of(value);
}

Input passphrase_of(Napi::Value value) { return Input::exact(value, "the passphrase").copied(); }

std::optional<Input> optional_passphrase_of(Napi::Value value) {
  if (is_absent(value)) return std::nullopt;
  return passphrase_of(value);
}

std::optional<std::string_view> view_of(const std::optional<Input>& passphrase) {
  return passphrase.transform([](const Input& input) { return text_of(input.view()); });
}

auto create(Call call) {
  const auto kem_name = optional_text(call[1], "the KEM");
  return [name = optional_text(call[0], "the name").value_or(""),
          kem = kem_name ? must(parse_kem(*kem_name)) : CreateOptions().kem,
          home = optional_home_of(call[2]), passphrase = optional_passphrase_of(call[3])] {
    return Device::create(
        {.name = name, .kem = kem, .home = home, .passphrase = view_of(passphrase)});
  };
}

auto load(Call call) {
  return [home = home_of(call[0]), passphrase = optional_passphrase_of(call[1])] {
    return Device::load({.home = home, .passphrase = view_of(passphrase)});
  };
}

auto restore(Call call) {
  return [backup = Input::bytes_or_text(call[0], "the backup").copied(),
          backup_passphrase = Input::exact(call[1], "the backup's passphrase").copied(),
          home = optional_home_of(call[2]), passphrase = optional_passphrase_of(call[3]),
          replace = flag(call[4], "replace")] {
    return Device::restore(backup.view(), {.backup_passphrase = text_of(backup_passphrase.view()),
                                           .home = home,
                                           .passphrase = view_of(passphrase),
                                           .replace = replace});
  };
}

auto backup(Call call) {
  return [device = device_of(call), passphrase = passphrase_of(call[1])] {
    return device->backup(text_of(passphrase.view()));
  };
}

auto set_passphrase(Call call) {
  // A forgotten argument must not take the protection off.
  if (call[1].IsUndefined()) refuse("the passphrase", "given, or null to remove it");
  return [device = device_of(call), passphrase = optional_passphrase_of(call[1])] {
    return device->set_passphrase(view_of(passphrase));
  };
}

}  // namespace

void define_homes(Napi::Object exports) {
  define(exports, "create", now<create>);
  define(exports, "createAsync", later<create>);
  define(exports, "load", now<load>);
  define(exports, "loadAsync", later<load>);
  define(exports, "restore", now<restore>);
  define(exports, "restoreAsync", later<restore>);
  define(exports, "backup", now<backup>);
  define(exports, "backupAsync", later<backup>);
  define(exports, "setPassphrase", now<set_passphrase>);
  define(exports, "setPassphraseAsync", later<set_passphrase>);
}

}  // namespace pqwrap::addon
