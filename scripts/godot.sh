# shellcheck shell=bash
# Installs Godot 4. Sourced after tools.sh.

# Sets GODOT to Godot's editor, and GODOT_TEMPLATE to its release template for Linux. Unless they are set, they come
# from Debian's sid, which is unpacked with its libraries into the cache, so that the system's packages stay as they are.
need_godot() {
    [[ -n ${GODOT:-} ]] && return
    need_debian patchelf patchelf
    cached godot "$(declare -f install_godot)" install_godot
    export GODOT=$PREFIX/usr/bin/godot GODOT_TEMPLATE=$PREFIX/usr/bin/godot-template-release
}

install_godot() {
    local mirror deb libraries program apt=$PREFIX/apt
    in_turn apt as_root apt-get update -qq
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep -v security | head -n 1)
    mkdir -p "$apt"/{lists,archives}/partial
    : >"$apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$apt/sid.list"
    local get=(apt-get -qq -o Dir::Etc::SourceList="$apt/sid.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$apt/lists"
        -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)")
    "${get[@]}" update
    "${get[@]}" install -y --download-only --no-install-recommends godot godot-template-release libgl1 libgl1-mesa-dri libegl1
    for deb in "$apt"/archives/*.deb; do dpkg-deb -x "$deb" "$PREFIX"; done
    rm -r "$apt"
    libraries=$PREFIX/usr/lib/$(uname -m)-linux-gnu
    patchelf --remove-rpath "$libraries"/libpulse.so.0 "$libraries"/libLLVM.so.*
    for program in "$PREFIX"/usr/bin/godot{,-template-release}; do
        patchelf --set-interpreter "$libraries"/ld-linux-*.so.? --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$program"
    done
}
