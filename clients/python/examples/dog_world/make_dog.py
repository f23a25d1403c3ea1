"""Builds dog.bam, the dogs' model file, from primitives. Run it after changing the dog.

As in the paper, the motion paths are part of the model: each joint carries its own, in the tag `motions`.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from panda3d.core import Filename, NodePath
from shapes import Node, Triple, ball, cylinder

MODEL = Path(__file__).with_name("dog.bam")
# Each dog paints the parts of these colours in its own.
COAT, EARS, BIB, COLLAR = "#c08040", "#804020", "#fff4e0", "#e04040"
DARK, PINK = "#241c1a", "#f07f8c"

# Seconds for one round, and the poses on the way: heading, pitch and roll in degrees, and lift in metres.
Motion = tuple[float, Sequence[tuple[float, float, float, float]]]


def nod(seconds: float, *pitches: float) -> Motion:
    return seconds, [(0, pitch, 0, 0) for pitch in pitches]


def joint(parent: Node, name: str, at: Triple, **motions: Motion) -> Node:
    node = parent.attach_new_node(name)
    node.set_pos(at)
    node.set_tag("motions", json.dumps(motions))
    return node


def add_head(body: Node) -> None:
    head = joint(
        body,
        "head",
        (0, 0.36, 0.16),
        walk=nod(0.25, 3, -2),
        run=nod(0.3, -4, -14),
        eat=nod(0.45, -34, -48),
        bark=nod(0.3, 4, 24),
    )
    cylinder(head, COLLAR, (0, 0.0, 0.0), (0.235, 0.235, 0.04), (0, -48, 0))
    ball(head, "#ffd23f", (0, 0.19, -0.19), 0.045)
    ball(head, COAT, (0, 0.14, 0.22), (0.3, 0.28, 0.27))
    ball(head, BIB, (0, 0.39, 0.14), (0.15, 0.18, 0.11))
    ball(head, DARK, (0, 0.55, 0.2), (0.062, 0.05, 0.045))
    jaw = joint(head, "jaw", (0, 0.26, 0.06), eat=nod(0.22, 0, -22), bark=nod(0.3, -12, -46), wag=nod(0.3, -14, -20))
    ball(jaw, BIB, (0, 0.12, -0.01), (0.11, 0.15, 0.05))
    ball(jaw, PINK, (0, 0.15, 0.03), (0.07, 0.12, 0.025))
    for side in (-1, 1):
        ball(head, "#ffffff", (0.13 * side, 0.335, 0.315), (0.066, 0.05, 0.072))
        ball(head, DARK, (0.133 * side, 0.362, 0.318), (0.047, 0.04, 0.054))
        ball(head, "#ffffff", (0.145 * side, 0.39, 0.342), 0.014)
        flaps = {
            name: (seconds, [(0, back, -out * side, 0), (0, back, -out * side / 3, 0)])
            for name, seconds, back, out in [("walk", 0.25, 0, 16), ("run", 0.3, -55, 55), ("bark", 0.3, 0, 45)]
        }
        ear = joint(head, "ear", (0.22 * side, 0.1, 0.42), **flaps)
        ball(ear, EARS, (0.09 * side, 0, -0.14), (0.06, 0.125, 0.21), (0, 0, -22 * side))


def add_legs(body: Node) -> None:
    for side in (-1, 1):
        for end in (-1, 1):
            # Diagonal legs walk together. In a run, the front and the hind pair do.
            stride, leap = 32 * side * end, 55 * end
            leg = joint(
                body,
                "leg",
                (0.17 * side, 0.27 * end, -0.1),
                walk=nod(0.5, stride, -stride),
                run=nod(0.3, leap, -leap / 2),
                bark=nod(1, 14 * end),
                eat=nod(1, 28 if end > 0 else 12),
            )
            ball(leg, COAT, (0, 0, -0.16), (0.1, 0.11, 0.25))
            ball(leg, BIB, (0, 0.035, -0.375), (0.1, 0.13, 0.075))


def make_dog() -> Node:
    """The dog looks along the y axis."""
    dog: Node = NodePath("dog")
    body = joint(
        dog,
        "body",
        (0, 0, 0.55),
        walk=(0.25, [(0, 0, 0, 0.02), (0, 0, 0, -0.02)]),
        run=(0.3, [(0, 7, 0, 0.14), (0, -7, 0, 0)]),
        eat=(1, [(0, -13, 0, -0.06)]),
        bark=(0.3, [(0, -4, 0, -0.03), (0, 5, 0, 0.06)]),
        wag=(0.3, [(3, 0, 0, 0), (-3, 0, 0, 0)]),
    )
    ball(body, COAT, (0, 0, 0), (0.29, 0.5, 0.28))
    ball(body, BIB, (0, 0.26, -0.04), (0.22, 0.26, 0.23))
    ball(body, EARS, (0.03, -0.12, 0.12), (0.23, 0.25, 0.18))
    add_head(body)
    add_legs(body)
    wag = (0.3, [(0, 0, 50, 0), (0, 0, -50, 0)])
    tail = joint(body, "tail", (0, -0.43, 0.1), wag=wag, run=nod(1, 105), bark=nod(1, -28))
    ball(tail, COAT, (0, -0.09, 0.13), (0.06, 0.06, 0.22), (0, 35, 0))
    ball(tail, BIB, (0, -0.19, 0.28), (0.06, 0.06, 0.09), (0, 35, 0))
    return dog


if __name__ == "__main__":
    make_dog().write_bam_file(Filename.from_os_specific(str(MODEL)))
