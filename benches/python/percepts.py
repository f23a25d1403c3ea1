"""Agents that sense ten percepts made afresh in each tick, on whichever package `mindwire` is imported.

It takes the number of agents, and a server's URL or a folder of minds. For each line `TICKS CHANGING` on its input it
prints this process's CPU time for one agent and tick, while that many of an agent's percepts change in each.
"""

import sys
import time

from mindwire import Term, World, sense

THINGS = [f"thing{number}" for number in range(10)]


class Watcher:
    def __init__(self, distances: list[int]) -> None:
        self._distances = distances

    @sense
    def sight(self) -> list[Term]:
        return [Term("see", thing, distance) for thing, distance in zip(THINGS, self._distances, strict=True)]


def main(agents: int, place: str) -> None:
    distances, name = list(range(10)), f"percepts-{time.monotonic_ns()}"
    with World(name, [Watcher], place) if "://" in place else World(name, [Watcher], minds=place) as world:
        for number in range(agents):
            world.spawn(f"a{number}", "watcher", Watcher(distances))
        world.lockstep(0.1)
        print("ready", flush=True)
        for line in sys.stdin:
            ticks, changing = map(int, line.split())
            began = time.process_time()
            for _ in range(ticks):
                distances[:changing] = [distance + 1 for distance in distances[:changing]]
                world.lockstep(0.1)
            print((time.process_time() - began) / ticks / agents, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
