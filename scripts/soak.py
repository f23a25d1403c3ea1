#!/usr/bin/env python3
"""Runs `village` for a long time, and checks that nobody is stuck, no tool is lost and memory is flat."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# From scenarios/village/world.toml: a day of 240 s at 20 ticks a second, beginning at 8 o'clock.
DAY = 4800
FOUR_AT_NIGHT = 4000
TOOLS = ("axe", "whetstone", "can", "hoe")
GARDENER = ({"water", "weed"}, {"eat"}, {"sleep"})
LUMBERJACK = ({"chop"}, {"stack"}, {"eat"}, {"sleep"})
DOG = ({"gobble"}, {"sleep"})
# In any two days, each character does something from each of its sets.
DUTIES = {"mia": GARDENER, "kit": GARDENER, "ulf": LUMBERJACK, "bo": LUMBERJACK, "rex": DOG, "pip": DOG}
# Resident memory may grow by this much after the first quarter of the run.
GROWTH_KIB = 1024
# glibc keeps freed memory for each thread, and a busy machine gets more threads. That would pass for a leak.
ENVIRONMENT = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1"}


class Watch:
    """Follows one run's trace."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.done: dict[tuple[str, str], list[int]] = defaultdict(list)
        self.carried: dict[str, str] = {}
        self.running: set[int] = set()
        self.next_night = FOUR_AT_NIGHT
        self.actions = 0

    def see(self, line: str) -> int:
        """Takes one line of the trace, and gives its tick."""
        entry = json.loads(line)
        tick: int = entry["tick"]
        if tick > self.next_night:
            self.next_night += DAY
            self.faults += [f"tick {tick}: {who} took {tool} to bed" for tool, who in self.carried.items()]
        if entry["kind"] == "start":
            self.actions += 1
            self.running.add(entry["id"])
        elif entry["kind"] in ("succeeded", "failed", "cancelled"):
            self.running.remove(entry["id"])
            verb, _, target = entry["action"].rstrip(")").partition("(")
            if entry["kind"] == "succeeded" or verb == "sleep":
                self.deed(tick, entry["agent"], verb, target)
        return tick

    def deed(self, tick: int, who: str, verb: str, target: str) -> None:
        self.done[who, verb].append(tick)
        if verb == "pick_up" and target.startswith(TOOLS):
            self.carried[target] = who
        elif verb == "put_down":
            self.carried.pop(target, None)

    def finish(self, ticks: int, summary: str) -> None:
        for who, duties in DUTIES.items():
            for verbs in duties:
                times = [0, *sorted(tick for verb in verbs for tick in self.done[who, verb]), ticks]
                gap, since = max((b - a, a) for a, b in pairwise(times))
                if gap > 2 * DAY:
                    self.faults.append(f"tick {since}: {who} did not {' or '.join(sorted(verbs))} for {gap} ticks")
        strays = summary.partition("objects out of place:")[2].strip().rstrip(")").partition("(")[2].split(", ")
        self.faults += [f"{it} is out of place" for it in strays if it.startswith(TOOLS) and it not in self.carried]
        if self.running:
            self.faults.append(f"actions {sorted(self.running)} never ended")


def resident_kib(pid: int) -> int:
    shown = subprocess.run(["ps", "-o", "rss=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return int(shown.stdout or 0)


def follow(trace: Iterable[str], watch: Watch, pid: int, ticks: int) -> list[int]:
    """Reads the trace as it is written, and gives the memory in use at each twentieth of the run but the last."""
    memory: list[int] = []
    for line in trace:
        if watch.see(line) >= (len(memory) + 1) * ticks // 20 and len(memory) < 19:
            memory.append(resident_kib(pid))
    return memory


def soak(program: str, seed: int, ticks: int) -> bool:
    watch = Watch()
    reader, writer = os.pipe()
    command = [program, "run", str(ROOT / "scenarios/village"), "--headless", "--trace", f"/dev/fd/{writer}"]
    with tempfile.TemporaryFile("w+") as log:
        flags = ["--seed", str(seed), "--ticks", str(ticks)]
        with subprocess.Popen(
            command + flags, stdout=subprocess.PIPE, stderr=log, text=True, pass_fds=[writer], env=ENVIRONMENT
        ) as run:
            os.close(writer)
            with os.fdopen(reader, encoding="utf-8") as trace:
                memory = follow(trace, watch, run.pid, ticks)
            summary = run.communicate()[0]
        log.seek(0)
        watch.faults += [line.rstrip() for line in log if run.returncode or "WARN" in line or "ERROR" in line]
    watch.finish(ticks, summary)
    settled = [kib for kib in memory[4:] if kib] or [0]
    if run.returncode or f"ticks taken: {ticks}\n" not in summary or not settled[0]:
        watch.faults.append(f"the run did not get to its end, or was too short to measure (exit {run.returncode})")
    if max(settled) - settled[0] > GROWTH_KIB:
        watch.faults.append(f"memory grew: {memory} KiB")
    print(f"seed {seed}: {watch.actions} actions, {settled[0]} to {max(settled)} KiB, {len(watch.faults)} faults")
    for fault in watch.faults[:10]:
        print(f"  {fault}")
    return not watch.faults


def release_build(program: str) -> str:
    command = ["cargo", "build", "--release", "--bin", program, "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    return str(next(path for line in built.splitlines() if (path := json.loads(line).get("executable"))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=os.environ.get("MINDWIRE"), help="default: a release build, made now")
    parser.add_argument("--ticks", type=int, default=200_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    args = parser.parse_args()
    program = args.program or release_build("mindwire")
    passed = [soak(program, seed, args.ticks) for seed in args.seeds]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
