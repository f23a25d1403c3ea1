"""The C# library, in the process and against real servers. The stories are in clients/csharp/Tests."""

import os
import re
import select
import shutil
import socket
import subprocess
import textwrap
import zipfile
from pathlib import Path

import pytest
from harness import MINDS, PATIENCE, ROOT
from shared import *  # noqa: F403
from stage import Player, Stage

CLIENT = ROOT / "clients/csharp"
PAGE = (ROOT / "docs/csharp.md").read_text()
# Where each file's stories have their minds.
PLACES = {
    "Action": ["process", "wire"],
    "Sense": ["process", "wire"],
    "Save": ["process", "wire"],
    "Control": ["process", "wire"],
    "Term": ["process"],
    "Process": ["process"],
    "Engine": ["process"],
    "Recovery": ["wire"],
    "Wire": ["wire"],
}
STORIES = [
    (f"{file.stem}.{name}", place)
    for file in sorted(CLIENT.glob("Tests/*Stories.cs"))
    for name in re.findall(r"public static void (\w+)\(\)", file.read_text())
    for place in PLACES[file.stem.removesuffix("Stories")]
]
# The sockets are native code's, so Mono needs few servers. Its collector counts garbage in another way.
ON_MONO = [
    (story, place)
    for story, place in STORIES
    if (place == "process" and "Garbage" not in story)
    or re.search(r"Continuation|Succeed|Killed|Running|Paused|Dispose|Tls", story)
]


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    """Runs `dotnet`, with all that it builds in a temporary folder, and no source of packages."""
    artifacts = Path(os.environ.get("ArtifactsPath") or tmp_path_factory.mktemp("dotnet"))  # noqa: SIM112
    settings = {"ArtifactsPath": str(artifacts), "RestoreSources": str(artifacts), "Lint": "true"}

    def dotnet(*arguments, env=None, **options):
        command = ["dotnet", *map(str, arguments)]
        env = os.environ | settings | (env or {})
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=10 * PATIENCE, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    dotnet("build", CLIENT, "-maxCpuCount:1")
    dotnet.built = lambda project: artifacts / f"bin/{project}/debug/{project}.dll"
    return dotnet


@pytest.fixture(scope="session")
def runtimes(dotnet):
    """The commands that run an assembly."""
    settings = dotnet.built("Example").with_suffix(".runtimeconfig.json")
    return {"dotnet": ["dotnet", "exec", "--runtimeconfig", settings], "mono": ["mono"]}


@pytest.fixture(scope="session")
def players(dotnet, runtimes):
    players = {name: Player(*command, dotnet.built("Tests")) for name, command in runtimes.items()}
    yield players
    assert [player.close() for player in players.values()] == [0, 0]


@pytest.fixture
def driver(dotnet, runtimes):
    """For the cases that every binding shares."""
    return [*runtimes["dotnet"], dotnet.built("Tests"), "porter"]


@pytest.fixture
def stage(serve, conform, certificate, programs, tmp_path):
    return Stage(serve, conform, certificate, programs, tmp_path)


@pytest.mark.parametrize(("story", "place"), STORIES)
def test_on_dotnet(story, place, players, stage):
    players["dotnet"].play(story, place, stage)


@pytest.mark.parametrize(("story", "place"), ON_MONO)
def test_on_mono(story, place, players, stage):
    players["mono"].play(story, place, stage)


def test_nothing_goes_through_a_proxy(dotnet, runtimes, stage):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        names = {"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": ""}
        env = os.environ | names | {name.upper(): value for name, value in names.items()}
        player = Player(*runtimes["dotnet"], dotnet.built("Tests"), env=env)
        for story in ["EveryFormOfAddressLeadsToTheServer", "TlsNeedsACertificateThatIsTrusted"]:
            player.play(f"WireStories.{story}", "wire", stage)
        assert player.close() == 0
        assert not select.select([proxy], [], [], 0)[0], "the proxy was dialled"


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
def test_a_missing_or_mismatched_library_is_named(runtime, dotnet, runtimes, tmp_path):
    for assembly in dotnet.built("Tests").parent.glob("*.dll"):
        shutil.copy(assembly, tmp_path)

    def complaint():
        command = [*runtimes[runtime], tmp_path / "Tests.dll", "porter", MINDS]
        return subprocess.run(command, input="", capture_output=True, text=True, timeout=PATIENCE, cwd=tmp_path).stderr

    assert "cannot load its native library `mindwire_c`. Build it" in complaint()
    later = "unsigned mw_abi_version(void) { return 999; }"
    subprocess.run(
        ["cc", "-shared", "-xc", "-", "-o", tmp_path / "libmindwire_c.so"], input=later, text=True, check=True
    )
    assert "and has found version 999" in complaint()


def test_the_quick_start_runs_as_printed_and_is_published_whole(dotnet, tmp_path):
    mind, program, output = (
        re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ["asl", "csharp", "text"]
    )
    assert len(program.splitlines()) <= 40
    (tmp_path / "minds").mkdir()
    (tmp_path / "minds/dog.asl").write_text(mind)

    *setup, run = re.findall(r"^dotnet (.* yard\b.*)", PAGE, re.MULTILINE)
    for command in setup:
        dotnet(*(word.replace("mindwire/", f"{ROOT}/") for word in command.split()), cwd=tmp_path)
    (tmp_path / "yard/Program.cs").write_text(program)
    assert dotnet(*run.split(), cwd=tmp_path) == output

    dotnet("publish", "yard", "--no-build", "--configuration", "Debug", "--output", "shipped", cwd=tmp_path)
    assert (tmp_path / "shipped/libmindwire_c.so").exists()


@pytest.mark.parametrize("name", ["UnityYard", "GodotRex"])
def test_the_engines_snippets_are_those_that_the_stories_run(name):
    members = re.search(r"class .*?\n    {\n(.*)\n    }", (CLIENT / f"Tests/Engines/{name}.cs").read_text(), re.DOTALL)
    assert textwrap.indent(textwrap.dedent(members[1]), "    ") in PAGE


def test_cargo_fills_the_unity_package_and_each_asset_has_a_meta_file(dotnet, tmp_path):
    """A release build takes minutes, so a stand-in for cargo gives the library that the other tests use."""
    cargo, library = tmp_path / "cargo", dotnet.built("Tests").with_name("libmindwire_c.so")
    cargo.write_text(f'#!/bin/sh\nfor last; do :; done\ninstall -D -t "$last/release" "{library}"\n')
    cargo.chmod(0o755)
    env = {"MINDWIRE_LIBRARIES": "", "CARGO_TARGET_DIR": f"{tmp_path}/a b", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    package = Path(shutil.copytree(CLIENT / "Package", tmp_path / "Package"))
    dotnet("msbuild", CLIENT / "Mindwire", "-t:UnityPlugins", f"-p:UnityPlugins={package}/Plugins", env=env)
    assert (package / "Plugins/libmindwire_c.so").exists()
    metas = set(package.rglob("*.meta"))
    assets = set(package.rglob("[!.]*")) - metas
    assert {Path(f"{asset}.meta") for asset in assets} == metas, "run scripts/unity-metas"
    assert len({re.search(r"^guid: ([0-9a-f]{32})$", meta.read_text(), re.MULTILINE)[1] for meta in metas}) == len(
        metas
    )


def test_the_nuget_package_carries_the_licence_texts(dotnet, tmp_path):
    dotnet("pack", CLIENT / "Mindwire", "--no-build", "--configuration", "Debug", "--output", tmp_path)
    [package] = tmp_path.glob("*.nupkg")
    assert {"LICENSE-APACHE", "LICENSE-MIT"} <= set(zipfile.ZipFile(package).namelist())


@pytest.fixture
def heist(dotnet):
    """Plays lines of input."""

    def heist(*lines, arguments=(), env=None):
        return dotnet(dotnet.built("Example"), *arguments, env=env, input="\n".join(lines))

    return heist


def test_the_heist_is_lost_by_walking_in(heist, serve, certificate):
    """On a server, with a token, and over TLS with an authority that the system trusts."""
    authority, chain, key = certificate
    server = serve("--body-token", "sesame", "--tls-cert", chain, "--tls-key", key, minds=CLIENT / "Example/minds")
    env = {"MINDWIRE_TOKEN": "sesame", "SSL_CERT_FILE": str(authority)}
    played = heist("help", "load", "dssdddd", arguments=[server.url], env=env)
    assert re.search("Nothing is saved yet.*olga: Stop, thief!.*Caught!\n$", played, re.DOTALL), played


def test_the_heist_is_won_with_a_whistle_and_a_save(heist):
    played = heist("dwwdddds!", "ddsssddddwwaa", "save", "ddww", "load", "ddssaaaawwwaawaaaassa")
    assert re.search("bert: Who's there.*Saved.*Loaded.*You got away with the gem!\n$", played, re.DOTALL), played
