#include "io/libedit.hpp"

#include <dlfcn.h>

namespace pqwrap::cli {

std::optional<Libedit> Libedit::load() {
  // Debian and its kin have their own number for the same library.
  void* library = ::dlopen("libedit.so.2", RTLD_NOW);
  if (library == nullptr) library = ::dlopen("libedit.so.0", RTLD_NOW);
  if (library == nullptr) return std::nullopt;

  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(::dlsym(library, name));
    return function != nullptr;
  };
  Libedit found{};
  const bool whole = find(found.init, "el_init") && find(found.end, "el_end") &&
                     find(found.set, "el_wset") && find(found.get_line, "el_wgets") &&
                     find(found.line, "el_wline") && find(found.insert, "el_winsertstr") &&
                     find(found.resize, "el_resize");
  return whole ? std::optional(found) : std::nullopt;
}

}  // namespace pqwrap::cli
