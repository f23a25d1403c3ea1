"""The package as a user gets it. scripts/check provides $MINDWIRE_WHEELS and $MINDWIRE_OLDEST_PYTHON."""

import os
import re
import shlex
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, timeout=3 * PATIENCE, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """It is built from the sdist, so that is complete too."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT / "clients/python")
    return next(folder.glob("*.whl"))


def test_what_is_published(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {"mindwire/py.typed", "mindwire/v1/messages_pb2.pyi"} <= set(names)
    assert any(name.endswith("LICENSE-MIT") for name in names)
    with tarfile.open(next(wheel.parent.glob("*.tar.gz"))) as sdist:
        assert any(name.endswith("dog_world/dog.bam") for name in sdist.getnames())
    version = re.search(r'\[workspace\.package\]\nversion = "(.*)"', (ROOT / "Cargo.toml").read_text())[1]
    assert wheel.name.startswith(f"mindwire-{version}-")


@pytest.mark.parametrize("age", ["newest", "oldest"])
def test_the_quick_start_runs_as_printed(age, wheel, serve, tmp_path):
    python = sys.executable if age == "newest" else os.environ["MINDWIRE_OLDEST_PYTHON"]
    run(python, "-m", "venv", "--without-pip", tmp_path / "clean")
    clean = tmp_path / "clean/bin/python"
    wheels = Path(os.environ["MINDWIRE_WHEELS"], age)
    pip = [sys.executable, "-m", "pip", "--python", clean]
    run(*pip, "install", "--no-compile", "--no-index", "--find-links", wheels, wheel, env={})

    section = (ROOT / "docs/python.md").read_text().split("## Quick start")[1].split("\n## ")[0]
    _install, mind, game, commands, output = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
    assert len(game.splitlines()) <= 40
    (tmp_path / "minds").mkdir()
    (tmp_path / "minds/pup.asl").write_text(mind)
    (tmp_path / "game.py").write_text(game)
    server = serve(minds=tmp_path / "minds")
    serving, playing = commands.splitlines()
    assert serving == "mind-server --minds minds --listen 127.0.0.1:50051 &"
    arguments = shlex.split(playing.replace("127.0.0.1:50051", server.address))[1:]
    done = run(clean, *arguments, cwd=tmp_path, env={})
    assert (done.stdout, done.stderr) == (output, "")

    ask = (
        "import grpc, sys; from mindwire.v1 import inspect_pb2 as pb, inspect_pb2_grpc as rpc, service_pb2_grpc;"
        "print(rpc.InspectServiceStub(grpc.insecure_channel(sys.argv[1])).ListWorlds(pb.ListWorldsRequest()))"
    )
    assert "yard" in run(clean, "-c", ask, server.address, env={}).stdout


def test_the_generated_code_is_that_of_the_proto_files():
    run(sys.executable, ROOT / "scripts/python_protos.py", "--check")
