"""The C library, from C. scripts/check provides $MINDWIRE_LIBRARIES."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import MINDS, PATIENCE, ROOT
from shared import *  # noqa: F403
from shared import case, drive

HERE = Path(__file__).parent
INCLUDE = f"-I{ROOT}/clients/c/include"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
VALGRIND = [
    "valgrind",
    "--quiet",
    "--error-exitcode=99",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect",
]
DINNER = "ate the bone at 2\nate the bone at 5\nNo more bones.\n"


def run(*command):
    done = subprocess.run(command, text=True, capture_output=True, timeout=3 * PATIENCE)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    def build(source, *linked):
        program, libraries = tmp_path_factory.mktemp("c") / source.stem, os.environ["MINDWIRE_LIBRARIES"]
        linked = linked or ["-lmindwire_c", f"-Wl,-rpath,{libraries}"]
        run("cc", "-std=c99", *STRICT, INCLUDE, source, "-o", program, f"-L{libraries}", *linked)
        return program

    return build


@pytest.fixture(scope="module")
def driver(build):
    return [build(HERE / "porter.c")]


def test_the_example_is_clean_under_valgrind(build):
    assert run(*VALGRIND, build(ROOT / "clients/c/example/pup.c")) == DINNER


def test_the_example_links_statically_as_the_manual_says(build):
    linked = re.search(r"libmindwire_c\.a (.*) -o", (ROOT / "docs/c.md").read_text())[1].split()
    assert run(build(ROOT / "clients/c/example/pup.c", "-l:libmindwire_c.a", *linked)) == DINNER


def test_misuse_gets_errors_and_harms_no_memory(build):
    assert run(*VALGRIND, build(HERE / "misuse.c")) == ""


def test_possessing_parking_and_asking_are_clean_under_valgrind(driver, tmp_path):
    commands, printed = case("controls", tmp_path)
    assert drive([*VALGRIND, *driver], MINDS, commands) == printed


def test_the_header_is_good_cpp_under_an_engines_macros():
    macros = [f"-D{name}(x)=(void)(x)" for name in ["check", "verify", "ensure"]]
    run("c++", "-std=c++17", *STRICT, *macros, "-fsyntax-only", "-xc++", ROOT / "clients/c/include/mindwire.h")
