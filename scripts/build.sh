# shellcheck shell=bash
# Builds with the presets of CMakePresets.json, doing again only what has changed.

# As CMakePresets.json has it.
build_folder() {
  if [[ $1 == release ]]; then echo "${root:?}/build"; else echo "$root/build/$1"; fi
}

# Whether FOLDER was configured, by anyone, from this checkout and with this compiler.
is_configured_here() {
  [[ -f $1/build.ninja ]] &&
    grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt" &&
    grep -qsF "CMAKE_CXX_COMPILER \"$(command -v "${CXX:-c++}")\"" \
      "$1"/CMakeFiles/*/CMakeCXXCompiler.cmake
}

configure() {
  local preset=$1 folder inputs
  folder=$(build_folder "$preset")
  inputs="$root ${toolchain:?} $(digest <CMakePresets.json)"
  [[ -f $folder/build.ninja ]] && is_stamped "$folder/.stamp" "$inputs" && return

  # CMake remembers libraries by path, so it starts afresh after any change of toolchain.
  local -a fresh=(--fresh)
  [[ ! -f $folder/.stamp ]] && is_configured_here "$folder" && fresh=()
  # Conda's files keep the dates of their packages, so Ninja cannot see that they are new.
  ((${#fresh[@]} == 0)) || rm -f "$folder/.ninja_log"
  quietly cmake --preset "$preset" "${fresh[@]}"
  stamp "$folder/.stamp" "$inputs"
}

# compile PRESET TARGET... Says nothing when there is nothing to do.
compile() {
  local preset=$1 folder
  shift
  configure "$preset"
  folder=$(build_folder "$preset")
  ninja -C "$folder" -j "$PQWRAP_JOBS" "$@" |
    { grep --line-buffered -vE '^ninja: (Entering|no work)|Re-checking globbed' || true; } |
    show_progress
}

# On a terminal, Ninja's steps take one line between them.
show_progress() {
  [[ -t 1 ]] || { cat; return; }
  local line
  while IFS= read -r line; do
    if [[ $line == \[* ]]; then printf '\r\e[K%.78s' "$line"; else printf '\r\e[K%s\n' "$line"; fi
  done
  printf '\r\e[K'
}

compile_typescript() {
  local inputs
  inputs=$(find node/src tsconfig*.json package-lock.json -type f -print0 | sort -z |
    xargs -0 sha256sum | digest)
  [[ -f node/dist/index.js ]] && is_stamped "${cache:?}/typescript.stamp" "$inputs" && return
  rm -f "$cache/typescript.stamp"
  # The addon and its library stay. Types are checked by `./run lint`.
  find node/dist -type f ! -name '*.node' ! -name '*.so.*' -delete 2>/dev/null || true
  node node_modules/typescript/bin/tsc --project tsconfig.build.json --noCheck
  stamp "$cache/typescript.stamp" "$inputs"
}

# Makes the Node package, and the release preset's other TARGETs.
compile_with_node() {
  install_node_modules
  compile release pqwrap_node "$@"
  compile_typescript
}

build_product() {
  [[ $* =~ ^(command|node|1\.0|)$ ]] || misused "build takes 'command', 'node', '1.0' or nothing"
  use_toolchain
  case ${1-} in
    command) exclusively compile release pqwrap ;;
    node) exclusively compile_with_node ;;
    1.0) exclusively compile_release_1_0 ;;
    *) exclusively compile_with_node pqwrap pqwrap_shared ;;
  esac
}

build_benchmarks() {
  use_toolchain
  exclusively compile_with_node pqwrap bench/all
  use_age
}
