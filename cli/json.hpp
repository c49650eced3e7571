// What --json writes: each a single line of ASCII. The field names are stable.
#pragma once

#include "pqwrap/device.hpp"
#include "pqwrap/message.hpp"

namespace pqwrap::cli::json {

// A contact, with what `status` and `policy` add about it.
struct Protection {
  Contact contact;
  std::vector<Demand> demands;
  std::vector<Identity> silent_devices;
  std::vector<UnhealedDevice> unhealed_devices;
};

[[nodiscard]] std::string error(const Error& error);
[[nodiscard]] std::string skipped(const Error& reason);
[[nodiscard]] std::string opened(const Origin& origin, std::uint64_t size, bool key_kept);
[[nodiscard]] std::string inspection(const Inspection& inspection);

[[nodiscard]] std::string home(const Identity& identity, const std::filesystem::path& home);
[[nodiscard]] std::string passphrase(bool is_set);
[[nodiscard]] std::string settings(const Settings& settings);
[[nodiscard]] std::string status(const Identity& identity, const std::filesystem::path& home,
                                 const Settings& settings, std::span<const Protection> contacts,
                                 std::span<const Stranger> strangers,
                                 std::span<const Vouching> vouches, const OwnDevices& own);

[[nodiscard]] std::string contact(const Contact& contact);
[[nodiscard]] std::string protection(const Protection& protection);
[[nodiscard]] std::string contacts(std::span<const Contact> contacts,
                                   std::span<const Stranger> strangers,
                                   std::span<const Vouching> vouches);
[[nodiscard]] std::string removed(std::string_view name, const std::optional<Identity>& device);
// For a key of which only the fingerprint is known.
[[nodiscard]] std::string removed_key(std::string_view name, std::string_view fingerprint);
[[nodiscard]] std::string safety_numbers(const Contact& contact,
                                         std::span<const SafetyNumber> numbers);

[[nodiscard]] std::string waiting(const Stranger& stranger);
[[nodiscard]] std::string still_reads(std::span<const Identity> devices);
[[nodiscard]] std::string linked(const LinkPreview& preview);
[[nodiscard]] std::string own_devices(const OwnDevices& own);
[[nodiscard]] std::string news(const News& news);

}  // namespace pqwrap::cli::json
