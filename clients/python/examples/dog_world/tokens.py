"""The paper's action tokens: the smallest things that a dog does, one in each tick.

An action is parsed into tokens as they are needed. The evaluator checks each one just before the executor runs it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from panda3d.core import Vec3
from yard import Thing

from mindwire import Failed, tick

if TYPE_CHECKING:
    from dog import Dog

RADIUS = 0.55
REACH = 1.15
EARSHOT = 9.0
DEGREES_A_SECOND = 400


def heading_of(direction: Vec3) -> float:
    return math.degrees(math.atan2(-direction.x, direction.y))


def direction_of(heading: float) -> Vec3:
    return Vec3(-math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0)


@dataclass
class Token:
    """The plainest token only keeps a motion path of the model turned on."""

    motion: str

    def evaluate(self, dog: Dog) -> None:
        """Raises Failed if the dog cannot do this now."""

    def execute(self, dog: Dog, seconds: float) -> None:
        pass


@dataclass
class Turn(Token):
    heading: float

    def execute(self, dog: Dog, seconds: float) -> None:
        most = DEGREES_A_SECOND * seconds
        dog.node.set_h(dog.node.get_h() + max(-most, min(most, dog.angle_to(self.heading))))


@dataclass
class Step(Turn):
    speed: float

    def evaluate(self, dog: Dog) -> None:
        if not dog.has_room(self.heading, 0.1):
            raise Failed("blocked")

    def execute(self, dog: Dog, seconds: float) -> None:
        super().execute(dog, seconds)
        dog.node.set_pos(dog.position + direction_of(self.heading) * self.speed * seconds)


@dataclass
class Chew(Token):
    food: Thing

    def evaluate(self, dog: Dog) -> None:
        if self.food.bites == 0:
            raise Failed("gone")
        if dog.distance(self.food) > REACH + 0.2:
            raise Failed("too_far")


@dataclass
class Swallow(Chew):
    def execute(self, dog: Dog, seconds: float) -> None:
        self.food.bites -= 1
        self.food.node.find("**/bite").remove_node()
        if self.food.bites == 0:
            dog.yard.remove(self.food)


@dataclass
class Woof(Token):
    target: Thing

    def evaluate(self, dog: Dog) -> None:
        if dog.distance(self.target) > EARSHOT:
            raise Failed("too_far")
        if dog.yard.cast(*dog.ray_to(self.target)) is not None:
            raise Failed("hidden")


async def perform(dog: Dog, tokens: Iterable[Token]) -> None:
    """Runs an action's tokens. However it ends, its motion path is turned off: that is the neutral pose."""
    motion = ""
    try:
        seconds = await tick()
        for token in tokens:
            token.evaluate(dog)
            if token.motion != motion:
                dog.figure.turn_off(motion)
                dog.figure.turn_on(motion := token.motion)
            token.execute(dog, seconds)
            seconds = await tick()
    finally:
        dog.figure.turn_off(motion)
