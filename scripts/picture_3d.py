"""Sets a scene in Dog World in 3D, and photographs the moment when a dog flees. See scripts/picture-3d."""

import sys
from pathlib import Path

from dog import Dog
from game import Game
from panda3d.core import Point3
from window import Window

from mindwire import World

WIDTH, HEIGHT, OVERSAMPLING = 1600, 900, 3
# Each dog starts within smell of one bowl, or of none. Only rex and biscuit smell each other.
DOGS = {
    "rex": (-0.7, -2.6, 270),
    "biscuit": (1.6, -3.1, 90),
    "pip": (-3.4, 2.6, 130),
    "luna": (-6.3, -1.3, 230),
    "otto": (6.2, 2.2, 130),
}
BOWLS = [(-4.6, 1.4), (4.4, 0.9)]


def set_scene(game: Game) -> None:
    game.bowls_kept = 0
    for thing in list(game.yard.things.values()):
        if thing.kind == "food":
            game.yard.remove(thing)
    for dog in game.dogs:
        x, y, heading = DOGS[dog.name]
        dog.node.set_pos_hpr((x, y, 0), (heading, 0, 0))
    for x, y in BOWLS:
        game.drop_food(Point3(x, y, 0))


def is_the_moment(game: Game) -> bool:
    return {"bark", "run"} <= {motion for dog in game.dogs for motion, time in dog.figure.motions.items() if time > 0.4}


with World("picture", [Dog], minds="scenarios/dog-world") as world:
    game = Game(world, seed=1)
    set_scene(game)
    while not is_the_moment(game):
        if world.time > 30:
            sys.exit("error: no dog fled from a bark")
        game.tick(0.05, lockstep=True)
    window = Window(game, offscreen=True, size=(WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING))
    window.boom.set_pos_hpr((0, 0.7, 0), (0, -31, 0))
    window.zoom(0.88)
    window.photograph(Path(sys.argv[1]), OVERSAMPLING)
