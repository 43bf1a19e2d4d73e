#!/bin/sh
# Builds the WebAssembly module as lib/rado.wasm, where npm packs it and the next build of rado embeds it. Given a
# path, it puts a copy there too.
#
# It uses the installed Rust if that has the WebAssembly target or rustup can add it, and otherwise has micromamba
# put conda-forge's Rust into target/wasm/rust. With --prepare it copies nothing, and prints the module's path.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
work=${CARGO_TARGET_DIR:-$root/target}/wasm
mkdir -p "$work"
work=$(cd "$work" && pwd)
triple=wasm32-unknown-unknown
conda_rust=1.96.0

say() { echo "build.sh: $*" >&2; }
has() { command -v "$1" >/dev/null; }
has_target() { has rustc && [ -d "$(rustc --print target-libdir --target $triple)" ]; }

install_from_conda() {
  say "installing Rust $conda_rust for WebAssembly into $work/rust"
  rm -rf "$work/rust"
  micromamba create --yes --quiet --prefix "$work/rust" --channel conda-forge \
    rust=$conda_rust rust-std-$triple=$conda_rust >&2 && touch "$work/rust/complete"
}

if ! has_target; then
  if [ -e "$work/rust/complete" ]; then
    PATH=$work/rust/bin:$PATH
  elif has rustup && rustup target add $triple >&2; then
    :
  elif has micromamba && install_from_conda; then
    PATH=$work/rust/bin:$PATH
  else
    say "found no Rust for WebAssembly. Do one of these, and try again:"
    say "  install Rust with rustup, or run: rustup target add $triple"
    say "  install micromamba, with which this script gets Rust from conda-forge"
    exit 1
  fi
fi

# The stack is as large as a native main thread's, and the module names no folder of this machine.
CARGO_ENCODED_RUSTFLAGS=$(printf '%s\037%s\037%s\037%s\037%s' --cfg=host_clock -Clink-arg=-zstack-size=8388608 -Cstrip=symbols \
  "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" "--remap-path-prefix=$work=target") \
  cargo build --locked --release --manifest-path "$root/Cargo.toml" --package rado-wasm --target $triple --target-dir "$work"
module=$work/$triple/release/rado_wasm.wasm
[ "${1:-}" != --prepare ] || exec printf '%s\n' "$module"

for copy in "$root/bindings/wasm/lib/rado.wasm" "$@"; do
  if ! cmp -s "$module" "$copy"; then
    cp "$module" "$copy.partial"
    mv "$copy.partial" "$copy"
  fi
  say "$copy is up to date"
done
