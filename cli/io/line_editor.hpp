#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <memory>

#include "io/keyboard.hpp"
#include "io/libedit.hpp"
#include "io/process.hpp"

namespace pqwrap::cli {

// Lines of any length, edited with libedit. It keeps no history, and reads no file of settings.
// While it exists the terminal shows nothing by itself. At most one exists at a time.
class LineEditor {
 public:
  struct Request {
    std::string_view prompt;
    std::string_view draft;  // What the line starts with.
    // Whether a paste is for the caller. Any other goes into the line, with its line breaks.
    std::function<bool(std::string_view)> wants_paste;
    std::optional<std::chrono::seconds> patience;  // Counted from the last key.
  };

  struct Entry {
    enum class Kind : std::uint8_t { line, paste, idle, end };
    Kind kind = Kind::line;
    std::string text;
    std::string draft;  // The line that was interrupted. It has been taken off the screen.
  };

  // Null if the system has no libedit, or the process has no terminal of its own.
  [[nodiscard]] static std::unique_ptr<LineEditor> open(const File& terminal);

  LineEditor(const Libedit& libedit, const File& terminal, FILE* screen);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  [[nodiscard]] Entry read(const Request& request);
  // Drops what has been typed or pasted ahead.
  void discard();

 private:
  struct Close {
    void operator()(FILE* stream) const { (void)std::fclose(stream); }
  };

  static int supply_key(Libedit::Editor* editor, wchar_t* key);
  static const wchar_t* supply_prompt(Libedit::Editor* editor);

  void bind_keys() const;
  // Nothing ends the reading, for the reason in interruption_.
  std::optional<wchar_t> next_key();
  void take(std::optional<Keyboard::Burst> burst);
  void interrupt(Entry::Kind kind, std::string text = {});
  void insert(std::string_view text);

  Libedit libedit_;
  std::unique_ptr<FILE, Close> screen_;
  TerminalMode mode_;
  std::optional<BracketedPaste> brackets_;
  Keyboard keyboard_;
  Libedit::Editor* editor_ = nullptr;
  std::deque<wchar_t> keys_;  // Those typed ahead stay for the next line.

  // Of the line that is being read.
  Request request_;
  std::wstring prompt_;
  std::optional<Entry> interruption_;
  std::exception_ptr failure_;
};

}  // namespace pqwrap::cli
