"""The decisions of the reacting benchmark: 21 nodes choose by three guards each, and 64 leaves act."""

import random
from collections.abc import Iterator

CHOOSERS = 21
GUARDS = 3


def child(node: int, rule: int) -> int:
    return node * 4 + 1 + rule


def guard(facts: int, node: int, rule: int) -> int:
    """With 63 facts each guard has its own, and with 9 each level has three."""
    level = (node >= 1) + (node >= 5)
    return GUARDS * (node if facts == CHOOSERS * GUARDS else level) + rule


class Character:
    """The game's own state, on either side."""

    def __init__(self, facts: list[bool]) -> None:
        self.facts, self.has_changed = facts, True
        self.leaf = self.starts = 0


def crowd(agents: int, facts: int) -> list[list[bool]]:
    dice = random.Random(1)
    return [[dice.random() < 0.5 for _ in range(facts)] for _ in range(agents)]


def changes(seed: int, agents: int, facts: int, changed: int, ticks: int) -> Iterator[list[tuple[int, int]]]:
    """For each tick, the agents that have one fact flipped, and which."""
    dice = random.Random(seed)
    for _ in range(ticks):
        yield [(agent, dice.randrange(facts)) for agent in sorted(dice.sample(range(agents), changed))]
