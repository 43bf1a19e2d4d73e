#!/bin/sh
# Runs cargo with these arguments, after making sure that there is a libz3 to link.
#
# It uses the system's library. If there is none, it installs the system package where that takes no sudo
# (as root with apt-get, or with Homebrew), and otherwise the Z3 authors' z3-solver wheel into target/z3.
# RADO_Z3=wheel takes the wheel in any case.
set -eu

wheel=${CARGO_TARGET_DIR:-$(dirname "$0")/target}/z3

say() { echo "cargo.sh: $*" >&2; }
has() { command -v "$1" >/dev/null; }
system_has_z3() { has pkg-config && pkg-config --exists z3; }

install_package() {
  if has apt-get && [ "$(id -u)" = 0 ]; then
    say "installing libz3-dev, pkg-config and g++ with apt-get"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq libz3-dev pkg-config g++
  elif has brew; then
    say "installing z3 and pkgconf with Homebrew"
    brew install z3 pkgconf
  fi >&2
  system_has_z3
}

install_wheel() {
  say "installing the z3-solver wheel into $wheel"
  rm -rf "$wheel.partial"
  python3 -m pip install --quiet --no-deps --only-binary :all: --target "$wheel.partial" 'z3-solver>=5,<6' >&2 &&
    mv "$wheel.partial" "$wheel"
}

case " $* " in *" --no-default-features "*) exec cargo "$@" ;; esac

if [ ! -d "$wheel" ]; then
  if [ "${RADO_Z3:-}" != wheel ] && { system_has_z3 || install_package; }; then
    exec cargo "$@"
  fi
  if ! install_wheel; then
    say "found no way to install libz3 without sudo. Do one of these, and try again:"
    say "  install it yourself, as in: sudo apt-get install libz3-dev pkg-config g++"
    say "  install Python 3 with pip"
    say "  give cargo --no-default-features, for a pure Rust build with the same answers"
    exit 1
  fi
fi

wheel=$(cd "$wheel" && pwd)
library=$wheel/z3/lib
# z3-sys reads the version from the wheel's z3 program. The library brings its own C++ runtime.
export Z3_NO_PKG_CONFIG=1 Z3_LIBRARY_PATH_OVERRIDE="$library" PATH="$wheel/bin:$PATH" CXXSTDLIB=
export LD_LIBRARY_PATH="$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
# The rpath lets the built program run without this script.
exec cargo --config "build.rustflags=['''-Clink-arg=-Wl,-rpath,$library''']" "$@"
