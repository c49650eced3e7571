# shellcheck shell=bash
# Every linter, on all the code, tests too.

# with_files PATTERNS PROGRAM...: runs it on the project's files that match one of the patterns.
with_files() {
  local -a patterns
  read -r -a patterns <<<"$1"
  shift
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" |
    while IFS= read -r -d '' file; do [[ ! -f $file ]] || printf '%s\0' "$file"; done |
    xargs -0 -r "$@"
}

# check NAME COMMAND...: a failure is noted, and the other checks still run.
check() {
  local name=$1 start=$SECONDS
  shift
  "$@" || failed+=("$name")
  say "$name took $((SECONDS - start)) s"
}

lint() {
  [[ $* =~ ^(--fix|)$ ]] || misused 'lint takes only --fix'
  use_toolchain
  use_clang
  exclusively install_node_modules
  cd "${root:?}" || exit
  PATH=$root/node_modules/.bin:$PATH
  local native='*.c *.h *.cpp *.hpp'

  if (($# > 0)); then
    with_files "$native" "${clang_bin:?}/clang-format" -i
    prettier --log-level warn --write .
    return
  fi

  local -a failed=()
  exclusively configure lint
  exclusively quietly ninja -C build/lint build.ninja
  check rooms scripts/check-rooms.sh
  check clang-format with_files "$native" "$clang_bin/clang-format" --dry-run --Werror
  check prettier prettier --log-level warn --check .
  check shellcheck with_files 'run .ci/run *.sh *.bash scripts/deb/[pu]*' "$clang_bin/shellcheck"
  check 'tsc (source)' tsc --strict
  check 'tsc (tests)' tsc --strict --project tests
  check eslint eslint --max-warnings 0
  CLANG_TIDY=$clang_bin/clang-tidy check clang-tidy with_files '*.c *.cpp' scripts/tidy.sh build/lint
  ((${#failed[@]} == 0)) || die "these checks failed: ${failed[*]}" \
    './run lint --fix mends the formatting'
}
