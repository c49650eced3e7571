#pragma once

#include <map>

#include "chat/outbox.hpp"
#include "chat/pastes.hpp"
#include "io/terminal.hpp"
#include "pqwrap/device.hpp"

namespace pqwrap::cli {

// What a chat does with keys and contacts. It lasts while the home is unlocked.
class Conversation {
 public:
  // Puts a message on the screen, under a label that names its sender.
  using Show = std::function<void(std::string_view label, std::string_view text)>;

  // A single name may be new. Several must all be contacts.
  Conversation(Device device, std::vector<std::string> names, Outbox& outbox,
               const Console& console);

  // Whether the other side has yet to be pinned.
  [[nodiscard]] bool needs_card() const;
  // Says what each pair should do next, where that has changed.
  void guide();

  void send_card();
  void send(std::string_view line);
  void receive(const Pastes::Found& found, const Show& show);
  void verify(const AskForLine& read);

 private:
  [[nodiscard]] std::vector<Contact> contacts() const;
  void take_cards(std::span<const Result<Bytes>> cards, bool alone);
  Result<> open(ByteView message, const Show& show);

  Device device_;
  std::vector<std::string> names_;
  Outbox* outbox_;
  const Console* console_;
  std::map<std::string, std::string> advice_;  // The last that was given, by contact.
};

}  // namespace pqwrap::cli
