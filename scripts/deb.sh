# shellcheck shell=bash
# Makes the Debian package: both commands, a Node of their own, and the scripts in scripts/deb.

# The conda environment whose Node goes into the package. A system's Node cannot be moved.
node_environment() {
  local prefix
  prefix=$(environment_path env)
  if [[ ! -f $prefix/.stamp ]]; then
    prefix=$(environment_path node)
    make_environment "$prefix" "${root:?}/scripts/environments/node.yml" 'the .deb needs a Node'
  fi
  dirname "$(dirname "$(readlink -f "$prefix/bin/node")")"
}

# stage_runtime FOLDER LICENCES: Node and the libraries that it loads, but for the C library.
stage_runtime() {
  local prefix path nowhere
  local -a libraries packages
  prefix=$(node_environment)
  mapfile -t libraries < <(ldd "$prefix/bin/node" |
    awk -v within="$prefix/" 'index($3, within) == 1 { print "lib/" $1 }')
  # Conda writes its folder into these files, and root's Node would obey an openssl.cnf there.
  # The replacement is as long, and Debian promises that it never exists.
  nowhere=$(printf '%-*s' ${#prefix} /nonexistent | tr ' ' /)
  mkdir -p "$1/bin" "$1/lib"
  for path in bin/node "${libraries[@]}"; do
    LC_ALL=C sed "s|$prefix|$nowhere|g" "$prefix/$path" >"$1/$path"
  done
  chmod +x "$1/bin/node"
  mapfile -t packages < <(grep -lF -e "$(printf '"%s"\n' bin/node "${libraries[@]}")" \
    "$prefix"/conda-meta/*.json)
  copy_recorded_licences "$2" "${packages[@]}"
  # GCC's runtime libraries keep theirs in the environment.
  cp -RT "$prefix/share/licenses/libstdc++" "$2/libstdc++"
}

# write_control STAGE VERSION
write_control() {
  local glibc
  glibc=$(grep -rahoE 'GLIBC_2\.[0-9]+' "$1/usr/bin" "$1/usr/lib" | sort -uV | tail -n 1)
  sed -e "s/@VERSION@/$2/" -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
    -e "s/@SIZE@/$(du -sk "$1/usr" | cut -f 1)/" -e "s/@GLIBC@/${glibc#GLIBC_}/" \
    scripts/deb/control >"$1/DEBIAN/control"
}

# make_deb STAGE VERSION FOLDER
make_deb() {
  local stage=$1 licences=$1/usr/share/doc/pqwrap/licenses
  quietly cmake --install build --prefix "$PWD/$stage/usr" --component command --strip
  copy_licences "$licences"
  stage_installer "$stage/usr/lib/pqwrap/node"
  stage_runtime "$stage/usr/lib/pqwrap/runtime" "$licences"
  install -m 755 scripts/deb/pqwrap-signal "$stage/usr/bin/"
  install -m 755 scripts/deb/upkeep "$stage/usr/lib/pqwrap/"
  install -D -m 644 LICENSE "$stage/usr/share/doc/pqwrap/copyright"
  install -d "$stage/DEBIAN" "$stage/var/cache/pqwrap"
  install -m 755 scripts/deb/{postinst,prerm} "$stage/DEBIAN/"
  install -m 644 scripts/deb/triggers "$stage/DEBIAN/"
  write_control "$stage" "$2"
  # Whatever the umask was, everyone can read these files and only root can change them.
  chmod -R u+w,a+rX,go-w,ug-s "$stage"
  quietly dpkg-deb --root-owner-group -Zzstd --build "$stage" "$3"
}
