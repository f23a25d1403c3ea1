# shellcheck shell=bash
# Builds the C++ body for its suite. Sourced after scripts/tools.sh.

CPP_PACKAGES=(g++ cmake make libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc)
NEWEST_GRPC=(libgrpc=1.83.1 libprotobuf=7.35.1)
CLANG_FORMAT=clang-format==23.1.3

# Call need_python first.
need_cpp() {
    { has g++ && has cmake && has make && has protoc && has grpc_cpp_plugin && [[ -e /usr/include/grpcpp ]]; } ||
        install_debian "${CPP_PACKAGES[@]}"
    cached clang-format "$CLANG_FORMAT" install_clang_format
    PATH="$PREFIX/bin:$PATH"
    # Debian's headers are too old to clash with Unreal's macros.
    MINDWIRE_NEWEST_PROTOC=$(need_conda newest-grpc "${NEWEST_GRPC[@]}" >&2 && command -v protoc)
    export MINDWIRE_NEWEST_PROTOC
}

install_clang_format() {
    python3 -m pip install --quiet --disable-pip-version-check --target "$PREFIX" "$CLANG_FORMAT"
    ln -sf "$PREFIX/clang_format/data/bin/clang-format" "$PREFIX/bin/clang-format"
}

# build_porter FILE: builds the body with warnings as errors, and puts the program there.
build_porter() {
    local folder
    folder=$CACHE/cpp-$({ g++ --version && protoc --version && cksum <"$(command -v grpc_cpp_plugin)"; } | cksum | cut -d' ' -f1)
    in_turn cpp build_porter_in "$folder" "$1"
}

# The sources are copied only where they differ, so that a new clone does not compile the generated code again.
build_porter_in() {
    local file
    for file in clients/cpp/{*.h,*.cc,CMakeLists.txt} proto/mindwire/v1/{messages,service}.proto; do
        cmp -s "$file" "$1/$file" || install -D -m 644 "$file" "$1/$file"
    done
    cmake -S "$1/clients/cpp" -B "$1/build" -DCMAKE_CXX_FLAGS=-Werror --log-level=WARNING >/dev/null
    cmake --build "$1/build"
    cp "$1/build/porter" "$2"
}
