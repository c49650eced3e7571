# shellcheck shell=bash
# Installs and packages. Nothing made here needs the checkout or its toolchain afterwards.

# copy_recorded_licences FOLDER RECORD...: each RECORD is a package's file in conda-meta.
copy_recorded_licences() {
  local folder=$1 record package source
  shift
  for record; do
    [[ -f $record ]] || continue
    source=$(node -p 'require(process.argv[1]).extracted_package_dir' "$record")/info/licenses
    [[ -d $source ]] || continue
    package=${record##*/}
    mkdir -p "$folder"
    cp -RT "$source" "$folder/${package%-*-*}"
  done
}

# Copies the licences of the libraries inside our binaries to FOLDER, where conda has them.
copy_licences() {
  local prefix package
  prefix=$(environment_path env)
  for package in openssl libutf8proc cli11 nlohmann_json; do
    copy_recorded_licences "$1" "$prefix/conda-meta/$package"-[0-9]*.json
  done
}

stage_node_package() {
  mkdir -p "$1/node"
  cp -R node/dist "$1/node/"
  cp package.json LICENSE "$1/"
  [[ ! -f README.md ]] || cp README.md "$1/"
  (cd "$1" && quietly npm pkg delete scripts devDependencies)
  copy_licences "$1/licenses"
  install -D -m 644 node_modules/node-addon-api/LICENSE.md "$1/licenses/node-addon-api/LICENSE.md"
}

# The packages that the lock file pins for run time, so that installing needs no network.
copy_node_dependencies() {
  node -p '
    const { packages } = require("./package-lock.json");
    Object.keys(packages).filter((path) => path && !packages[path].dev).join("\n")' |
    xargs -r -d '\n' cp -R --parents -t "$1"
}

# The Node package in FOLDER, ready to run as pqwrap-signal.
stage_installer() {
  rm -rf "$1"
  stage_node_package "$1"
  copy_node_dependencies "$1"
  chmod +x "$1/node/dist/desktop/cli.js"
}

install_into() {
  local prefix=$1
  quietly cmake --install build --prefix "$prefix" --strip
  copy_licences "$prefix/share/doc/pqwrap/licenses"
  stage_installer "$prefix/lib/pqwrap/node"
  ln -sfn ../lib/pqwrap/node/node/dist/desktop/cli.js "$prefix/bin/pqwrap-signal"
}

install_product() {
  local prefix=${HOME-}/.local
  case $#:${1-} in
    0:) ;;
    1:--prefix=?*) prefix=${1#--prefix=} ;;
    2:--prefix) prefix=$2 ;;
    *) misused 'install takes only --prefix DIR' ;;
  esac
  [[ -n $prefix ]] || misused '--prefix needs a folder'
  # The shell leaves the tilde in --prefix=~/DIR alone.
  prefix=$(realpath -ms -- "${prefix/#\~\//$HOME/}")
  { mkdir -p "$prefix/bin" && [[ -w $prefix/bin ]]; } 2>/dev/null ||
    die "cannot write to $prefix/bin" 'choose another folder with --prefix DIR'

  build_product
  exclusively install_into "$prefix"
  say "installed pqwrap and pqwrap-signal in $prefix/bin"
  [[ :${PQWRAP_USER_PATH:?}: == *":$prefix/bin:"* ]] ||
    say "that folder is not on your PATH; add it with: export PATH=$(printf %q "$prefix/bin"):\$PATH"
  PATH=$PQWRAP_USER_PATH have node || say 'pqwrap-signal needs Node 20.19 or newer on your PATH'
  # Signal holds a copy of its own, which may be too old for a home that this pqwrap has opened.
  "$prefix/bin/pqwrap-signal" status --json 2>&1 >/dev/null | grep -A 1 -E 'older|too old' >&2 || true
}

make_packages() {
  local version name stage=build/package/stage
  version=$(node -p 'require("./package.json").version')
  name=pqwrap-$version-linux-$(uname -m)
  rm -rf build/package
  quietly cmake --install build --prefix "$PWD/$stage/$name" --component command --strip
  copy_licences "$stage/$name/share/doc/pqwrap/licenses"
  tar -czf "build/package/$name.tar.gz" -C "$stage" --sort=name --owner=0 --group=0 "$name"
  stage_node_package "$stage/npm"
  (cd "$stage/npm" && quietly npm pack --pack-destination ../..)
  if have dpkg-deb; then
    make_deb "$stage/deb" "$version" build/package
  else
    say 'made no .deb, since dpkg-deb is missing'
  fi
  rm -rf "$stage"
}

package_product() {
  (($# == 0)) || misused 'package takes no arguments'
  build_product
  exclusively make_packages
  printf '%s\n' "${root:?}"/build/package/*
}
