#!/usr/bin/env python3
"""Times the same decisions on Mindwire and on Beehave, in a release export of project/. See docs/benchmarks.md."""

import argparse
import ctypes
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

HERE = Path(__file__).resolve().parent
ADDON = HERE.parents[1] / "clients/godot/addons/mindwire"
LIBRARY = "libmindwire_godot.so"
BARE, BEEHAVE = "No AI", "Beehave"
SIDES = {
    BARE: "res://side.gd",
    BEEHAVE: "res://beehave/side.gd",
    "Mindwire": "res://mindwire/side.gd",
    "Mindwire, awaiting each tick": "res://mindwire/awaiting_side.gd",
}
FACTS = [63, 9]
# The per cent of agents that change in a tick. The busiest is first, so that the others meet agents with a past.
SHARES = [100, 10, 1]
# A round has about this many ticks of single agents.
AGENT_TICKS = 16_000
AUTOLOADS = """
[autoload]
BeehaveGlobalMetrics="*res://addons/beehave/metrics/beehave_global_metrics.gd"
BeehaveGlobalDebugger="*res://addons/beehave/debug/global_debugger.gd"
"""
PRESET = """[preset.0]
name="Bench"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{template}"
binary_format/architecture="{architecture}"
"""


class Player:
    """One side, as a process that waits for commands."""

    def __init__(self, program: Path, script: str, agents: int, facts: int) -> None:
        # Without a limit, a side whose script is in error would idle for ever.
        flags = ["--headless", "--no-header", "--fixed-fps", "60", "--quit-after", "1000000"]
        command = [str(program), *flags, "--", script, str(agents), str(facts)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(self.clock))

    def answer(self) -> str:
        assert self.process.stdout
        return str(self.process.stdout.readline()).strip() or sys.exit("error: a side has ended early")

    def ask(self, command: str) -> str:
        print(command, file=self.process.stdin, flush=True)
        return self.answer()

    def play(self, changed: int, ticks: int) -> tuple[float, str]:
        """Gives the seconds of CPU for a tick, over all threads, and the record of the round's actions."""
        self.ask(f"plan {changed} {ticks}")
        before = time.clock_gettime(self.clock.value)
        record = self.ask("play")
        return (time.clock_gettime(self.clock.value) - before) / ticks, record

    def close(self) -> None:
        # Every Beehave tree hears of every node that leaves the scene, so an orderly end would take many minutes.
        self.process.kill()
        self.process.communicate()


def export(settings: argparse.Namespace, folder: Path) -> Path:
    project = Path(shutil.copytree(HERE / "project", folder / "project"))
    shutil.copytree(settings.beehave / "addons/beehave", project / "addons/beehave")
    shutil.copytree(ADDON, project / "addons/mindwire", ignore=shutil.ignore_patterns("bin"))
    (project / "addons/mindwire/bin").mkdir()
    shutil.copy(settings.library, project / "addons/mindwire/bin" / LIBRARY)
    with (project / "project.godot").open("a") as file:
        file.write(AUTOLOADS)
    architecture = platform.machine().replace("aarch64", "arm64")
    preset = PRESET.format(template=settings.template.resolve(), architecture=architecture)
    (project / "export_presets.cfg").write_text(preset)
    program = folder / "reacting"
    command = [settings.godot, "--headless", "--path", project, "--export-release", "Bench", program]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\nerror: the export failed")
    return program


def contest(program: Path, agents: int, facts: int, rounds: int) -> dict[int, dict[str, float]]:
    """For each share of changes, each side's best CPU time for a tick. The sides take turns."""
    best = {share: dict.fromkeys(SIDES, float("inf")) for share in SHARES}
    with ExitStack() as stack:
        players = {}
        for side, script in SIDES.items():
            players[side] = Player(program, script, agents, facts)
            stack.callback(players[side].close)
            players[side].answer()
        for share in SHARES * rounds:
            records = {}
            for side, player in players.items():
                cpu, records[side] = player.play(max(agents * share // 100, 1), max(AGENT_TICKS // agents, 8))
                best[share][side] = min(best[share][side], cpu)
            del records[BARE]
            if len(set(records.values())) != 1:
                sys.exit(f"error: the sides' starts and checksums differ: {records}")
    return best


def cell(side: str, cpu: dict[str, float]) -> str:
    ratio = "" if side in (BARE, BEEHAVE) else f" ({cpu[BEEHAVE] / cpu[side]:.1f}\N{MULTIPLICATION SIGN})"
    return f"{cpu[side] * 1000:.3g} ms{ratio}"


def parse_settings() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, variable, meaning in [
        ("--beehave", "MINDWIRE_BEEHAVE", "a checkout of github.com/bitbrain/beehave"),
        ("--template", "GODOT_TEMPLATE", "Godot's release template for Linux"),
    ]:
        default = os.environ.get(variable)
        parser.add_argument(flag, type=Path, default=default, required=not default, help=f"{meaning} (${variable})")
    parser.add_argument("--godot", default=os.environ.get("GODOT", "godot"), help="Godot's editor ($GODOT)")
    parser.add_argument("--library", type=Path, default=ADDON / "bin" / LIBRARY, help="a release build of the addon")
    parser.add_argument("--agents", type=int, nargs="+", default=[100, 2000], help="the sizes of the crowds")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the best of so many")
    return parser.parse_args()


def main() -> None:
    settings = parse_settings()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ["CONFIG", "DATA", "CACHE"]})
        program = export(settings, Path(folder))
        print(f"| Agents | Facts | Agents that change | {' | '.join(SIDES)} |\n{'|---' * (3 + len(SIDES))}|")
        for agents in settings.agents:
            for facts in FACTS:
                for share, cpu in sorted(contest(program, agents, facts, settings.rounds).items()):
                    cells = " | ".join(cell(side, cpu) for side in SIDES)
                    print(f"| {agents:,} | {facts} | {share}% | {cells} |", flush=True)


if __name__ == "__main__":
    main()
