#pragma once

#include <deque>

#include "chat/clipboard.hpp"
#include "io/console.hpp"
#include "splitter.hpp"

namespace pqwrap::cli {

// Hands the user what is to be sent: on the clipboard, a part at a time, or else on the screen.
// It takes only objects and armors them, so no plaintext can get to the clipboard.
class Outbox {
 public:
  Outbox(const Arguments& arguments, const Console& console)
      : splitter_(arguments), clipboard_(arguments), console_(&console) {}

  // Each gets the next number. It waits its turn behind parts that have not been copied yet.
  void add(ByteView object);
  // The next part, if one waits.
  void copy_next();
  // Without a number, these take the last object.
  void copy_again(std::optional<std::size_t> number);
  void show(std::optional<std::size_t> number) const;

 private:
  // Both are counted from zero.
  struct Place {
    std::size_t object;
    std::size_t part;
  };

  [[nodiscard]] std::size_t index_of(std::optional<std::size_t> number) const;
  [[nodiscard]] std::string name_of(const Place& place) const;
  void enqueue(std::size_t object, const std::deque<Place>::iterator& before);

  Splitter splitter_;
  Clipboard clipboard_;
  const Console* console_;
  std::vector<std::vector<std::string>> objects_;  // The parts of each.
  std::deque<Place> waiting_;
  bool explained_ = false;  // That there is no clipboard.
};

}  // namespace pqwrap::cli
