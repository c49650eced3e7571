# shellcheck shell=bash
# What every part of ./run uses. The caller sets $root to the checkout.

cache=${root:?}/.cache
export PQWRAP_JOBS=${PQWRAP_JOBS:-$(nproc)}
# The PATH that the user's own programs see, without our toolchain.
export PQWRAP_USER_PATH=${PQWRAP_USER_PATH:-$PATH}

say() { printf 'run: %s\n' "$*" >&2; }

# die MESSAGE [HINT...]
die() {
  say "$1"
  shift
  (($# == 0)) || printf 'hint: %s\n' "$@" >&2
  exit 1
}

misused() {
  say "$1"
  echo 'hint: see ./run help' >&2
  exit 2
}

have() { command -v "$1" >/dev/null; }

# A stamp records the inputs of a step that finished, so a step that was cut short runs again.
# is_stamped FILE VALUE
is_stamped() { [[ -f $1 && $(<"$1") == "$2" ]]; }
stamp() { printf '%s\n' "$2" >"$1"; }
digest() { sha256sum | cut -c 1-16; }

# Runs a step of set-up or building, while no other ./run of this checkout runs one. The step
# cannot read or write the caller's pipes, nor change this shell.
exclusively() {
  mkdir -p "$cache"
  (
    flock --wait 2 9 || { say 'waiting for another ./run in this checkout'; flock 9; }
    cd "$root" || exit
    "$@" 9>&-
  ) 9>"$cache/lock" </dev/null >&2
}

# Runs a program, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { printf '%s\n' "$output" >&2; return 1; }
}
