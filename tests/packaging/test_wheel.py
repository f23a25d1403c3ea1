"""The Python package as a user gets it. scripts/check provides $MINDWIRE_WHEELS and $MINDWIRE_OLDEST_PYTHON."""

import os
import re
import shlex
import sys
import tarfile
import zipfile
from pathlib import Path

from checkout import ROOT, TARGET, run

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
STUBS = "from mindwire.v1 import inspect_pb2, inspect_pb2_grpc, service_pb2_grpc; inspect_pb2.ListWorldsRequest()"


def test_one_wheel_from_git_runs_the_quick_start_on_the_oldest_and_the_newest_python(repository, tmp_path):
    # Unoptimised and without the inspector, which takes a quarter of the time.
    building = {"CARGO_TARGET_DIR": str(TARGET), "MATURIN_PEP517_ARGS": "--profile dev --locked --no-default-features"}
    url = f"git+{repository.as_uri()}#subdirectory=clients/python"
    run(
        *PIP,
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--no-cache-dir",
        url,
        cwd=tmp_path,
        env=os.environ | building,
    )
    [wheel] = tmp_path.glob("*.whl")
    version = re.search(r'\[workspace\.package\]\nversion = "(.*)"', (ROOT / "Cargo.toml").read_text())[1]
    assert wheel.name.startswith(f"mindwire-{version}-cp310-abi3-")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"mindwire/py.typed", "mindwire/_native.pyi", "mindwire/v1/messages_pb2.pyi"} <= set(names)
    assert {"LICENSE-APACHE", "LICENSE-MIT"} <= {Path(name).name for name in names}

    for age, python in [("newest", sys.executable), ("oldest", os.environ["MINDWIRE_OLDEST_PYTHON"])]:
        run(python, "-m", "venv", "--without-pip", age, cwd=tmp_path)
        clean, wheels = tmp_path / age / "bin/python", Path(os.environ["MINDWIRE_WHEELS"], age)
        install = ["install", "--no-compile", "--no-index", "--find-links", wheels, wheel]
        run(*PIP, "--python", clean, *install, cwd=tmp_path, env={})
        assert_the_quick_start_runs(clean, tmp_path / age)
        run(clean, "-c", STUBS, cwd=tmp_path, env={})


def assert_the_quick_start_runs(python, folder):
    section = (ROOT / "docs/python.md").read_text().split("## Quick start")[1].split("\n## ")[0]
    _install, mind, game, command, output = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
    assert len(game.splitlines()) <= 40
    (folder / "minds").mkdir()
    (folder / "minds/pup.asl").write_text(mind)
    (folder / "game.py").write_text(game)
    assert run(python, *shlex.split(command)[1:], cwd=folder, env={}) == output


def test_the_source_distribution_has_all_that_the_module_is_built_from(repository, tmp_path):
    run("maturin", "sdist", "--out", tmp_path, cwd=repository / "clients/python")
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    needed = ["clients/python/native/lib.rs", "proto/mindwire/v1/messages.proto", "mind-server/inspector/index.html"]
    assert {*needed, "Cargo.lock"} <= names
