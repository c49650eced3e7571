#!/usr/bin/env bash
# Checks that a room includes only the rooms before it, and that what we depend on stays in its own.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

rooms=(base os crypto wire seal session siblings store contacts messaging device signal)
status=0

# forbid WHY HEADERS PATHSPEC...: HEADERS is a pattern for the start of an included name.
forbid() {
  local why=$1 headers=$2 found
  shift 2
  found=$(git grep --untracked -nE "^\s*#\s*include\s*[<\"]($headers)" -- "$@" ':!*.md') ||
    return $(($? != 1))
  printf '%s:\n%s\n' "$why" "$found" >&2
  status=1
}

any_of() {
  local IFS='|'
  echo "($*)/"
}

for index in "${!rooms[@]}"; do
  forbid "src/${rooms[index]} may include only the rooms before it" \
    "$(any_of "${rooms[@]:index+1}" c cli node)" "src/${rooms[index]}"
done
for folder in src/*/; do
  if [[ ! $folder =~ ^src/$(any_of "${rooms[@]}" c)$ ]]; then
    echo "$folder has no place in the order of rooms" >&2
    status=1
  fi
done

forbid 'a public header may include only public headers' "$(any_of "${rooms[@]}" c)" include
forbid 'the command, the C interface and the examples may use only the public interface' \
  "$(any_of "${rooms[@]}")" cli src/c examples
forbid 'a relative path gets around these rules' '\.\./' include src cli
forbid 'system headers belong in src/os' '(sys/|linux/|csignal|cerrno|(fcntl|pthread|signal|unistd)\.h)' \
  src include ':!src/os'
forbid 'OpenSSL belongs in src/crypto' 'openssl/' . ':!src/crypto' ':!bench' ':!tests/promises'
forbid 'SQLite belongs in src/store' 'sqlite3' . ':!src/store' ':!tests/store' ':!tests/crash' ':!bench'
forbid 'the Signal layer reaches the store only through other rooms' 'store/' src/signal
if git grep --untracked -nE 'Table\b|store::|\.records\b' -- src/signal >&2; then
  echo 'src/signal may name no table' >&2
  status=1
fi
exit $status
