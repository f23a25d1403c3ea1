# shellcheck shell=bash
# Builds for Windows with mingw, and sets up wine to run the result. Sourced after tools.sh.

WINDOWS_TARGET=x86_64-pc-windows-gnu
WINDOWS_RUST=(rust=1.96.0 rust-src=1.96.0)

# Sets MINDWIRE_WINDOWS to a folder with the programs and the DLLs. Unless it is set, they are built.
need_windows_build() {
    need_debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    [[ -n ${MINDWIRE_WINDOWS:-} ]] && return
    in_turn windows-target build_for_windows
    export MINDWIRE_WINDOWS=$CACHE/windows-target/$WINDOWS_TARGET/debug
}

# conda-forge has no standard library for this target, so Cargo builds it, with a flag that is not stable.
build_for_windows() {
    local rustlib object
    need_conda windows "${WINDOWS_RUST[@]}"
    export RUSTC_BOOTSTRAP=1 CARGO_INCREMENTAL=0 CARGO_TARGET_DIR=$CACHE/windows-target
    rustlib=$(rustc --print sysroot)/lib/rustlib
    # The linker needs these two as well, and Cargo does not build them.
    mkdir -p "$rustlib/$WINDOWS_TARGET/lib"
    for object in "$rustlib/$WINDOWS_TARGET"/lib/{rsbegin,rsend}.o; do
        [[ -e $object ]] ||
            rustc --target $WINDOWS_TARGET --emit=obj -o "$object" "$rustlib/src/rust/library/rtstartup/$(basename "$object" .o).rs"
    done
    # Cargo judges the workspace's own crates by file times, so it could take another clone's build for this one's.
    if [[ -d $CARGO_TARGET_DIR && ! $CARGO_TARGET_DIR/checkout -ef . ]]; then
        cargo clean --workspace --locked --quiet --target $WINDOWS_TARGET
    fi
    mkdir -p "$CARGO_TARGET_DIR"
    ln -sfn "$PWD" "$CARGO_TARGET_DIR/checkout"
    cargo build --locked --keep-going -Zbuild-std=std,panic_unwind --target $WINDOWS_TARGET \
        -p mindwire -p mindwire-c -p mindwire-godot
}

need_wine() {
    need_debian wine wine wine64
}
