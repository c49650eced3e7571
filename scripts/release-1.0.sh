# shellcheck shell=bash
# Builds release 1.0 from this repository's history, for the tests that talk to it.

release_1_0_commit=7ed7333a2d4ad1c78b3106c1fd3549dbee4b9eef

# Leaves 1.0's command and Node package in .cache/release-1.0, unless PQWRAP_1_0 names a checkout
# in which they are built. tests/support/release-1.0.ts finds them.
compile_release_1_0() {
  [[ -z ${PQWRAP_1_0-} ]] || return 0
  local folder=${cache:?}/release-1.0 inputs="${root:?} ${toolchain:?} $release_1_0_commit"
  is_stamped "$folder/.stamp" "$inputs" && return
  rm -rf "$folder"
  mkdir -p "$folder"

  if ! git cat-file -e "$release_1_0_commit^{commit}" 2>/dev/null; then
    [[ ${CI-} != true ]] ||
      die 'release 1.0 cannot be built without the git history' 'run git fetch --unshallow'
    say 'there is no git history here, so the tests against release 1.0 are skipped'
    touch "$folder/no-history"
    return
  fi

  say 'building release 1.0 for the tests (once)'
  install_node_modules
  git archive "$release_1_0_commit" | tar -x -C "$folder"
  ln -s "$root/node_modules" "$folder/node_modules"
  # Nothing times this build, and without optimising it is made much sooner.
  quietly cmake -S "$folder" -B "$folder/build" -G Ninja -DCMAKE_CXX_FLAGS_RELEASE='-O0 -DNDEBUG'
  quietly ninja -C "$folder/build" -j "$PQWRAP_JOBS" pqwrap pqwrap_node
  node node_modules/typescript/bin/tsc --project "$folder/tsconfig.build.json" --noCheck
  stamp "$folder/.stamp" "$inputs"
}
