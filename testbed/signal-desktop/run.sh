# shellcheck shell=bash
# ./run desktop: sets up the stand-ins, and starts the driver where only loopback exists.

# CI cannot run Desktop, so these packages are not among the project's own.
install_stand_ins() {
  cd testbed/signal-desktop || exit
  install_node_modules
}

# exec_isolated COMMAND...: replaces this shell by it, in a network namespace of its own.
exec_isolated() {
  local -a isolate=(unshare --map-current-user --keep-caps --net)
  local ip
  ip=$(PATH=$PATH:/usr/sbin:/sbin command -v ip) || die 'ip is missing' 'install iproute2'
  "${isolate[@]}" "$ip" link set lo up ||
    die "Desktop's code runs only in a network namespace, and none could be made" \
      'install util-linux, and allow unprivileged user namespaces'
  # shellcheck disable=SC2016 # The inner shell expands these.
  exec "${isolate[@]}" sh -c '"$0" link set lo up && exec "$@"' "$ip" "$@"
}

# exec_driver SCRIPT ARGS...: replaces this shell by a script that starts instances of Desktop.
exec_driver() {
  exclusively install_stand_ins
  export NODE_COMPILE_CACHE=${cache:?}/desktop
  exec_isolated node "$@"
}

run_desktop() {
  use_toolchain
  exclusively install_node_modules
  [[ " $* " =~ \ (--pqwrap[\ =]|--help\ |-h\ ) || $# == 0 ]] || build_product node
  exec_driver "${root:?}/testbed/signal-desktop/main.ts" "$@"
}

bench_desktop() {
  build_product node
  exec_driver "${root:?}/bench/main.ts" "$@"
}
