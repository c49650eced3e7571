// The screen and the keyboard of a chat. chat/conversation.cpp does the rest.
#include <unistd.h>

#include <charconv>

#include "chat/conversation.hpp"
#include "commands/commands.hpp"
#include "home.hpp"
#include "io/line_editor.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

using Entry = LineEditor::Entry;

constexpr std::uint32_t usual_seconds_to_lock = 15 * 60;

constexpr std::string_view chat_help =
    R"(Type a line, and send what is then on the clipboard. Paste what they send you.
  /verify     compare safety numbers
  /card       copy your card
  /copy [N]   copy message #N again, or the last one
  /show [N]   show its armor on the screen
  /lock       hide the conversation, and lock the keys
  /quit       leave, as Ctrl-D does; what you have read will not open again
  //          start a message with a slash
)";

// Whether the line starts with a word such as /help. A path, such as /etc/hosts, is text.
bool is_chat_command(std::string_view line) {
  const std::string_view word = line.substr(0, line.find(' '));
  return word.size() > 1 && word.front() == '/' &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == std::string_view::npos;
}

// As in "3" or "#3". Zero, which no message has, if it is no number.
std::optional<std::size_t> message_number(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of(" #"), word.size()));
  if (word.empty()) return std::nullopt;
  std::size_t number = 0;
  std::from_chars(word.begin(), word.end(), number);
  return number;
}

class Chat {
 public:
  Chat(const Arguments& arguments, const Console& console)
      : arguments_(&arguments),
        console_(&console),
        patience_(arguments.number(option::lock_after).value_or(usual_seconds_to_lock)),
        outbox_(arguments, console) {
    if (patience_.count() == 0) arguments.reject("--lock-after takes 1 second or more");
    if (!can_ask(console) || ::isatty(STDOUT_FILENO) != 1) {
      throw Failure(Errc::invalid_argument, "chat needs a terminal", "a script uses wrap and open");
    }
    if (!Libedit::load()) {
      throw Failure(Errc::io, "chat needs the library libedit",
                    "install it; Debian and Ubuntu call it libedit2");
    }
  }

  void run() {
    unlock();
    console_->prompt("type to write, paste to read; /help has more, and Ctrl-D leaves");
    conversation_->guide();
    if (conversation_->needs_card()) conversation_->send_card();
    while (!ended_) {
      Entry entry = read("you: ", std::exchange(draft_, {}));
      draft_ = std::move(entry.draft);
      try {
        take(entry);
        if (!ended_ && !locking_) conversation_->guide();
      } catch (const Failure& failure) {
        console_->error(failure.error());
      }
      if (std::exchange(locking_, false)) lock();
    }
  }

 private:
  void unlock() {
    const auto names = arguments_->values(operand::contacts);
    conversation_.emplace(load_device(*arguments_), std::vector(names.begin(), names.end()),
                          outbox_, *console_);
    editor_ = LineEditor::open(terminal_);
    if (!editor_) throw system_failure("cannot open /dev/tty");
  }

  void lock() {
    editor_.reset();
    conversation_.reset();
    print("\x1b[H\x1b[2J\x1b[3J");  // The screen, and what has scrolled off it.
    while (!editor_) {
      ended_ = !await_enter(*console_, "locked; press Enter to go on");
      if (ended_) return;
      try {
        unlock();
      } catch (const Failure& failure) {
        conversation_.reset();
        console_->error(failure.error());
      }
    }
    print(transcript_);
  }

  Entry read(std::string_view prompt, std::string_view draft) {
    const auto is_armor = [&](std::string_view text) { return pastes_.is_armor(text); };
    return editor_->read(
        {.prompt = prompt, .draft = draft, .wants_paste = is_armor, .patience = patience_});
  }

  void take(const Entry& entry) {
    if (entry.kind == Entry::Kind::end) {
      ended_ = true;
    } else if (entry.kind == Entry::Kind::idle) {
      locking_ = true;
    } else if (pastes_.is_armor(entry.text)) {
      conversation_->receive(
          pastes_.add(entry.text),
          [&](std::string_view label, std::string_view text) { print(record(label, text)); });
    } else if (entry.text.find_first_not_of(' ') == std::string::npos) {
      outbox_.copy_next();
    } else if (is_chat_command(entry.text)) {
      obey(entry.text);
    } else {
      const std::string_view line =
          std::string_view(entry.text).substr(entry.text.starts_with("//") ? 1 : 0);
      draft_ = entry.text;  // It stays if it cannot be sent.
      conversation_->send(line);
      draft_.clear();
      record("you", line);
    }
  }

  void obey(std::string_view line) {
    const std::string_view word = line.substr(0, line.find(' '));
    const std::optional<std::size_t> number = message_number(line.substr(word.size()));
    if (word == "/verify") {
      conversation_->verify([&](std::string_view question) { return answer_to(question); });
    } else if (word == "/card") {
      conversation_->send_card();
    } else if (word == "/copy") {
      outbox_.copy_again(number);
    } else if (word == "/show") {
      outbox_.show(number);
    } else if (word == "/lock") {
      locking_ = true;
    } else if (word == "/quit") {
      ended_ = true;
    } else if (word == "/help") {
      print(chat_help);
    } else {
      throw Failure(Errc::invalid_argument, "there is no such command",
                    "see /help, or send the line with a second slash before it");
    }
  }

  std::optional<std::string> answer_to(std::string_view question) {
    editor_->discard();  // What was pasted must not answer for the user.
    Entry entry = read(question, {});
    for (; entry.kind == Entry::Kind::paste; entry = read(question, {})) {
      console_->prompt("answer first, then paste that again");
      editor_->discard();
    }
    if (entry.kind == Entry::Kind::idle) {
      locking_ = true;
      throw Failure(Errc::invalid_argument, "there was no answer, so nothing more is verified");
    }
    return entry.kind == Entry::Kind::line ? std::optional(std::move(entry.text)) : std::nullopt;
  }

  // Adds a message to the transcript, and returns how it reads there.
  std::string record(std::string_view label, std::string_view text) {
    std::string lines = concat(
        label, ":", text.empty() ? "\n" : indented(text, screen_columns(), label.size()).substr(1));
    transcript_ += lines;
    return lines;
  }

  const Arguments* arguments_;
  const Console* console_;
  std::chrono::seconds patience_;
  File terminal_{STDIN_FILENO, "the terminal"};
  Outbox outbox_;
  Pastes pastes_;
  // A message opens only once, so locking must not lose it. This never leaves our memory.
  std::string transcript_;
  std::string draft_;
  bool locking_ = false;
  bool ended_ = false;

  // These exist while it is unlocked.
  std::optional<Conversation> conversation_;
  std::unique_ptr<LineEditor> editor_;
};

}  // namespace

int run::chat(const Arguments& arguments, const Console& console) {
  Chat(arguments, console).run();
  return 0;
}

}  // namespace pqwrap::cli
