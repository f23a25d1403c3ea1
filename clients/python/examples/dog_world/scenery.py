"""How the yard looks. Nothing here changes what a dog does."""

import math
import random

from panda3d.core import NodePath, Point3
from shapes import Node, ball, bowl, box, cone, cylinder, disc, lump, pebble, picket, square
from yard import HALF_DEPTH, HALF_WIDTH, OBSTACLES, Obstacle

LEAVES = ["#4f9d4a", "#5fae50", "#72bd58"]
PETALS = ["#ffffff", "#ffd84d", "#ff8fb1", "#b79cff", "#ff7b5c"]


def make_bowl(number: int, bites: int) -> Node:
    node: Node = NodePath("bowl")
    bowl(node, ["#ef5350", "#42a5f5", "#ffca28"][number % 3], (0, 0, 0.11), (0.42, 0.42, 0.11))
    for index in range(bites):
        bite = node.attach_new_node("bite")
        bite.set_h(360 * index / bites)
        for x, y, z in [(0.15, 0, 0.19), (0.12, 0.13, 0.17), (0.04, 0.03, 0.26)]:
            lump(bite, "#a5642e", (x, y, z), 0.1)
    return node


def paint_ground() -> list[Node]:
    """The ground's layers, from the lowest up."""
    meadow, lawn, stripes, patches, water, deep = layers = [NodePath(f"layer {height}") for height in range(6)]
    square(meadow, "#7dbb5c", (0, 0, 0), 200)
    square(lawn, "#9ad06b", (0, 0, 0), (HALF_WIDTH, HALF_DEPTH, 1))
    for middle in range(-8, 9, 4):
        square(stripes, "#a3d673", (middle, 0, 0), (1, HALF_DEPTH, 1))
    for obstacle in OBSTACLES:
        x, y, radius = obstacle.x, obstacle.y, obstacle.radius
        if obstacle.look == "pond":
            disc(patches, "#ecdcaa", (x, y, 0), radius + 0.2)
            disc(water, "#7fd0ec", (x, y, 0), radius - 0.1)
            disc(deep, "#62bde6", (x + 0.1, y + 0.1, 0), radius - 0.6)
        elif obstacle.look == "kennel":
            disc(patches, "#e6cf9a", (x + 0.3, y - 0.6, 0), (2.4, 2.2, 1))
            for east, south, size in [(1.9, 3.0, 0.48), (2.8, 3.7, 0.42), (3.8, 4.1, 0.34)]:
                disc(patches, "#dcd8c8", (x + east, y - south, 0), (size, size * 0.85, 1))
    return layers


def build_scenery(parent: Node) -> None:
    scenery, chance = parent.attach_new_node("scenery"), random.Random(4)
    builders = {"kennel": kennel, "hedge": hedge, "tree": tree, "pond": pond, "rock": rock}
    for obstacle in OBSTACLES:
        builders[obstacle.look](spot(scenery, obstacle.x, obstacle.y), obstacle, chance)
    for heading, half_length, away in [(0, HALF_WIDTH, HALF_DEPTH), (90, HALF_DEPTH, HALF_WIDTH)]:
        for turn in (0, 180):
            fence(spot(scenery, 0, 0, heading + turn), half_length, away)
    for east in range(-16, 17, 4):
        fir(spot(scenery, east + chance.uniform(-1, 1), HALF_DEPTH + chance.uniform(2.2, 4.5)), chance)
        lump(scenery, chance.choice(LEAVES), (east + 2, HALF_DEPTH + 1.3, 0.3), (1.1, 0.8, chance.uniform(0.7, 1)))
    for north in (-5, 0, 5):
        for side in (-1, 1):
            fir(spot(scenery, side * (HALF_WIDTH + chance.uniform(2, 3.5)), north), chance)
    for _ in range(150):
        x, y = chance.uniform(-14, 14), chance.uniform(-10, 7)
        if all(obstacle.distance(Point3(x, y, 0)) > 0.6 for obstacle in OBSTACLES):
            is_at_edge = abs(x) > HALF_WIDTH - 2 or abs(y) > HALF_DEPTH - 1.5
            (flowers if is_at_edge else tuft)(spot(scenery, x, y, chance.uniform(0, 360)), chance)
    scenery.flatten_strong()


def spot(parent: Node, x: float, y: float, heading: float = 0) -> Node:
    node = parent.attach_new_node("spot")
    node.set_pos_hpr((x, y, 0), (heading, 0, 0))
    return node


def kennel(node: Node, obstacle: Obstacle, chance: random.Random) -> None:
    node.set_h(28)
    box(node, "#f6e3bd", (0, 0, 0.7), (1, 1.05, 0.7))
    box(node, "#f6e3bd", (0, 0, 1.4), (0.705, 1.049, 0.705), (0, 0, 45))
    for side in (-1, 1):
        box(node, "#e2574c", (0.6 * side, 0, 1.88), (0.92, 1.28, 0.07), (0, 0, 45 * side))
    cylinder(node, "#4a352b", (0, -1.04, 0.7), (0.48, 0.48, 0.03), (0, 90, 0))
    box(node, "#4a352b", (0, -1.04, 0.35), (0.47, 0.03, 0.35))
    # A bone over the door.
    box(node, "#c98b4f", (0, -1.07, 1.55), (0.2, 0.03, 0.05))
    for x in (-0.22, 0.22):
        for z in (1.5, 1.6):
            ball(node, "#c98b4f", (x, -1.07, z), 0.07)


def hedge(node: Node, obstacle: Obstacle, chance: random.Random) -> None:
    for index in range(7):
        x = obstacle.length * index / 6
        lump(node, chance.choice(LEAVES), (x, 0, 0.6), (0.62, 0.66, chance.uniform(0.75, 0.9)), (index * 40, 0, 0))
        for _ in range(3):
            rise = chance.uniform(0.1, 1.3)
            at = (x + chance.uniform(-0.25, 0.25), -0.62 * math.cos(rise), 0.6 + 0.78 * math.sin(rise))
            pebble(node, "#ffb3cb", at, 0.08)


def tree(node: Node, obstacle: Obstacle, chance: random.Random) -> None:
    cylinder(node, "#96653f", (0, 0, 1), (0.32, 0.32, 1))
    for x, y, z, size in [(0, 0, 3.1, 1.35), (-0.95, -0.2, 2.5, 0.95), (0.95, 0.1, 2.6, 1.0), (0.1, -0.75, 2.4, 0.85)]:
        lump(node, chance.choice(LEAVES), (x, y, z), size, (chance.uniform(0, 90), 12, 0))
        for side in (-0.5, 0.45):
            lump(node, "#f0524a", (x + side * size, y - 0.72 * size, z + (0.35 + side / 4) * size), 0.12)


def pond(node: Node, obstacle: Obstacle, chance: random.Random) -> None:
    for degrees in [10, 28, 44, 150, 168, 250, 268]:
        x, y = obstacle.radius * math.cos(math.radians(degrees)), obstacle.radius * math.sin(math.radians(degrees))
        size = chance.uniform(0.2, 0.32)
        lump(node, "#b9bcc4", (x, y, 0.06), (size, size, size * 0.7), (degrees, 10, 0))
    for x, y in [(0.9, -0.6), (0.4, -1.1), (-0.9, 0.8)]:
        cylinder(node, "#5db65a", (x, y, 0.06), (0.27, 0.27, 0.01))
    pebble(node, "#ffb3cb", (0.9, -0.6, 0.14), 0.12)
    duck = spot(node, -0.2, 0.1, 120)
    ball(duck, "#ffdb3d", (0, 0, 0.14), (0.2, 0.28, 0.17))
    ball(duck, "#ffdb3d", (0, 0.16, 0.38), 0.14)
    ball(duck, "#ff8a30", (0, 0.31, 0.36), (0.07, 0.08, 0.03))
    for side in (-1, 1):
        ball(duck, "#241c1a", (0.08 * side, 0.26, 0.43), 0.022)


def rock(node: Node, obstacle: Obstacle, chance: random.Random) -> None:
    lump(node, "#aeb2bb", (0, 0, 0.35), (0.85, 0.8, 0.8), (20, 14, 8))
    lump(node, "#c3c6cd", (0.65, -0.5, 0.12), (0.36, 0.32, 0.3), (50, 0, 12))


def fence(node: Node, half_length: float, away: float) -> None:
    for height in (0.25, 0.6):
        box(node, "#efe6d6", (0, away + 0.06, height), (half_length, 0.025, 0.045))
    for index in range(round(half_length * 4) + 1):
        picket(node, "#fffaf0", (index / 2 - half_length, away, 0.46), (0.1, 0.03, 0.46))


def fir(node: Node, chance: random.Random) -> None:
    node.set_scale(chance.uniform(0.9, 1.3))
    cylinder(node, "#86593a", (0, 0, 0.4), (0.2, 0.2, 0.4))
    for tier, colour in enumerate(["#3b8556", "#45955c", "#52a565"]):
        cone(node, colour, (0, 0, 1.4 + 0.75 * tier), (1.3 - 0.3 * tier, 1.3 - 0.3 * tier, 0.8), (tier * 20, 0, 0))


def flowers(node: Node, chance: random.Random) -> None:
    colour = chance.choice(PETALS)
    for x, y, height in [(0, 0, 0.3), (0.25, 0.1, 0.2), (0.05, 0.28, 0.24)]:
        box(node, "#4f9d4a", (x, y, height / 2), (0.012, 0.012, height / 2))
        pebble(node, colour, (x, y, height), (0.11, 0.11, 0.04))
        pebble(node, "#f5a623", (x, y, height + 0.03), 0.04)


def tuft(node: Node, chance: random.Random) -> None:
    for lean in (-25, 0, 25):
        cone(node, "#86c45a", (lean / 350, 0, 0.08), (0.035, 0.035, chance.uniform(0.08, 0.14)), (0, 0, lean))
