# shellcheck shell=bash
# Installs what clients/csharp is built with, without NuGet. Sourced after tools.sh.

# This SDK holds the netstandard2.1 reference pack. libprotobuf brings protoc, in the version of Debian's sources.
DOTNET_PACKAGES=(dotnet=8.0.408 libprotobuf=3.21.12 mono=6.12.0.199)
DEBIAN_SOURCES="deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main"

need_dotnet() {
    need_conda dotnet "${DOTNET_PACKAGES[@]}"
    has dotnet || export PATH="$PREFIX/lib/dotnet:$PATH"
    DOTNET_ROOT=$(dirname "$(realpath "$(command -v dotnet)")")
    export DOTNET_ROOT DOTNET_CLI_HOME="$CACHE/dotnet-home" DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=0
    # The system need not have ICU.
    export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY=0
    # No process here runs for long enough to gain from profiling itself, or from a collector on each core.
    export DOTNET_TieredPGO=0 DOTNET_gcServer=0
    # Nothing calls home, and no build server outlives the suite.
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 NuGetAudit=false
    export MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0 UseSharedCompilation=false
    cached protobuf-csharp "$DEBIAN_SOURCES $(declare -f build_protobuf_csharp)" build_protobuf_csharp
    export GoogleProtobufDll="$PREFIX/Google.Protobuf.dll"
}

# Builds Google.Protobuf for netstandard2.1 from Debian's source package. apt works on lists of its own here, so the
# system's stay as they are.
build_protobuf_csharp() (
    has apt-get || fail "this suite gets the sources of Google.Protobuf with apt-get, and there is none here"
    mkdir -p "$PREFIX/work/lists/partial"
    cd "$PREFIX/work" || exit
    echo "$DEBIAN_SOURCES" >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" source --download-only protobuf
    tar -xf protobuf_*.orig.tar.gz --strip-components=3 --wildcards '*/csharp/src/Google.Protobuf'

    local sdk references=("$DOTNET_ROOT"/packs/NETStandard.Library.Ref/*/ref/netstandard2.1)
    sdk="$DOTNET_ROOT/sdk/$(dotnet --version)"
    # Its one dependency, of which the SDK has a copy.
    cp "$sdk/Sdks/Microsoft.NET.Sdk/tools/net472/System.Runtime.CompilerServices.Unsafe.dll" ..
    dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -unsafe -optimize -langversion:7.2 \
        -target:library -out:../Google.Protobuf.dll -recurse:'Google.Protobuf/*.cs' \
        -reference:"${references[0]}"/{netstandard,mscorlib}.dll -reference:../System.Runtime.CompilerServices.Unsafe.dll
    rm -rf "$PREFIX/work"
)
