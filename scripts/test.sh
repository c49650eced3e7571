# shellcheck shell=bash
# Runs the tests: as released, under sanitizers, for coverage, and the fuzzers.

# The tests that a run with this preset has skipped, a line each with what it needs.
skips_file() { echo "$(build_folder "$1")/skipped.txt"; }

# GoogleTest prints a skipped test's reason after "FILE:LINE: Skipped", and then its name.
skips_in_log() {
  awk '/: Skipped$/ { getline reason } /^\[  SKIPPED \] .* ms\)$/ { print $4 ": " reason }' "$1"
}

name_skips() {
  local file
  file=$(skips_file "$1")
  if [[ -s $file ]]; then
    say "these tests were skipped:"$'\n'"$(sed 's/^/  /' "$file")"
  else
    say 'no test was skipped'
  fi
}

# run_ctest PRESET [NAME...]
run_ctest() {
  local preset=$1 folder status=0 IFS='|'
  folder=$(build_folder "$preset")
  shift
  ctest --test-dir "$folder" --output-on-failure --parallel "$PQWRAP_JOBS" --timeout 1200 \
    --tests-regex "^(${*:-.*})(_|\$)" --no-tests="$(if (($#)); then echo ignore; else echo error; fi)" ||
    status=1
  skips_in_log "$folder/Testing/Temporary/LastTest.log" >"$(skips_file "$preset")"
  return $status
}

# run_node_tests PRESET [FOLDER...]
run_node_tests() (
  cd "${root:?}" || exit
  local bin folder skips status=0
  bin=$(build_folder "$1")/bin/pqwrap
  skips=$(skips_file "$1")
  shift
  local -a patterns=()
  for folder in "${@:-.}"; do patterns+=("tests/$folder/**/*.test.ts"); done
  PQWRAP_BIN=${PQWRAP_BIN:-$bin} node --test --test-concurrency="$PQWRAP_JOBS" \
    --test-reporter=spec --test-reporter-destination=stdout \
    --test-reporter=./tests/support/skips.ts --test-reporter-destination="$skips.node" \
    "${patterns[@]}" || status=1
  cat "$skips.node" >>"$skips"
  return $status
)

test_release() {
  local folder status=0
  for folder; do
    [[ -d $root/tests/$folder ]] || misused "there is no folder tests/$folder"
  done
  use_toolchain
  exclusively compile_with_node all
  exclusively compile_release_1_0
  run_ctest release "$@" || status=1
  run_node_tests release "$@" || status=1
  name_skips release
  return $status
}

# The C++ tests, and the command's own. Node itself is not instrumented, so the addon is left out.
test_instrumented() {
  local preset=$1 status=0
  exclusively compile_release_1_0
  run_ctest "$preset" || status=1
  PQWRAP_BIN='' run_node_tests "$preset" cli || status=1
  name_skips "$preset"
  return $status
}

test_sanitized() {
  [[ $* =~ ^(asan|tsan|)$ ]] || misused "sanitize takes 'asan' or 'tsan'"
  local preset=${1:-asan}
  use_toolchain
  exclusively compile_with_node
  exclusively compile "$preset" all
  # By default a finding exits with 1, which a test would take for rejected data.
  export ASAN_OPTIONS=exitcode=99:detect_stack_use_after_return=1
  export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99:halt_on_error=1
  PQWRAP_SANITIZED=1 test_instrumented "$preset"
}

measure_coverage() {
  (($# == 0)) || misused 'coverage takes no arguments'
  local folder prefix gcovr=gcovr
  folder=$(build_folder coverage)
  use_toolchain
  if ! have gcovr; then
    prefix=$(environment_path coverage)
    exclusively make_environment "$prefix" "$root/scripts/environments/coverage.yml" \
      'gcovr is missing'
    gcovr=$prefix/bin/gcovr
  fi
  exclusively compile_with_node
  exclusively compile coverage all
  find "$folder" -name '*.gcda' -delete
  test_instrumented coverage
  mkdir -p "$folder/report"
  "$gcovr" --root "$root" --filter "$root/src/" --gcov-executable gcov -j "$PQWRAP_JOBS" \
    --gcov-ignore-parse-errors all --fail-under-line 90 \
    --txt - --html-details "$folder/report/index.html" "$folder"
}

# New inputs collect in the build folder. Those worth keeping go to fuzz/corpus by hand.
fuzz() {
  local seconds=${1:-60} folder name
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || misused 'fuzz takes a number of seconds, then names'
  shift || true
  folder=$(build_folder fuzzing)
  use_toolchain
  use_clang
  CC=${clang_bin:?}/clang CXX=$clang_bin/clang++ exclusively compile fuzzing all
  if (($# == 0)); then
    set -- "$folder"/bin/*_fuzzer
    set -- "${@##*/}"
  fi
  for name in "${@%_fuzzer}"; do
    [[ -x $folder/bin/${name}_fuzzer ]] || misused "there is no fuzzer '$name'"
    mkdir -p "$folder/corpus/$name" "$folder/seeds/$name"
    PQWRAP_FUZZ_SEEDS=$folder/seeds/$name "$folder/bin/${name}_fuzzer" \
      -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 -malloc_limit_mb=64 \
      -len_control=0 -entropic_scale_per_exec_time=1 -print_final_stats=1 -artifact_prefix="$folder/$name-" \
      "$folder/corpus/$name" "$folder/seeds/$name" "$root/fuzz/corpus/$name"
  done
}
