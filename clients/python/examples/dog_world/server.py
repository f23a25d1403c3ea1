"""Starts a mind server for the dogs, so that one command is enough."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mindwire import Error

REPOSITORY = Path(__file__).resolve().parents[4]
# The very folder that the 2D Dog World runs.
MINDS = REPOSITORY / "scenarios/dog-world"


def command() -> list[str]:
    if program := shutil.which("mind-server"):
        return [program]
    if cargo := shutil.which("cargo"):
        return [
            cargo,
            "run",
            "--release",
            "--manifest-path",
            str(REPOSITORY / "Cargo.toml"),
            "--bin",
            "mind-server",
            "--",
        ]
    raise Error("neither mind-server nor cargo is on the PATH: install one, or name a running server with --mind")


@contextmanager
def own_server() -> Iterator[str]:
    """Gives the server's URL."""
    arguments = ["--minds", str(MINDS), "--listen", "127.0.0.1:0"]
    environment = {**os.environ, "MINDWIRE_STORE": "none"}
    with subprocess.Popen([*command(), *arguments], stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            line = server.stdout.readline() if server.stdout else ""
            if not line.startswith("listening on "):
                raise Error("the mind server did not start")
            yield line.split()[-1]
        finally:
            server.terminate()
