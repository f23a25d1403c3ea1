"""Dog World in 3D, after Taylor and Padgham: Panda3D holds the bodies, and their minds run dog.asl."""

import argparse
import json
import sys
import time
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from dog import Dog
from game import Game
from window import Window

from mindwire import Error, World

TICKS_A_SECOND = 20
# The very folder that the 2D Dog World runs.
MINDS = Path(__file__).resolve().parents[4] / "scenarios/dog-world"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="dog_world", description=__doc__)
    parser.add_argument("--mind", metavar="URL", help="a mind server with scenarios/dog-world (default: none)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--offscreen", action="store_true", help="no window: render in software, and run in lockstep")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this much world time")
    parser.add_argument("--trace", metavar="FILE", type=Path, help="write what happens, as JSON Lines")
    parser.add_argument("--screenshot", metavar="FILE", type=Path, help="write the last frame as a picture")
    return parser.parse_args()


def play(game: Game, window: Window, end: float) -> None:
    last = time.monotonic()
    while game.world.time < end:
        # Holds the rate down where the display does not.
        time.sleep(max(0.0, last + 1 / 120 - time.monotonic()))
        now = time.monotonic()
        seconds, last = min(now - last, 0.1), now
        game.tick(seconds, lockstep=False)
        window.draw(seconds)


def play_offscreen(game: Game, window: Window, end: float) -> None:
    for tick in count():
        if tick >= end * TICKS_A_SECOND:
            return
        game.tick(1 / TICKS_A_SECOND, lockstep=True)
        if tick % (5 * TICKS_A_SECOND) == 0:
            window.draw(0)


def main() -> None:
    arguments = parse_arguments()
    with ExitStack() as stack:
        url, minds = arguments.mind, None if arguments.mind else MINDS
        file = stack.enter_context(arguments.trace.open("w")) if arguments.trace else None
        trace = (lambda line: print(json.dumps(line), file=file)) if file else None
        world = stack.enter_context(World("dog-world-3d", [Dog], url, minds=minds, seed=arguments.seed, trace=trace))
        print(f"inspector: {world.open_inspector()}/#world=dog-world-3d", flush=True)
        game = Game(world, arguments.seed)
        window = Window(game, offscreen=arguments.offscreen)
        (play_offscreen if arguments.offscreen else play)(game, window, arguments.seconds)
        if arguments.screenshot:
            window.photograph(arguments.screenshot)


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except (Error, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
