#!/usr/bin/env python3
"""Times the installed package beside py_trees, and beside an earlier release of itself. See docs/benchmarks.md."""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from sides import Minds, Trees
from structure import changes

CROWDS = [100, 2000]
# A round has about this many ticks of single agents.
AGENT_TICKS = 8000
WATCHER = "+see(Thing, 0) <- +reached(Thing)."
TIMES = "\N{MULTIPLICATION SIGN}"


def micro(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} \N{MICRO SIGN}s"


def play(side: Minds | Trees, flips: list[list[tuple[int, int]]]) -> tuple[float, int]:
    """Gives the CPU time for an agent and tick, and a checksum of every agent's action after every tick."""
    cpu, checksum = 0.0, 0
    for tick in flips:
        began = time.process_time()
        for agent, fact in tick:
            character = side.characters[agent]
            character.facts[fact], character.has_changed = not character.facts[fact], True
        side.tick()
        cpu += time.process_time() - began
        checksum = hash((checksum, *((it.leaf, it.starts) for it in side.characters)))
    return cpu / len(flips) / len(side.characters), checksum


def decisions(agents: int, facts: int, rounds: int) -> None:
    sides: list[Minds | Trees] = [Minds(agents, facts), Trees(agents, facts)]
    for side in sides:
        side.tick()
    # Neither side is to pay for collecting the other's objects.
    gc.freeze()
    for share in [100, 10, 1]:
        times: list[list[float]] = []
        for seed in range(rounds):
            flips = list(changes(seed, agents, facts, agents * share // 100, AGENT_TICKS // agents))
            cpus, checksums = zip(*(play(side, flips) for side in sides), strict=True)
            if len(set(checksums)) != 1:
                sys.exit("error: the sides have decided differently")
            times.append(list(cpus))
        ours, theirs = map(min, zip(*times, strict=True))
        print(f"| {agents:,} | {facts} | {share}% | {micro(ours)} | {micro(theirs)} | {theirs / ours:.1f}{TIMES} |")
    gc.unfreeze()


def percepts(agents: int, rounds: int, settings: argparse.Namespace) -> None:
    with ExitStack() as stack:

        def start(*command: str | Path, **variables: str) -> tuple[subprocess.Popen[str], str]:
            pipe = subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables)
            stack.callback(stack.enter_context(process).kill)
            return process, ask(process, None)

        minds = stack.enter_context(tempfile.TemporaryDirectory())
        Path(minds, "watcher.asl").write_text(WATCHER)
        serve = [settings.server, "--minds", minds, "--listen", "127.0.0.1:0", "--store", "none"]
        url = start(*serve, MINDWIRE_LOG="error")[1].split()[-1]
        player = [sys.executable, str(Path(__file__).with_name("percepts.py")), str(agents)]
        players = [start(*player, minds), start(*player, url), start(*player, url, PYTHONPATH=settings.released)]
        for changing in [0, 1]:
            line = f"{4 * AGENT_TICKS // agents} {changing}"
            times = [[float(ask(process, line)) for process, _ in players] for _ in range(rounds)]
            *ours, released = map(min, zip(*times, strict=True))
            cells = " | ".join(f"{micro(cpu)} ({released / cpu:.1f}{TIMES})" for cpu in ours)
            print(f"| {agents:,} | {changing} | {cells} | {micro(released)} |")


def ask(process: subprocess.Popen[str], line: str | None) -> str:
    assert process.stdout
    if line:
        print(line, file=process.stdin, flush=True)
    return str(process.stdout.readline()) or sys.exit("error: a side has ended early")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", metavar="FOLDER", help="clients/python/src of the release to compare with")
    parser.add_argument("--server", default="mind-server", help="a release build of the mind server")
    parser.add_argument("--rounds", type=int, default=3, help="each time is the best of so many")
    settings = parser.parse_args()
    print("| Agents | Facts | Changing | Mindwire | py_trees | Ratio |\n|---|---|---|---|---|---|")
    for agents in CROWDS:
        for facts in [63, 9]:
            decisions(agents, facts, settings.rounds)
    if settings.released:
        print("\n| Agents | Percepts that change | In the process | On a server | Released |\n|---|---|---|---|---|")
        for agents in CROWDS:
            percepts(agents, settings.rounds, settings)


if __name__ == "__main__":
    main()
