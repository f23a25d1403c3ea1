# shellcheck shell=bash
# Installs what clients/csharp is built with, without NuGet. Sourced after tools.sh.

# This SDK holds the netstandard2.1 reference pack.
DOTNET_PACKAGES=(dotnet=8.0.408 mono=6.12.0.199)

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
}
