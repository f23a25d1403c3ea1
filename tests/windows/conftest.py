"""Runs programs under wine. scripts/check provides $MINDWIRE_WINDOWS, the folder of the build for Windows."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT


class Windows:
    """A wine prefix of its own, with the programs and the C library in one folder of drive C."""

    def __init__(self, prefix):
        self.built = Path(os.environ["MINDWIRE_WINDOWS"]).resolve()
        self.drive = prefix / "drive_c"
        self.folder = self.drive / "Mindwire"
        # Without Mono and Gecko, wine offers no download, and without the menu builder it writes only to its prefix.
        overrides = "mscoree,mshtml,winemenubuilder.exe="
        self.environment = {**os.environ, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}

    def install(self):
        # A server that stays saves each program the wait for one.
        self.wine("wineserver", "--persistent")
        self.wine("wine", "wineboot", "--init")
        self.folder.mkdir()
        for name in ["mindwire.exe", "mind-server.exe", "sim-world.exe", "mindwire_c.dll"]:
            (self.folder / name).symlink_to(self.built / name)
        self.compile(Path(__file__).with_name("bcryptprimitives.c"), "bcryptprimitives.dll", "-shared")

    def wine(self, *command):
        subprocess.run(command, env=self.environment, check=True, timeout=5 * PATIENCE)

    def compile(self, source, name, *flags):
        strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/clients/c/include"]
        command = ["x86_64-w64-mingw32-gcc", *strict, source, "-o", self.folder / name, f"-L{self.built}", *flags]
        subprocess.run(command, check=True)

    def command(self, program):
        return ["wine", self.folder / f"{program}.exe"]

    def run(self, program, *arguments, commands="", status=0):
        """Gives what the program printed on both streams. A path among the arguments is given as Windows has it."""
        words = [self.path(word) if isinstance(word, Path) else word for word in arguments]
        # Not a pipe, which a service that wine starts on the way would hold open.
        with tempfile.TemporaryFile("w+") as out:
            options = {"stdout": out, "stderr": out, "env": self.environment, "cwd": self.drive, "text": True}
            done = subprocess.run([*self.command(program), *words], input=commands, timeout=5 * PATIENCE, **options)
            out.seek(0)
            printed = out.read()
        assert done.returncode == status, printed
        return printed

    def path(self, path):
        inside = path.is_relative_to(self.drive)
        return (f"C:/{path.relative_to(self.drive)}" if inside else f"Z:{path}").replace("/", "\\")


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("wine"))
    try:
        windows.install()
        yield windows
    finally:
        windows.wine("wineserver", "--kill")
