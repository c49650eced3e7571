# shellcheck shell=bash
# Finds or makes the compiler, the libraries and Node.

# The folder for the conda environment called NAME. Conda's compiler cannot live under a path with
# spaces or other marks in it, so such a checkout uses the user's cache.
environment_path() {
  if [[ ${cache:?} =~ ^[[:alnum:]/._+-]+$ ]]; then
    echo "$cache/$1"
  else
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/pqwrap/$(digest <<<"$cache")/$1"
  fi
}

# make_environment PREFIX FILE WHY. An environment cannot be moved, so its stamp names its path.
make_environment() {
  local prefix=$1 file=$2 why=$3 inputs
  inputs="$prefix $(digest <"$file")"
  is_stamped "$prefix/.stamp" "$inputs" && return

  local -a create
  if have micromamba; then
    create=(micromamba create --yes --override-channels --channel conda-forge)
  elif have mamba; then
    create=(env MAMBA_ALWAYS_YES=true CONDA_ALWAYS_YES=true mamba env create)
  elif have conda; then
    create=(env CONDA_ALWAYS_YES=true conda env create)
  else
    die "$why, and there is no micromamba, mamba or conda to install the tools with" \
      'install micromamba (https://mamba.readthedocs.io), then run this again' \
      "or install what ${file#"${root:?}/"} lists, from your distribution"
  fi

  say "$why; installing ${file#"$root/"} into $prefix (once)"
  rm -rf "$prefix"
  mkdir -p "${prefix%/*}"
  quietly "${create[@]}" --prefix "$prefix" --file "$file" ||
    die "${file#"$root/"} could not be installed" 'check the network and free disk space'
  stamp "$prefix/.stamp" "$inputs"
}

# Prints what the system's toolchain lacks, or nothing.
system_shortfall() {
  local program version
  for program in "${CXX:-c++}" cmake ninja node npm; do
    have "$program" || { echo "$program is missing"; return; }
  done
  version=$("${CXX:-c++}" -dumpversion)
  ((${version%%.*} >= 14)) || { echo "the C++ compiler is $version, not 14 or newer"; return; }
  version=$(node -p process.versions.node)
  ((${version%%.*} >= 24)) || { echo "Node is $version, not 24 or newer"; return; }

  # The build's own checks are the test for the libraries.
  local trial=$cache/trial
  if ! cmake --preset release --fresh -B "$trial" >"$trial.log" 2>&1; then
    echo "a library is missing or too old (see $trial.log)"
  elif ! grep -q '^OPENSSL_CRYPTO_LIBRARY:.*\.a$' "$trial/CMakeCache.txt"; then
    echo "OpenSSL's static library is missing"
  fi
  rm -rf "$trial"
}

system_identity() {
  { command -v "${CXX:-c++}" cmake ninja node || true; } | xargs -r -d '\n' stat -L -c '%n %Y' | digest
}

# Leaves either an environment at PREFIX, or none and a system that will do.
choose_toolchain() {
  local prefix=$1 shortfall='the environment is out of date'
  if [[ ! -f $prefix/.stamp ]]; then
    is_stamped "$cache/system.stamp" "$(system_identity)" && return
    shortfall=$(system_shortfall)
  fi
  if [[ -n $shortfall ]]; then
    make_environment "$prefix" "$root/environment.yml" "$shortfall"
  else
    stamp "$cache/system.stamp" "$(system_identity)"
  fi
}

# Puts the toolchain on this shell's PATH, and names it in $toolchain.
use_toolchain() {
  [[ -z ${toolchain-} ]] || return 0
  [[ $OSTYPE == linux* ]] || die 'pqwrap builds on Linux only'
  have flock || die 'flock is missing' 'install util-linux'
  local prefix
  prefix=$(environment_path env)
  exclusively choose_toolchain "$prefix"
  if [[ -f $prefix/.stamp ]]; then
    toolchain=$(stat -c '%n %Y' "$prefix/.stamp")
    export PATH=$prefix/bin:$PATH CC=$prefix/bin/gcc CXX=$prefix/bin/g++
    export CMAKE_PREFIX_PATH=$prefix OPENSSL_ROOT_DIR=$prefix
  else
    toolchain="system $(<"$cache/system.stamp")"
  fi
}
toolchain=

# Names in $clang_bin the folder with Clang's tools and ShellCheck. Their findings change from one
# version to the next, so the system's are used only if they are the pinned version.
use_clang() {
  local tidy prefix
  tidy=$(command -v clang-tidy || true)
  clang_bin=${tidy%/*}
  if [[ -x $clang_bin/clang-format && -x $clang_bin/clang++ && -x $clang_bin/shellcheck &&
    $("$tidy" --version) == *'version 22.'* ]]; then
    return
  fi
  prefix=$(environment_path clang)
  exclusively make_environment "$prefix" "$root/scripts/environments/clang.yml" 'Clang 22 is missing'
  clang_bin=$prefix/bin
}

# Puts an age with post-quantum recipients on the PATH, if it can. The benchmarks run without one.
use_age() {
  age-keygen -pq &>/dev/null && return
  local prefix
  prefix=$(environment_path bench)
  exclusively make_environment "$prefix" "$root/scripts/environments/bench.yml" \
    'age 1.3 is missing' || return 0
  PATH=$prefix/bin:$PATH
}

install_node_modules() {
  # A link is someone's own arrangement. Under `npm install`, npm has just filled the folder.
  [[ -L node_modules || (${npm_lifecycle_event-} == prepare && -d node_modules/typescript) ]] && return
  local inputs
  inputs=$(digest <package-lock.json)
  is_stamped node_modules/.stamp "$inputs" && return
  say 'installing the npm packages (once)'
  quietly npm ci --include=dev --ignore-scripts --no-audit --no-fund ||
    die 'the npm packages could not be installed' 'check the network and free disk space'
  stamp node_modules/.stamp "$inputs"
}

exec_in_toolchain() {
  (($# > 0)) || misused 'exec needs a program to run'
  use_toolchain
  exclusively install_node_modules
  PATH=$root/build/bin:$PATH exec "$@"
}
