"""Temporary Godot projects with the addon, and headless runs of $GODOT that fail on what they did not expect."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GAME = ROOT / "clients/godot"
ADDON = GAME / "addons/mindwire"
LIBRARY = "libmindwire_godot.so"
PATIENCE = 90
# What follows a path in the index of a pack: its offset, size, digest and flags.
ENTRY_BYTES = 8 + 8 + 16 + 4
SETTINGS = 'config_version=5\n\n[application]\n\nconfig/name="Test"\n'
PRESET = """[preset.0]
name="Test"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="{exclude}"

[preset.0.options]
custom_template/release="{template}"
binary_format/architecture="{architecture}"
"""
COMPLAINT = re.compile(r"^(?:[A-Z]+ )*(?:ERROR|WARNING): .*|^Leaked instance.*|^.*panicked at.*", re.MULTILINE)
PROGRESS = re.compile(r"^\[ +(\d+%|DONE) \].*\n", re.MULTILINE)
# Debian's release template says this as any Container loses a child, in a project with no extension too.
TEMPLATE_NOISE = re.compile(
    r"^ERROR: Attempt to disconnect .*'(size_flags|visibility)_changed', callable: ''.\n.*\n", re.M
)
# Godot warns whoever runs it as root, as CI does.
QUIET = {"GODOT_SILENCE_ROOT_WARNING": "1", "NO_COLOR": "1"}
# With backtraces on, an unoptimised library captures one at every call.
FAST = {"RUST_BACKTRACE": "0"}


def godot():
    return os.environ.get("GODOT", "godot")


def library():
    return Path(os.environ.get("MINDWIRE_LIBRARIES", ADDON / "bin")).resolve() / LIBRARY


def variables(home):
    """Keeps the editor's settings and user:// in `home`."""
    folders = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ["CONFIG", "DATA", "CACHE"]}
    return {**QUIET, **FAST, **folders}


def check_output(output, expect=()):
    """Each pattern in `expect` must match an error or a warning, and each of those a pattern."""
    complaints = COMPLAINT.findall(output)
    unexpected = [line for line in complaints if not any(re.search(pattern, line) for pattern in expect)]
    assert not unexpected, f"Godot said {unexpected}:\n{output}"
    missing = [pattern for pattern in expect if not any(re.search(pattern, line) for line in complaints)]
    assert not missing, f"Godot did not say {missing}:\n{output}"


def run(command, home, *, expect=(), status=0, stdin="", timeout=PATIENCE):
    """Runs Godot or an exported game, and gives its output and its errors as one text. None expects anything."""
    home.mkdir(parents=True, exist_ok=True)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "cwd": home}
    options["env"] = os.environ | variables(home)
    try:
        done = subprocess.run(list(map(str, command)), input=stdin.encode(), timeout=timeout, **options)
    except subprocess.TimeoutExpired as late:
        raise AssertionError(f"Godot ran for {timeout} s:\n{(late.stdout or b'').decode()[-8000:]}") from None
    output = re.sub(r"\x1b\[[\d;]*m", "", done.stdout.decode())
    output = TEMPLATE_NOISE.sub("", PROGRESS.sub("", output))
    if expect is not None:
        check_output(output, expect)
    assert done.returncode == status, f"Godot exited with {done.returncode}:\n{output}"
    return output


class Project:
    """A project in a temporary folder. `project / "a.gd"` is the path of res://a.gd."""

    def __init__(self, folder, home):
        self.folder, self.home = folder, home

    @classmethod
    def create(cls, folder, home, source=None):
        """A copy of the project at `source`, or else an empty one, with the addon. It is not yet imported."""
        ignore = shutil.ignore_patterns(".godot", "bin", "src", "Cargo.toml")
        if source:
            shutil.copytree(source, folder, ignore=ignore)
        shutil.copytree(ADDON, folder / "addons/mindwire", ignore=ignore, dirs_exist_ok=True)
        (folder / "addons/mindwire/bin").mkdir()
        (folder / "addons/mindwire/bin" / LIBRARY).symlink_to(library())
        project = cls(folder, home)
        if not (project / "project.godot").exists():
            project.write("project.godot", SETTINGS)
        return project

    def __truediv__(self, path):
        return self.folder / path

    def copy(self, folder):
        """A copy that needs no import of its own."""
        return Project(Path(shutil.copytree(self.folder, folder, symlinks=True)), self.home)

    def add(self, source, to="."):
        """Copies in the files of a folder. Only assets, and scripts with a class_name, need an import after that."""
        shutil.copytree(source, self / to, dirs_exist_ok=True)
        return self

    def remove(self, folder):
        """Deletes a folder, and what the import has noted of its classes."""
        shutil.rmtree(self / folder)
        cache = self / ".godot/global_script_class_cache.cfg"
        classes = re.findall(r"\{.*?\}", cache.read_text(), re.DOTALL)
        cache.write_text(f"list=[{', '.join(each for each in classes if f'res://{folder}/' not in each)}]\n")
        return self

    def write(self, path, text):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_text(text)
        return self

    def command(self, *arguments):
        return [godot(), "--headless", "--no-header", "--path", str(self.folder), *map(str, arguments)]

    def editor(self, *arguments, **options):
        """Runs the editor, as for --export-release. The options are those of `run` above."""
        return run(self.command(*arguments), self.home, **options)

    def import_files(self):
        self.editor("--import")
        return self

    def run(self, *arguments, **options):
        """Plays at 60 ticks a second of game time, as fast as it can: `run("--script", "a.gd", "--", "argument")`."""
        return run(self.command("--fixed-fps", 60, *arguments), self.home, **options)

    def export(self, exclude=""):
        """Makes a release build with no filter of files to include, and deletes the project."""
        architecture = platform.machine().replace("aarch64", "arm64")
        preset = PRESET.format(template=os.environ["GODOT_TEMPLATE"], architecture=architecture, exclude=exclude)
        program = self.folder.parent / "export/game"
        program.parent.mkdir()
        self.write("export_presets.cfg", preset).editor("--export-release", "Test", program)
        shutil.rmtree(self.folder)
        return Export(program, self.home)


class Export:
    """An exported game."""

    def __init__(self, program, home):
        self.program, self.home = program, home

    def files(self):
        """The paths in its pack, whose index gives each one's length before it."""
        pack = self.program.with_suffix(".pck").read_bytes()
        at = int.from_bytes(pack[32:40], "little")
        count, at, paths = int.from_bytes(pack[at : at + 4], "little"), at + 4, []
        for _ in range(count):
            length = int.from_bytes(pack[at : at + 4], "little")
            paths.append(pack[at + 4 : at + 4 + length].rstrip(b"\0").decode())
            at += 4 + length + ENTRY_BYTES
        return paths

    def run(self, *arguments, **options):
        return run([self.program, "--headless", "--no-header", "--fixed-fps", 60, *arguments], self.home, **options)
