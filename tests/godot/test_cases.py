"""The cases in cases/*.gd. Each file takes one run of Godot, and each case answers for its part of the output."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from engine import check_output

CASES = Path(__file__).parent / "cases"
AUTOLOAD = '[gd_scene format=3]\n\n[node name="Minds" type="MindWorld"]\n'


def names_in(file):
    return re.findall(r"^func test_(\w+)", (CASES / file).read_text(), re.MULTILINE)


def play(game, file, *arguments):
    """Runs the cases of a file. What Godot says after the last, as of objects that have leaked, is under `exit`."""
    output = game.run("--", f"res://{file}", *arguments, expect=None)
    start, *parts = re.split(r"^== (?:test_)?(\w+)\n", output, flags=re.MULTILINE)
    check_output(start)
    assert parts[::2] == [*names_in(file), "exit"], output
    failures = {}
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        try:
            check_output(text, re.findall(r"^expect: (.*)", text, re.MULTILINE))
        except AssertionError as failure:
            failures[name] = failure
    assert not failures, "\n".join(f"== {name}\n{failure}" for name, failure in failures.items())


@pytest.fixture
def cases(project):
    return project.add(CASES)


@pytest.mark.parametrize("file", ["actions.gd", "controls.gd", "minds.gd", "programs.gd", "tree.gd"])
def test_in_the_process(cases, file):
    play(cases, file)


@pytest.mark.parametrize("file", ["controls.gd", "minds.gd"])
def test_on_a_server(cases, serve, file):
    server = serve(CASES / "minds")
    shutil.rmtree(cases / "minds")
    play(cases, file, server.url)


def test_with_the_world_as_an_autoload(cases):
    cases.write("minds.tscn", AUTOLOAD)
    cases.write("project.godot", (CASES / "project.godot").read_text() + 'Minds="*res://minds.tscn"\n')
    play(cases, "autoload.gd")


def test_a_save_loads_in_a_new_process_and_a_recording_replays(cases, programs):
    play(cases, "saving.gd")
    play(cases, "loading.gd")
    subprocess.run([programs["mindwire"], "replay", cases / "run.rec"], check=True)


def test_in_an_export_without_the_sources(cases):
    export = cases.write("drafts/secret.asl", "").export(exclude="drafts/*")
    assert {"minds/actor.asl", "addons/mindwire/awaiting.json"} <= set(export.files())
    assert not [path for path in export.files() if re.search(r"/editor/|secret|\.gd$", path)]
    play(export, "actions.gd")
    play(export, "tree.gd")
