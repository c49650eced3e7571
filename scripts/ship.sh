# shellcheck shell=bash
# Installs and packages. Nothing made here needs the checkout or its toolchain afterwards.

# Copies the licences of the libraries inside our binaries to FOLDER, where conda has them.
copy_licences() {
  local prefix package record source
  prefix=$(environment_path env)
  for package in openssl libutf8proc cli11 nlohmann_json; do
    for record in "$prefix/conda-meta/$package"-[0-9]*.json; do
      [[ -f $record ]] || continue
      source=$(node -p 'require(process.argv[1]).extracted_package_dir' "$record")/info/licenses
      [[ -d $source ]] || continue
      mkdir -p "$1"
      cp -RT "$source" "$1/$package"
    done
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

install_into() {
  local prefix=$1 package=$1/lib/pqwrap/node
  quietly cmake --install build --prefix "$prefix" --strip
  copy_licences "$prefix/share/doc/pqwrap/licenses"
  rm -rf "$package"
  stage_node_package "$package"
  copy_node_dependencies "$package"
  chmod +x "$package/node/dist/desktop/cli.js"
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
}

make_packages() {
  local name stage=build/package/stage
  name=pqwrap-$(node -p 'require("./package.json").version')-linux-$(uname -m)
  rm -rf build/package
  quietly cmake --install build --prefix "$PWD/$stage/$name" --component command --strip
  copy_licences "$stage/$name/share/doc/pqwrap/licenses"
  tar -czf "build/package/$name.tar.gz" -C "$stage" --sort=name --owner=0 --group=0 "$name"
  stage_node_package "$stage/npm"
  (cd "$stage/npm" && quietly npm pack --pack-destination ../..)
  rm -rf "$stage"
}

package_product() {
  (($# == 0)) || misused 'package takes no arguments'
  build_product
  exclusively make_packages
  printf '%s\n' "${root:?}"/build/package/*
}
