// The part of the system's libedit that we use, as editline(3) describes it.
//
// It is loaded only when a person is about to type. So a script does not wait for it and for the
// terminal library behind it, and the command runs on a system that lacks them.
#pragma once

#include <cstdio>
#include <cwchar>
#include <optional>

namespace pqwrap::cli {

struct Libedit {
  struct Editor;
  struct Line {
    const wchar_t* start;
    const wchar_t* cursor;
    const wchar_t* end;
  };
  // EL_PROMPT and the others, for set().
  enum Setting : int {
    prompt = 0,
    editor = 2,
    bind = 4,
    setty = 8,
    add_function = 9,
    get_character = 13
  };
  // CC_REFRESH, with which a key's function has the line drawn again.
  static constexpr unsigned char refresh = 4;

  // Nothing, if the system has none.
  [[nodiscard]] static std::optional<Libedit> load();

  Editor* (*init)(const char* program, FILE* input, FILE* output, FILE* errors);
  void (*end)(Editor*);
  int (*set)(Editor*, int setting, ...);
  const wchar_t* (*get_line)(Editor*, int* size);
  const Line* (*line)(Editor*);
  int (*insert)(Editor*, const wchar_t* text);
  void (*resize)(Editor*);
};

}  // namespace pqwrap::cli
