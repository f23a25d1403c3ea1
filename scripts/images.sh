# shellcheck shell=bash
# Makes the images of the container suites, and pulls none. Sourced after scripts/tools.sh.
#
# Each base image is a stand-in made of Debian's packages, unless its variable names a real one: RUST_IMAGE,
# RUNTIME_IMAGE, POSTGRES_IMAGE, HAPROXY_IMAGE.

CONTAINER_PACKAGES=(docker-compose=5.5.1 kustomize=5.8.1)
STAND_INS=tests/compose/stand-ins
# Every image made here inherits it, so that only these are pruned.
LABEL=org.mindwire.test=true
# The Dockerfile must do without BuildKit, and one builder means one cache.
export DOCKER_BUILDKIT=0

need_container_tools() {
    need_conda containers "${CONTAINER_PACKAGES[@]}"
}

need_docker() {
    docker version >/dev/null || fail "this suite needs a running Docker Engine"
    need_container_tools
}

has_image() {
    docker image inspect "$1" >/dev/null 2>&1
}

# build TAG ARGUMENT...: shows the builder's output only if it fails. On the host's network it adds no interfaces,
# which would disturb the browser suite.
build() {
    local output
    output=$(docker build --force-rm --network host --tag "$@" 2>&1) || fail "cannot build $1"$'\n'"$output"
}

# import TARBALL TAG ARGUMENT...
import() {
    has_image "$2" || docker import --change "LABEL $LABEL" --change 'CMD ["bash"]' "${@:3}" "$1" "$2" >/dev/null
}

# debian_tarball NAME PACKAGE...: makes $PREFIX/root.tar, a minimal Debian with these packages.
debian_tarball() {
    local release=stable packages=${*:2}
    # The machine's own release, so that programs built on either side run on the other.
    grep -qx ID=debian /etc/os-release && release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    cached "$1" "$release $*" bootstrap
}

bootstrap() {
    need_debian mmdebstrap mmdebstrap debian-archive-keyring
    mkdir -p "$PREFIX"
    as_root mmdebstrap --quiet --variant=essential --include="$packages" --dpkgopt=force-unsafe-io \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' "$release" >"$PREFIX/root.tar"
}

# What the stand-ins for rust, postgres and haproxy share. One bootstrap is quicker than three.
tools_tarball() {
    debian_tarball tools ca-certificates gcc haproxy libc6-dev postgresql
}

need_runtime_image() {
    [[ -n ${RUNTIME_IMAGE:-} ]] && return
    # No more than debian:slim has, so that a program which needs another library fails here too.
    debian_tarball debian passwd libgcc-s1
    export RUNTIME_IMAGE=mindwire-test/debian:${PREFIX##*-}
    import "$PREFIX/root.tar" "$RUNTIME_IMAGE"
}

# This machine's toolchain and Cargo's downloads on top of the tools, so that the build needs no network.
need_rust_image() {
    [[ -n ${RUST_IMAGE:-} ]] && return
    tools_tarball
    RUST_IMAGE=mindwire-test/rust:$({ echo "$PREFIX" && rustc -vV && cat Cargo.lock; } | cksum | cut -d' ' -f1)
    export RUST_IMAGE
    has_image "$RUST_IMAGE" && return
    docker images --format '{{.Repository}}:{{.Tag}}' mindwire-test/rust | xargs --no-run-if-empty docker rmi >/dev/null
    local tarball host
    tarball=$(mktemp) host=$(rustc --print host-tuple)
    cargo fetch --locked --quiet --target "$host"
    cp "$PREFIX/root.tar" "$tarball"
    (cd "$(rustc --print sysroot)" && append "$tarball" usr/local bin/{cargo,rustc} lib/lib* "lib/rustlib/$host")
    (cd "${CARGO_HOME:-$HOME/.cargo}" && append "$tarball" usr/local/cargo registry/{cache,index})
    import "$tarball" "$RUST_IMAGE" --change 'ENV CARGO_HOME=/usr/local/cargo CARGO_NET_OFFLINE=true'
    rm "$tarball"
}

# append TARBALL FOLDER FILE...
append() {
    tar --append --file "$1" --transform "s,^,./$2/,S" "${@:3}"
}

need_cluster_images() {
    local name variable tools
    for name in postgres haproxy; do
        variable=${name^^}_IMAGE
        [[ -n ${!variable:-} ]] && continue
        tools_tarball
        tools=mindwire-test/tools:${PREFIX##*-}
        import "$PREFIX/root.tar" "$tools"
        build "mindwire-test/$name" --build-arg TOOLS="$tools" --file "$STAND_INS/$name.Dockerfile" $STAND_INS
        export "$variable=mindwire-test/$name"
    done
}

# Builds the Dockerfile as mindwire-test/release.
build_release_image() {
    need_runtime_image
    need_rust_image
    local arguments=(--build-arg RUST_IMAGE --build-arg RUNTIME_IMAGE .)
    # With a tag, the dependencies outlast the pruning of what earlier runs built.
    build mindwire-test/dependencies --target dependencies "${arguments[@]}"
    docker image prune --force --filter "label=$LABEL" >/dev/null
    build mindwire-test/release "${arguments[@]}"
}

# Sets MINDWIRE_IMAGE. Unless it is set, that is the Dockerfile's last stage around the programs of this machine.
need_mindwire_image() {
    [[ -n ${MINDWIRE_IMAGE:-} ]] && return
    need_runtime_image
    need_programs
    local context
    context=$(mktemp -d)
    cp -r scenarios /etc/ssl/certs/ca-certificates.crt "$context"
    install -D --strip --target-directory "$context/programs" "$MINDWIRE_PROGRAMS"/{mindwire,mind-server,sim-world}
    {
        printf '%s\n' 'ARG RUNTIME_IMAGE' "FROM $RUNTIME_IMAGE AS build" 'COPY ca-certificates.crt /etc/ssl/certs/' 'COPY programs /programs'
        sed -n '/^FROM .*RUNTIME_IMAGE/,$p' Dockerfile
    } >"$context/Dockerfile"
    export MINDWIRE_IMAGE=mindwire-test/debug
    build $MINDWIRE_IMAGE --build-arg RUNTIME_IMAGE "$context"
    rm -rf "$context"
}
