#!/usr/bin/env bash
# tidy.sh BUILD FILE...: clang-tidy, with the compile commands of the build folder BUILD.
set -euo pipefail

build=$1
shift

# Clang must read the same standard library and headers as the compiler that the commands name.
compiler=${CXX:-c++}
flags=("--target=$("$compiler" -dumpmachine)")
if runtime=$("$compiler" -print-file-name=crtbegin.o) && [[ -f $runtime ]]; then
  flags+=("--gcc-install-dir=${runtime%/*}")
fi
if sysroot=$("$compiler" -print-sysroot 2>/dev/null) && [[ -n $sysroot ]]; then
  flags+=("--sysroot=$sysroot" "-isystem$sysroot/../../include")
fi

# Most of the time goes to the standard library's headers, so a file that the build compiles together
# with its folder is checked in that unit.
mapfile -t all_units < <(grep -oP '"file": "\K[^"]*/Unity/[^"]*' "$build/compile_commands.json")
unit_of() { grep -lF "\"$PWD/$1\"" /dev/null "${all_units[@]}" || echo "$1"; }

for file; do unit_of "$file"; done | sort -u | xargs -d '\n' -n 1 -P "${PQWRAP_JOBS:-$(nproc)}" \
  "${CLANG_TIDY:-clang-tidy}" -p "$build" --quiet "${flags[@]/#/--extra-arg=}"
