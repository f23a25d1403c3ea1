# shellcheck shell=bash
# Installs the tools of the suites that need more than Rust. Sourced from the root of the checkout.

CACHE="${MINDWIRE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mindwire}"
CONDA_PACKAGES=(biome=2.4.10 buf=1.66.0 typescript=5.9.3)
OLDEST_WHEELS=(grpcio==1.63.0 protobuf==4.21.12)

fail() {
    echo "error: $*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

as_root() {
    if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# in_turn LOCK COMMAND...: runs the command while no other suite holds that lock. .ci/run runs suites side by side.
in_turn() {
    mkdir -p "$CACHE"
    (
        if has flock; then flock 8; fi
        # The lock is not passed on, so that a process which is left behind holds up nobody.
        "${@:2}" 8>&-
    ) 8>"$CACHE/$1.lock"
}

# need_debian PROGRAM PACKAGE...: installs the packages unless the program is there.
need_debian() {
    # Another suite's install may have got as far as the program, and no further.
    in_turn apt has "$1" || install_debian "${@:2}"
}

install_debian() {
    has apt-get || fail "there is no apt-get here: install $* with this system's package manager"
    echo "installing $*"
    in_turn apt as_root apt-get update -qq
    in_turn apt as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# cached NAME RECIPE INSTALLER: sets PREFIX to a folder that INSTALLER has filled. Another recipe gets another
# folder, and an install that was cut short is begun again.
cached() {
    PREFIX="$CACHE/$1-$(cksum <<<"$2" | cut -d' ' -f1)"
    [[ -e $PREFIX/installed ]] || in_turn "$1" fill "$1" "$3"
}

fill() {
    [[ -e $PREFIX/installed ]] && return
    echo "installing $1 tools in $PREFIX"
    rm -rf "$PREFIX"
    "$2"
    touch "$PREFIX/installed"
}

# Sets MINDWIRE_PROGRAMS to a folder with mindwire, mind-server and sim-world. Unless it is set, they are built.
need_programs() {
    [[ -n ${MINDWIRE_PROGRAMS:-} ]] && return
    cargo build --locked --bins
    MINDWIRE_PROGRAMS=$(cd "${CARGO_TARGET_DIR:-target}/debug" && pwd)
    export MINDWIRE_PROGRAMS
}

# Sets MINDWIRE_LIBRARIES to a folder with the C library, the Godot extension and the Python module. Unless it is set, they
# are built.
need_libraries() {
    [[ -n ${MINDWIRE_LIBRARIES:-} ]] && return
    build_libraries
    MINDWIRE_LIBRARIES=$(cd "${CARGO_TARGET_DIR:-target}/debug" && pwd)
    export MINDWIRE_LIBRARIES
}

# It builds the programs too. With the tests' profile and any one test, it shares every crate with `cargo test`.
build_libraries() {
    PYO3_BUILD_EXTENSION_MODULE=1 cargo build --locked --profile test --workspace --lib --bins --test crates
}

# Lets Python import the package from the checkout.
need_python_package() {
    need_libraries
    local module=clients/python/src/mindwire/_native.abi3.so
    [[ $module -ef $MINDWIRE_LIBRARIES/libmindwire_python.so ]] || ln -sf "$MINDWIRE_LIBRARIES/libmindwire_python.so" $module
    export PYTHONPATH=$PWD/clients/python/src:$PWD/tests/clients${PYTHONPATH:+:$PYTHONPATH}
}

need_python() {
    python3 -c 'import ensurepip, venv' 2>/dev/null || install_debian python3 python3-venv
    cached python "$(python3 -c 'import sys; print(sys.base_prefix, sys.version)'; cat scripts/requirements.txt)" install_python
    PATH="$PREFIX/bin:$PATH"
}

install_python() {
    python3 -m venv "$PREFIX"
    "$PREFIX/bin/pip" install --quiet --disable-pip-version-check -r scripts/requirements.txt
}

# Sets MINDWIRE_OLDEST_PYTHON to the oldest Python that the package allows, and leaves the PATH as it was.
need_oldest_python() {
    MINDWIRE_OLDEST_PYTHON=$(need_conda oldest-python python=3.10 >&2 && command -v python3.10) || fail "there is no python3.10"
    export MINDWIRE_OLDEST_PYTHON
}

# Sets MINDWIRE_PROTOC to the protoc of the oldest protobuf that the package allows, and leaves the PATH as it was.
need_oldest_protoc() {
    MINDWIRE_PROTOC=$(need_conda oldest-protoc libprotobuf=3.21.12 libgrpc=1.51.1 >&2 && command -v protoc) || fail "there is no protoc"
    export MINDWIRE_PROTOC
}

# Sets MINDWIRE_WHEELS to a folder with the package's dependencies, so that a test can install it with no network.
need_wheels() {
    cached wheels "$(python --version; cat scripts/requirements.txt) ${OLDEST_WHEELS[*]}" download_wheels
    export MINDWIRE_WHEELS=$PREFIX
}

download_wheels() {
    local download=(pip download --quiet --disable-pip-version-check --only-binary :all:)
    "${download[@]}" --dest "$PREFIX/newest" --constraint scripts/requirements.txt grpcio protobuf
    "${download[@]}" --dest "$PREFIX/oldest" --python-version 3.10 "${OLDEST_WHEELS[@]}"
}

need_chromium() {
    [[ -n ${CHROMIUM:-} ]] || need_debian chromium chromium fonts-dejavu-core
}

# need_conda NAME PACKAGE...: puts these packages of conda-forge on the PATH. Without a client for it, their programs
# must be there already.
need_conda() {
    local client packages=("${@:2}")
    for client in micromamba mamba conda; do
        has "$client" || continue
        cached "$1" "${packages[*]}" install_conda
        # Some launchers, such as tsc's, find their files through CONDA_PREFIX.
        export CONDA_PREFIX="$PREFIX" PATH="$PREFIX/bin:$PATH"
        return
    done
    echo "no micromamba, mamba or conda here, so this suite looks for ${packages[*]} on the PATH"
}

install_conda() {
    in_turn conda-client "$client" create --quiet --yes --prefix "$PREFIX" --override-channels --channel conda-forge "${packages[@]}"
}

need_grpcurl() {
    need_conda grpcurl grpcurl=1.9.3
}

need_traefik() {
    need_conda traefik traefik=3.7.1
}

# Debian keeps the server's programs off the PATH.
need_postgresql() {
    has initdb && return
    in_turn apt compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || install_debian postgresql
    PATH=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -1):$PATH
}

need_conda_tools() {
    need_conda conda "${CONDA_PACKAGES[@]}"
}
