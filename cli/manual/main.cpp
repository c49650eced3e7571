// Writes the man page and the completions into the current folder.
#include <cstdio>

#include "manual/manual.hpp"

namespace {

bool save(const char* name, const std::string& text) {
  std::FILE* file = std::fopen(name, "w");
  const bool written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
  if (file != nullptr && std::fclose(file) == 0 && written) return true;
  std::perror(name);
  return false;
}

}  // namespace

int main() {
  using namespace pqwrap::cli;
  const bool saved = save("pqwrap.1", man_page()) && save("pqwrap.bash", bash_completion()) &&
                     save("_pqwrap", zsh_completion()) && save("pqwrap.fish", fish_completion());
  return saved ? 0 : 1;
}
