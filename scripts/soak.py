#!/usr/bin/env python3
"""Runs `village` or `tavern` for a long time, and checks that nobody is stuck and memory is flat."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FOUR_AT_NIGHT = 4000
TOOLS = ("axe", "whetstone", "can", "hoe")
GARDENER = ({"water", "weed"}, {"eat"}, {"sleep"})
LUMBERJACK = ({"chop"}, {"stack"}, {"eat"}, {"sleep"})
DOG = ({"gobble"}, {"sleep"})
VILLAGE_DUTIES = {"mia": GARDENER, "kit": GARDENER, "ulf": LUMBERJACK, "bo": LUMBERJACK, "rex": DOG, "pip": DOG}
TAVERN_DUTIES = {
    "otto": ({"pour"}, {"ring"}, {"open_up"}, {"sleep"}),
    "greta": ({"cook"}, {"sleep"}),
    "wren": ({"let_go"}, {"sleep"}),
    **dict.fromkeys(("ada", "bram", "cleo", "dirk", "edda", "hugo", "finn"), ({"enjoy"}, {"talk"}, {"sleep"})),
}
# Ticks from sitting down to the last bite. With mishaps, a run of bad luck may take a day.
LONGEST_MEAL = 2400
# Resident memory may grow by this much after the first quarter of the run.
GROWTH_KIB = 1024
# glibc keeps freed memory for each thread, and a busy machine gets more threads. That would pass for a leak.
ENVIRONMENT = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1"}


class Watch:
    """Follows one run's trace."""

    # In ticks.
    day: int
    # In any two days, each character does something from each of its sets.
    duties: Mapping[str, tuple[set[str], ...]]

    def __init__(self, has_mishaps: bool) -> None:
        self.has_mishaps = has_mishaps
        self.faults: list[str] = []
        self.done: dict[tuple[str, str], list[int]] = defaultdict(list)
        self.running: set[int] = set()
        self.actions = 0

    def see(self, entry: dict[str, Any]) -> None:
        if entry["kind"] == "start":
            self.actions += 1
            self.running.add(entry["id"])
        elif entry["kind"] in ("succeeded", "failed", "cancelled"):
            self.running.remove(entry["id"])
            verb, _, target = entry["action"].rstrip(")").partition("(")
            if entry["kind"] == "succeeded" or verb == "sleep":
                self.deed(entry["tick"], entry["agent"], verb, target)

    def deed(self, tick: int, who: str, verb: str, target: str) -> None:
        self.done[who, verb].append(tick)

    def finish(self, ticks: int, summary: str) -> None:
        for who, duties in self.duties.items():
            for verbs in duties:
                times = [0, *sorted(tick for verb in verbs for tick in self.done[who, verb]), ticks]
                gap, since = max((b - a, a) for a, b in pairwise(times))
                if gap > 2 * self.day:
                    self.faults.append(f"tick {since}: {who} did not {' or '.join(sorted(verbs))} for {gap} ticks")
        if self.running:
            self.faults.append(f"actions {sorted(self.running)} never ended")


class Village(Watch):
    """No tool is lost."""

    # From its world.toml: 240 s at 20 ticks a second, beginning at 8 o'clock.
    day = 4800
    duties = VILLAGE_DUTIES

    def __init__(self, has_mishaps: bool) -> None:
        super().__init__(has_mishaps)
        self.carried: dict[str, str] = {}
        self.next_night = FOUR_AT_NIGHT

    def see(self, entry: dict[str, Any]) -> None:
        if (tick := entry["tick"]) > self.next_night:
            self.next_night += self.day
            self.faults += [f"tick {tick}: {who} took {tool} to bed" for tool, who in self.carried.items()]
        super().see(entry)

    def deed(self, tick: int, who: str, verb: str, target: str) -> None:
        super().deed(tick, who, verb, target)
        if verb == "pick_up" and target.startswith(TOOLS):
            self.carried[target] = who
        elif verb == "put_down":
            self.carried.pop(target, None)

    def finish(self, ticks: int, summary: str) -> None:
        super().finish(ticks, summary)
        strays = summary.partition("objects out of place:")[2].strip().rstrip(")").partition("(")[2].split(", ")
        self.faults += [f"{it} is out of place" for it in strays if it.startswith(TOOLS) and it not in self.carried]


class Tavern(Watch):
    """Every guest who sits down is served."""

    day = 7200
    duties = TAVERN_DUTIES

    def __init__(self, has_mishaps: bool) -> None:
        super().__init__(has_mishaps)
        self.seated_since: dict[str, int] = {}

    def see(self, entry: dict[str, Any]) -> None:
        if entry["kind"] == "start" and entry["action"].startswith("sit("):
            self.seated_since.setdefault(entry["agent"], entry["tick"])
        super().see(entry)

    def deed(self, tick: int, who: str, verb: str, target: str) -> None:
        super().deed(tick, who, verb, target)
        if verb == "enjoy":
            self.leave(tick, who)

    def leave(self, tick: int, who: str) -> None:
        since = self.seated_since.pop(who)
        if tick - since > (self.day if self.has_mishaps else LONGEST_MEAL):
            self.faults.append(f"tick {since}: {who} sat for {tick - since} ticks")

    def finish(self, ticks: int, summary: str) -> None:
        super().finish(ticks, summary)
        for who in list(self.seated_since):
            self.leave(ticks, who)


WATCHES: dict[str, type[Watch]] = {"village": Village, "tavern": Tavern}


def resident_kib(pid: int) -> int:
    shown = subprocess.run(["ps", "-o", "rss=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return int(shown.stdout or 0)


def follow(trace: Iterable[str], watch: Watch, pid: int, ticks: int) -> list[int]:
    """Reads the trace as it is written, and gives the memory in use at each twentieth of the run but the last."""
    memory: list[int] = []
    for line in trace:
        entry = json.loads(line)
        watch.see(entry)
        if entry["tick"] >= (len(memory) + 1) * ticks // 20 and len(memory) < 19:
            memory.append(resident_kib(pid))
    return memory


def soak(program: str, scenario: str, seed: int, ticks: int, mishaps: float) -> bool:
    watch = WATCHES[scenario](mishaps > 0)
    reader, writer = os.pipe()
    command = [program, "run", str(ROOT / "scenarios" / scenario), "--headless", "--trace", f"/dev/fd/{writer}"]
    with tempfile.TemporaryFile("w+") as log:
        flags = ["--seed", str(seed), "--ticks", str(ticks), *(["--mishaps", str(mishaps)] if mishaps else [])]
        with subprocess.Popen(
            command + flags, stdout=subprocess.PIPE, stderr=log, text=True, pass_fds=[writer], env=ENVIRONMENT
        ) as run:
            os.close(writer)
            with os.fdopen(reader, encoding="utf-8") as trace:
                memory = follow(trace, watch, run.pid, ticks)
            summary = run.communicate()[0]
        log.seek(0)
        levels = ["ERROR"] if mishaps else ["WARN", "ERROR"]
        watch.faults += [line.rstrip() for line in log if run.returncode or any(level in line for level in levels)]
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
    parser.add_argument("--scenario", choices=WATCHES, default="village")
    parser.add_argument("--mishaps", type=float, default=0, help="the share of lasting actions that fail")
    parser.add_argument("--ticks", type=int, default=200_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    args = parser.parse_args()
    program = args.program or release_build("mindwire")
    passed = [soak(program, args.scenario, seed, args.ticks, args.mishaps) for seed in args.seeds]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
