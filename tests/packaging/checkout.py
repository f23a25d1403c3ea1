"""Where the packaging tests find the project, and build it."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Dependencies are built once, and kept for later runs. .ci/run names a folder that has them.
CACHE = Path(os.environ.get("MINDWIRE_CACHE", ROOT / "target"))
TARGET = Path(os.environ.get("MINDWIRE_INSTALL_TARGET", CACHE / "packaging"))
# Cargo names its copies of a git repository after the last part of the URL.
REPOSITORY = "mindwire-packaging-test"


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, text=True, capture_output=True, timeout=1800, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout
