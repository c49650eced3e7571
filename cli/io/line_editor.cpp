#include "io/line_editor.hpp"

#include <algorithm>
#include <array>
#include <clocale>

#include "io/console.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// libedit's callbacks have no argument of ours.
LineEditor* current_editor = nullptr;

constexpr wchar_t escape = L'\x1b';
constexpr wchar_t redraw_key = L'\x12';  // Ctrl-R.
constexpr wchar_t erase_key = L'\x15';   // Ctrl-U.

struct Binding {
  std::wstring_view keys;
  const wchar_t* command;  // From editline(7).
};

// These come on top of libedit's own control keys. It would leave the tail of any other escape
// sequence in the line.
constexpr auto bindings = std::to_array<Binding>({
    {L"\x12", L"redraw"},
    {L"\x15", L"em-kill-line"},
    {L"\x17", L"ed-delete-prev-word"},
    {L"\t", L"ed-insert"},
    {L"\x10", L"ed-prev-line"},
    {L"\x0e", L"ed-next-line"},
    {L"\033[A", L"ed-prev-line"},
    {L"\033OA", L"ed-prev-line"},
    {L"\033[B", L"ed-next-line"},
    {L"\033OB", L"ed-next-line"},
    {L"\033[C", L"ed-next-char"},
    {L"\033OC", L"ed-next-char"},
    {L"\033[D", L"ed-prev-char"},
    {L"\033OD", L"ed-prev-char"},
    {L"\033[H", L"ed-move-to-beg"},
    {L"\033OH", L"ed-move-to-beg"},
    {L"\033[1~", L"ed-move-to-beg"},
    {L"\033[F", L"ed-move-to-end"},
    {L"\033OF", L"ed-move-to-end"},
    {L"\033[4~", L"ed-move-to-end"},
    {L"\033[3~", L"ed-delete-next-char"},
    {L"\033[1;5C", L"em-next-word"},
    {L"\033f", L"em-next-word"},
    {L"\033[1;5D", L"ed-prev-word"},
    {L"\033b", L"ed-prev-word"},
    {L"\033\177", L"ed-delete-prev-word"},
});

// The size of the key that `keys` start with. ECMA-48 ends a control sequence with one of @ to ~.
std::size_t key_size(std::wstring_view keys) {
  if (keys.front() != escape || keys.size() == 1) return 1;
  if (keys[1] != L'[' && keys[1] != L'O') return 2;
  // The Linux console's function keys have a second bracket.
  std::size_t last = keys.starts_with(L"\033[[") ? 3 : 2;
  while (last < keys.size() && (keys[last] < L'@' || keys[last] > L'~')) ++last;
  return std::min(last + 1, keys.size());
}

unsigned char redraw(Libedit::Editor* /*editor*/, wint_t /*key*/) { return Libedit::refresh; }

}  // namespace

std::unique_ptr<LineEditor> LineEditor::open(const File& terminal) {
  const std::optional<Libedit> libedit = Libedit::load();
  FILE* screen = libedit ? std::fopen("/dev/tty", "r+e") : nullptr;
  return screen == nullptr ? nullptr : std::make_unique<LineEditor>(*libedit, terminal, screen);
}

LineEditor::LineEditor(const Libedit& libedit, const File& terminal, FILE* screen)
    : libedit_(libedit),
      screen_(screen),
      mode_(terminal.descriptor(), ICANON | ECHO),
      keyboard_(terminal) {
  // All our text is UTF-8, whatever the user's locale says.
  (void)std::setlocale(LC_CTYPE, "C.UTF-8");
  editor_ = libedit_.init("pqwrap", screen, screen, screen);
  if (editor_ == nullptr) throw Failure(Errc::io, "cannot edit lines on this terminal");
  current_editor = this;
  libedit_.set(editor_, Libedit::editor, L"emacs");
  libedit_.set(editor_, Libedit::prompt, supply_prompt);
  libedit_.set(editor_, Libedit::get_character, supply_key);
  // The second is the mode between lines, in which a paste may already be arriving.
  for (const wchar_t* mode : {L"-d", L"-x"}) {
    libedit_.set(editor_, Libedit::setty, mode, L"-icanon", L"-echo", L"-icrnl", L"-inlcr",
                 L"-susp", nullptr);
  }
  bind_keys();
  if (environment("TERM") != "dumb") brackets_.emplace(::fileno(screen));
}

LineEditor::~LineEditor() {
  libedit_.end(editor_);
  current_editor = nullptr;
}

void LineEditor::bind_keys() const {
  libedit_.set(editor_, Libedit::add_function, L"redraw", L"Draw the line again", redraw);
  for (const Binding& binding : bindings) {
    libedit_.set(editor_, Libedit::bind, std::wstring(binding.keys).c_str(), binding.command,
                 nullptr);
  }
}

LineEditor::Entry LineEditor::read(const Request& request) {
  request_ = request;
  prompt_ = widened(request.prompt);
  libedit_.resize(editor_);
  int size = 0;
  const wchar_t* line = libedit_.get_line(editor_, &size);
  if (interruption_) (void)std::fputs("\r\x1b[K", screen_.get());
  (void)std::fflush(screen_.get());
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (interruption_) return *std::exchange(interruption_, std::nullopt);
  if (line == nullptr) throw Failure(Errc::io, "cannot read the terminal");

  std::string text = narrowed({line, static_cast<std::size_t>(size)});
  if (text.ends_with('\n')) text.pop_back();
  return {.text = std::move(text)};
}

void LineEditor::discard() {
  keys_.clear();
  keyboard_.discard();
}

const wchar_t* LineEditor::supply_prompt(Libedit::Editor* /*editor*/) {
  return current_editor->prompt_.c_str();
}

// No exception may pass through libedit, which is C.
int LineEditor::supply_key(Libedit::Editor* /*editor*/, wchar_t* key) try {
  const std::optional<wchar_t> next = current_editor->next_key();
  *key = next.value_or(L'\0');
  return next ? 1 : 0;
} catch (...) {
  current_editor->failure_ = std::current_exception();
  return -1;
}

std::optional<wchar_t> LineEditor::next_key() {
  if (!request_.draft.empty()) insert(std::exchange(request_.draft, {}));
  while (keys_.empty() && !interruption_) take(keyboard_.next(request_.patience));
  if (keys_.empty()) return std::nullopt;
  const wchar_t key = keys_.front();
  keys_.pop_front();
  // A Ctrl-D that was typed before the terminal's mode changed has become a zero.
  if (key != control_d && key != L'\0') return key;

  const Libedit::Line& line = *libedit_.line(editor_);
  if (line.start != line.end) return line.cursor == line.end ? L'\n' : key;
  interruption_ = Entry{.kind = Entry::Kind::end};
  return std::nullopt;
}

void LineEditor::take(std::optional<Keyboard::Burst> burst) {
  if (!burst) {
    interrupt(Entry::Kind::idle);
  } else if (request_.wants_paste && request_.wants_paste(burst->text)) {
    interrupt(Entry::Kind::paste, std::move(burst->text));
  } else if (burst->pasted) {
    if (burst->text.ends_with('\n')) burst->text.pop_back();
    insert(burst->text);
  } else {
    const std::wstring typed = widened(burst->text);
    for (std::wstring_view rest = typed; !rest.empty();) {
      const std::wstring_view key = rest.substr(0, key_size(rest));
      rest.remove_prefix(key.size());
      if (key.front() == escape && !std::ranges::contains(bindings, key, &Binding::keys)) continue;
      keys_.insert(keys_.end(), key.begin(), key.end());
    }
  }
}

void LineEditor::interrupt(Entry::Kind kind, std::string text) {
  const Libedit::Line& line = *libedit_.line(editor_);
  interruption_ =
      Entry{.kind = kind, .text = std::move(text), .draft = narrowed({line.start, line.end})};
  keys_.push_back(erase_key);
}

void LineEditor::insert(std::string_view text) {
  std::wstring wide = widened(text);
  std::erase(wide, L'\0');
  if (!wide.empty() && libedit_.insert(editor_, wide.c_str()) != 0) {
    throw Failure(Errc::too_large, "that is too long to edit",
                  "put the message in a file, and name that");
  }
  keys_.push_front(redraw_key);
}

}  // namespace pqwrap::cli
