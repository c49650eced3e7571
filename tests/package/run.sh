#!/usr/bin/env bash
# Uses the last commit as others would: installed, packaged and fetched, outside the checkout, and
# after the clone that built it is gone. It builds the library three times, so CI leaves it out.
# It needs the network, and a Node of the system's (20.19 or newer) on the PATH.
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# The consumer's own compiler and libraries: this checkout's, not those of the deleted clone.
tool() { "$root/run" exec "$@"; }

build_in_a_clone() {
  git clone --quiet "$root" origin
  git clone --quiet origin clone
  clone/run install --prefix installed
  clone/run package
  mkdir archive
  tar -xzf clone/build/package/*.tar.gz -C archive --strip-components 1
  cp clone/build/package/*.tgz pqwrap.tgz
  rm -rf clone
}

# A binary may name only the C library, SQLite and our utf8proc, and search only beside itself.
check_binary() {
  local dynamic allowed='\[(ld-linux|libc\.|libm\.|libsqlite3\.|libutf8proc\.|[$]ORIGIN[^:]*\])'
  dynamic=$(tool readelf --dynamic "$1")
  if grep -E 'NEEDED|RPATH|RUNPATH' <<<"$dynamic" | grep -vE "$allowed"; then
    fail "$1 is not self-contained"
  fi
}

# check_exports BINARY PATTERN
check_exports() {
  local symbols
  symbols=$(tool nm --dynamic --defined-only --demangle --format=just-symbols "$1")
  if grep -vE "$2" <<<"$symbols"; then fail "$1 exports more than its interface"; fi
}

check_command() {
  local pqwrap=$1/bin/pqwrap name
  check_binary "$pqwrap"
  [[ -s $1/share/man/man1/pqwrap.1 ]] || fail "$1 has no man page"
  [[ -s $1/share/bash-completion/completions/pqwrap ]] || fail "$1 has no completions"
  for name in alice bob; do "$pqwrap" --home "$1-$name" init --name "$name" --no-passphrase; done
  "$pqwrap" --home "$1-bob" card | "$pqwrap" --home "$1-alice" add bob
  [[ $(echo hello | "$pqwrap" --home "$1-alice" wrap -r bob | "$pqwrap" --home "$1-bob" open) == hello ]] ||
    fail "$pqwrap did not open its message"
}

check_library() {
  local library flags
  library=$(echo installed/lib*/libpqwrap.so)
  check_binary "$library"
  check_exports "$library" '^(PQWRAP_1$|pqwrap_|pqwrap::([A-Z]\w+::|\w+(\[.*\])?\())'
  # With the system's own C compiler, however old.
  read -r -a flags < <(PKG_CONFIG_PATH=${library%/*}/pkgconfig tool pkg-config --cflags --libs pqwrap)
  cc origin/examples/*.c "${flags[@]}" -o from_pkg_config
  LD_LIBRARY_PATH=${library%/*} ./from_pkg_config
}

# check_cmake_project NAME OPTION...
check_cmake_project() {
  local name=$1
  shift
  cp -R origin/tests/package/cmake "$name"
  cp origin/examples/*.{c,cpp} "$name"
  tool cmake -G Ninja -S "$name" -B "$name/build" "$@"
  tool cmake --build "$name/build" --parallel "$(nproc)"
  tool ctest --test-dir "$name/build" --output-on-failure --no-tests=error
}

# check_node_project NAME SOURCE
check_node_project() (
  cp -R origin/tests/package/node "$1"
  cd "$1"
  echo '{ "type": "module" }' >package.json
  local -a others
  mapfile -t others < <(node -p '
    const pinned = require(process.argv[1]).devDependencies;
    ["@signalapp/libsignal-client", "@types/node"].map((name) => name + "@" + pinned[name]).join("\n")
  ' "$work/origin/package.json")
  npm install --no-audit --no-fund "$2" "${others[@]}"
  check_binary node_modules/pqwrap/node/dist/pqwrap.node
  check_exports node_modules/pqwrap/node/dist/pqwrap.node '^(napi_register_module|node_api_module)'
  "$root/node_modules/.bin/tsc" --strict --module nodenext --types node --skipLibCheck main.ts
  node main.js
  tool node main.js
  node_modules/.bin/pqwrap-signal --help >/dev/null
)

build_in_a_clone
check_command installed
check_command archive
installed/bin/pqwrap-signal --help >/dev/null
check_library
check_cmake_project found -Dpqwrap_ROOT="$work/installed"
check_node_project from_tarball "$work/pqwrap.tgz"
check_cmake_project fetched -DFETCH_FROM="file://$work/origin" \
  -DFETCH_COMMIT="$(git -C origin rev-parse HEAD)" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,CLI11,nlohmann_json,benchmark}=ON
check_node_project from_git "git+file://$work/origin"
echo 'every package works'
