// The Signal layer: what happens to Content on its way into and out of libsignal.
//
// An error means that the store failed or the call was wrong, and then nothing has changed. What
// the policy or bad data brings about is in the Report. docs/signal.md states what is promised.
#pragma once

#include "pqwrap/device.hpp"
#include "signal/address.hpp"
#include "signal/content/content.hpp"
#include "signal/host.hpp"

namespace pqwrap::signal {

enum class Mode : std::uint8_t { session, seal };

struct Route {
  Address local;
  Address remote;
  // The remote device's registration id, which changes when it is linked anew. Zero if not known.
  std::uint32_t registration = 0;
};

enum class Outcome : std::uint8_t {
  wrapped,
  stock,
  withheld,    // Sent: a notice, or nothing, went in its place.
  marked,      // Received: shown under a mark.
  refused,     // Sent: nothing may go. Received: nothing is shown.
  unreadable,  // Received: its frame did not open.
};

struct Report {
  Outcome outcome = Outcome::stock;
  Kind kind = Kind::control;
  std::optional<Bytes> content;  // Padded. Absent if the input goes on as it is.
  std::optional<Trust> trust;    // Of the frame received, or of the device wrapped for.
  bool card = false;
  std::optional<Error> problem;       // Why a send is refused, or a frame unreadable.
  std::optional<std::uint64_t> hold;  // For release().
  // If set, the copy must not leave, be shown or be refused until save() has succeeded.
  std::optional<std::uint64_t> unsaved;
};

struct ReceiveOptions {
  Mode mode = Mode::session;
  bool hold = true;  // As in OpenOptions.
};

// `padded` is Content as the host gives it to libsignal, or gets it from there.
[[nodiscard]] Result<Report> send(Device& device, Mode mode, const Route& route, ByteView padded,
                                  const Host& host = {});
[[nodiscard]] Result<Report> receive(Device& device, const ReceiveOptions& options,
                                     const Route& route, ByteView padded, const Host& host = {});

// Waits for the disk, on any thread. One call serves all copies so far: give it the `unsaved` of
// the earliest. signal/saving.hpp has the rule.
[[nodiscard]] Result<> save(Device& device, std::uint64_t first_unsaved);
// As Device::release, but it does not wait for the disk.
[[nodiscard]] Result<> release(Device& device, std::span<const std::uint64_t> holds);

// Takes back the count of a copy that libsignal then failed to encrypt, and sends our card again.
// The key that the copy spent is a gap like that of any lost message.
[[nodiscard]] Result<> retract(Device& device, const Route& route, ByteView padded,
                               Outcome outcome);

// Sender keys: one ciphertext for a whole group, whose recipients show only afterwards.
[[nodiscard]] Result<Report> send_by_sender_key(Device& device, ByteView padded,
                                                const Host& host = {});
// `accounts` has one entry for each recipient device.
// Gives what a Report's `unsaved` would.
[[nodiscard]] Result<std::optional<std::uint64_t>> note_recipients(
    Device& device, ByteView group_id, std::span<const std::string> accounts);
[[nodiscard]] Result<Report> receive_by_sender_key(Device& device, const Address& sender,
                                                   ByteView padded, const Host& host = {});

}  // namespace pqwrap::signal
