"""scripts/godot-addon, in a copy of the checkout whose cargo only notes its arguments."""

import os
import shutil
import subprocess

import pytest
from engine import ADDON, LIBRARY, ROOT

CARGO = f'#!/bin/sh\nmkdir -p "$CARGO_TARGET_DIR/release" && echo "$@" >"$CARGO_TARGET_DIR/release/{LIBRARY}"\n'


@pytest.fixture
def install(tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(ADDON, checkout / ADDON.relative_to(ROOT), ignore=shutil.ignore_patterns("bin"))
    (checkout / "scripts").mkdir()
    script = shutil.copy(ROOT / "scripts/godot-addon", checkout / "scripts")
    (tmp_path / "cargo").write_text(CARGO)
    (tmp_path / "cargo").chmod(0o755)
    variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CARGO_TARGET_DIR": str(tmp_path / "target")}
    options = {"cwd": tmp_path, "env": os.environ | variables, "capture_output": True, "text": True}
    return lambda *arguments: subprocess.run([script, *arguments], **options)


def test_it_replaces_a_projects_addon_but_for_other_systems_libraries(install, tmp_path):
    addon = tmp_path / "my game/addons/mindwire"
    (addon / "bin").mkdir(parents=True)
    for file in ["../../project.godot", "stale.gd", "bin/mindwire_godot.dll"]:
        (addon / file).touch()
    assert install("--shipping", "my game").returncode == 0
    assert (addon / "bin" / LIBRARY).read_text() == "build --release --locked -p mindwire-godot --no-default-features\n"
    assert (addon / "editor/plugin.gd").exists()
    assert (addon / "bin/mindwire_godot.dll").exists()
    assert not (addon / "stale.gd").exists()


def test_the_games_own_project_keeps_its_addon(install, tmp_path):
    (tmp_path / "checkout/clients/godot/project.godot").touch()
    assert install("checkout/clients/godot").returncode == 0
    assert (tmp_path / "checkout/clients/godot/addons/mindwire/editor/plugin.gd").exists()


def test_a_folder_that_is_no_project_is_refused_before_the_build(install, tmp_path):
    assert "has no project.godot" in install("checkout").stderr
    assert not (tmp_path / "target").exists()
