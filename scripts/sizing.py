#!/usr/bin/env python3
"""Prints the table under Sizing in docs/operations.md: what worlds cost a mind server. It needs Linux."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Load:
    """Worlds that run one after another, and stay in the server's memory."""

    title: str
    scenario: str
    worlds: int = 1
    # Added to world.toml, whose area then grows with the number of agents.
    crowd: str = ""


DOGS = '[[agents]]\nbody = "dog"\ncount = 995\n[[objects]]\nkind = "food"\ncount = 597\n'
VILLAGERS = """
[[agents]]\nbody = "gardener"\ncount = 497\nbeliefs = ["tends(rose)", "home(cottage)"]
[[agents]]\nbody = "lumberjack"\ncount = 497\nbeliefs = ["lumberjack", "home(lodge)"]
"""
LOADS = [
    Load("Dog World, with 5 dogs", "dog-world", worlds=10),
    Load("`village`, with 4 villagers and 2 dogs", "village", worlds=10),
    Load("1,000 dogs", "dog-world", crowd=DOGS),
    Load("1,000 villagers", "village", crowd=VILLAGERS),
]


def write_scenario(load: Load, folder: Path) -> None:
    shutil.copytree(SCENARIOS / load.scenario, folder)
    if load.crowd:
        world = folder / "world.toml"
        text = world.read_text()
        # 200 times the area, for about 200 times the agents.
        size = re.findall(r"(?m)^size = \[(\d+), (\d+)\]", text)[0]
        text = re.sub(r"(?m)^size = .*", f"size = {[14 * int(side) for side in size]}", text)
        world.write_text(text + load.crowd)


def heap_kib(pid: int) -> int:
    """Resident memory without the program's own code, more of which is paged in as it runs."""
    return int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def metric(url: str, name: str) -> float:
    with DIRECT.open(f"{url}/metrics") as response:
        return float(re.findall(rf"(?m)^mindwire_{name} (\S+)", response.read().decode())[0])


def measure(programs: Path, load: Load, ticks: int, folder: Path) -> list[str]:
    scenario, store = folder / load.scenario, folder / "store.db"
    write_scenario(load, scenario)
    quiet = {**os.environ, "MINDWIRE_LOG": "error"}
    serve = [f"{programs}/mind-server", f"--minds={scenario}", "--listen=0", f"--store={store}"]
    # So each world has two checkpoints: an empty one as it begins, and one as its body leaves.
    serve += ["--checkpoint-every=1h", "--unload-after=1h"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, env=quiet) as server:
        try:
            url = server.stdout.readline().split()[-1] if server.stdout else ""
            idle = heap_kib(server.pid)
            for seed in range(1, load.worlds + 1):
                world = [f"{programs}/sim-world", str(scenario), f"--mind={url}", "--headless", f"--ticks={ticks}"]
                subprocess.run([*world, f"--seed={seed}"], stdout=subprocess.DEVNULL, env=quiet, check=True)
            while metric(url, "checkpoint_seconds_count") < 2 * load.worlds:
                time.sleep(0.1)
            return [
                load.title,
                f"{(heap_kib(server.pid) - idle) / load.worlds:,.0f} KiB",
                f"{metric(url, 'checkpoint_bytes_total') / 1024 / load.worlds:,.1f} KiB",
                f"{metric(url, 'checkpoint_seconds_sum') * 1000 / load.worlds:.0f} ms",
                f"{metric(url, 'frame_seconds_sum') * 1000 / load.worlds / ticks:.2f} ms",
            ]
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of a release build, such as target/release")
    parser.add_argument("--ticks", type=int, default=1200, help="how long each world runs")
    args = parser.parse_args()
    print("| A world of | Memory | Checkpoint | Writing it | Thinking, each tick |\n|---|---|---|---|---|")
    for load in LOADS:
        with tempfile.TemporaryDirectory() as folder:
            print("|", " | ".join(measure(args.programs, load, args.ticks, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
