"""The same decisions on Mindwire and on py_trees."""

import math

import py_trees
from py_trees.common import Status
from structure import CHOOSERS, GUARDS, Character, child, crowd, guard

from mindwire import Term, World, action, sense, wait

FACTS = [Term(f"fact{number}") for number in range(CHOOSERS * GUARDS)]


class Actor(Character):
    @sense
    def notice(self) -> list[Term] | None:
        if not self.has_changed:
            return None
        self.has_changed = False
        return [fact for fact, holds in zip(FACTS, self.facts, strict=False) if holds]

    @action("body", open=True)
    async def act(self, leaf: int) -> None:
        self.leaf, self.starts = leaf, self.starts + 1
        await wait(math.inf)


def program(facts: int) -> str:
    def rule(node: int, number: int) -> str:
        condition = f"fact{guard(facts, node, number)}" if number < GUARDS else "true"
        below = child(node, number)
        return f"{condition} -> " + (f"!choose{below}." if below < CHOOSERS else f"act({below}).")

    rules = [" ".join(rule(node, number) for number in range(GUARDS + 1)) for node in range(CHOOSERS)]
    return "!choose0." + "".join(f"\nbehavior choose{node} {{ execute {{ {own} }} }}" for node, own in enumerate(rules))


class Minds:
    def __init__(self, agents: int, facts: int) -> None:
        self.characters: list[Character] = [Actor(own) for own in crowd(agents, facts)]
        self._world = World("bench", [Actor], minds={"chooser.asl": program(facts)})
        for number, character in enumerate(self.characters):
            self._world.spawn(f"a{number}", "chooser", character)

    def tick(self) -> None:
        self._world.step(1 / 30)


class Holds(py_trees.behaviour.Behaviour):
    def __init__(self, character: Character, fact: int) -> None:
        super().__init__("holds")
        self._facts, self._fact = character.facts, fact

    def update(self) -> Status:
        return Status.SUCCESS if self._facts[self._fact] else Status.FAILURE


class Act(py_trees.behaviour.Behaviour):
    def __init__(self, character: Character, leaf: int) -> None:
        super().__init__("act")
        self._character, self._leaf = character, leaf

    def initialise(self) -> None:
        self._character.leaf = self._leaf
        self._character.starts += 1

    def update(self) -> Status:
        return Status.RUNNING


def tree(character: Character, node: int) -> py_trees.behaviour.Behaviour:
    if node >= CHOOSERS:
        return Act(character, node)
    *guarded, last = (tree(character, child(node, rule)) for rule in range(GUARDS + 1))
    rules = [
        py_trees.composites.Sequence("rule", False, [Holds(character, guard(len(character.facts), node, rule)), below])
        for rule, below in enumerate(guarded)
    ]
    return py_trees.composites.Selector("choose", False, [*rules, last])


class Trees:
    def __init__(self, agents: int, facts: int) -> None:
        self.characters = [Character(own) for own in crowd(agents, facts)]
        self._roots = [tree(character, 0) for character in self.characters]

    def tick(self) -> None:
        for root in self._roots:
            root.tick_once()
