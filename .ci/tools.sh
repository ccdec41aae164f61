# shellcheck shell=bash
# What the scripts here share: installing tools, and building for another system.

TOOLS=${BLOCKCAM_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/blockcam-tools}
mkdir -p "$TOOLS"

# need PROGRAM PACKAGE...: installs Debian's packages unless the program is there.
need() {
  command -v "$1" >/dev/null && return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update >&2
  "${apt[@]}" install --no-install-recommends "${@:2}" >&2
}

# cargo_for TARGET COMMAND ARGUMENT...
cargo_for() {
  local target=$1 command=${2:?give a cargo command, such as check} version sources options=()
  read -r _ version _ < <(rustc --version)
  sources=$TOOLS/$version/lib/rustlib/src/rust/library
  # A folder of its own, or the settings below would make the next native build start afresh.
  export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/cross

  has_std() { [[ -d $(rustc --print target-libdir --target "$target") ]]; }
  if ! has_std && [[ ! -d $sources ]] && ! rustup target add "$target" >&2; then
    echo "rustup has no standard library for $target, so it will be built from conda-forge's sources" >&2
    micromamba create --yes --quiet --no-deps --prefix "$TOOLS/$version" --channel conda-forge \
      "rust-src=$version" >&2
  fi
  if ! has_std; then
    # Building it is an unstable feature, and cargo has no other way to be told where the sources are.
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$sources
    options=("-Zbuild-std=std,panic_unwind")
  fi
  cargo "$command" "${options[@]}" --target "$target" "${@:3}"
}
