"""The cases that every binding runs, in its own process and over the wire, with the same result.

A binding has a driver, which takes a folder of minds or a server's URL, and reads commands from its standard input.
porter_driver.py is the model. A binding's test file imports the tests here, and gives its driver's command line:

    from shared import *  # noqa: F403

    @pytest.fixture
    def driver():
        return ["path/to/porter"]

It needs the fixtures of tests/clients/conftest.py, and `need_python_package` in its suite. A driver whose arguments are
not last has PLACE among them. cases/X.txt has the commands of one case, and after a line `---` what the driver prints.
The commands are those of `obey` in porter_driver.py.
"""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import MINDS, PATIENCE

__all__ = ["test_a_save_crosses_between_bindings_and_places", "test_the_body_conforms", "test_the_shared_cases"]

HERE = Path(__file__).parent
MODEL = [sys.executable, HERE / "porter_driver.py"]
PLACE = "{place}"
TOLD = ("message ", "face", "found", "refused")


def drive(driver, place, commands):
    """Gives the lines that a driver prints, without an engine's banner."""
    command = [str(place if word == PLACE else word) for word in [*driver, *([] if PLACE in driver else [PLACE])]]
    done = subprocess.run(command, input=commands, text=True, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout + done.stderr
    return [line for line in done.stdout.splitlines() if line[:1].isdigit() or line.startswith(TOLD)]


def case(name, folder):
    commands, printed = (HERE / f"cases/{name}.txt").read_text().split("---\n")
    return commands.replace("FOLDER", str(folder)), printed.splitlines()


@pytest.mark.parametrize("name", ["day", "saves", "together", "controls"])
def test_the_shared_cases(driver, server, tmp_path, name):
    commands, printed = case(name, tmp_path)
    assert drive(driver, MINDS, commands) == printed
    assert drive(driver, server.url, commands) == printed


@pytest.mark.parametrize(("first", "second"), [("saving", "loading"), ("parking", "unparking")])
def test_a_save_crosses_between_bindings_and_places(driver, server, tmp_path, first, second):
    saving, _ = case(first, tmp_path)
    loading, printed = case(second, tmp_path)
    for (saver, saved_in), (loader, loaded_in) in [
        ((driver, MINDS), (MODEL, server.url)),
        ((MODEL, server.url), (driver, MINDS)),
    ]:
        drive(saver, saved_in, saving)
        assert drive(loader, loaded_in, loading) == printed
        (tmp_path / "laps.save").unlink()


def test_the_body_conforms(driver, conform):
    mind = conform("--action", "walk(5)", "--action", "open(door)", "--action", "say(hello)")
    assert drive(driver, mind.url, "spawn\nsee see(cat)\ngoal tour\nforever\n")[-1] == "refused"
    status, report = mind.verdict()
    assert status == 0, report
    assert "\nnot offered" not in report
