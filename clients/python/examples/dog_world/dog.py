"""The body that dog.asl runs in: its six actions, and its senses."""

from collections.abc import Iterator
from itertools import repeat

from figure import Figure
from panda3d.core import Point3, Vec3
from tokens import RADIUS, REACH, Chew, Step, Swallow, Token, Turn, Woof, direction_of, heading_of, perform
from yard import Thing, Yard

from mindwire import Failed, Term, World, action, query, sense

SMELL, SIGHT, FIELD_OF_VIEW = 4.5, 9.0, 160


class Dog(Thing):
    def __init__(self, name: str, figure: Figure, speed: float, yard: Yard, world: World) -> None:
        super().__init__(name, "dog", figure.node)
        self.figure, self.speed, self.yard, self.world = figure, speed, yard, world
        # The side on which it is going round something: 1 is left.
        self.side = 1

    @action("legs", open=True)
    async def wander(self) -> None:
        while True:
            await perform(self, self.walk(self.yard.free_spot(), within=1.0, patience=6))

    @action("legs")
    async def move_to(self, name: str) -> None:
        await perform(self, self.approach(self.find(name)))

    @action("legs")
    async def run_from(self, name: str) -> None:
        await perform(self, self.flee(self.find(name)))

    @action("legs", "mouth")
    async def eat(self, name: str) -> None:
        await perform(self, self.bite(self.find(name)))

    @action("legs", "mouth")
    async def bark(self, name: str) -> None:
        target = self.find(name)
        await perform(self, self.woof(target))
        if target.kind == "dog":
            self.world.agents[name].event(Term("barked_at", self.name))

    @action("tail", open=True)
    async def wag(self) -> None:
        await perform(self, repeat(Token("wag")))

    @sense
    def smell(self) -> list[Term]:
        """It goes through obstacles."""
        return [Term("smell", thing.name, thing.kind) for thing in self.things_within(SMELL)]

    @sense
    def sight(self) -> list[Term]:
        return [Term("see", it.name, it.kind) for it in self.things_ahead() if self.yard.cast(*self.ray_to(it)) is None]

    @query
    def scent(self, pattern: Term) -> list[Term]:
        """A deliberate sniff tells which bowl is nearest."""
        bowls = sorted((thing for thing in self.things_within(SMELL) if thing.kind == "food"), key=self.distance)
        return [Term("scent", bowl.name, round(self.distance(bowl))) for bowl in bowls]

    # The command parser: each of these makes an action's tokens, one as each tick comes.

    def walk(self, goal: Point3, within: float, patience: float) -> Iterator[Token]:
        for _ in self.during(patience):
            if (goal - self.position).length() <= within:
                return
            yield self.step(heading_of(goal - self.position), "walk", self.speed)

    def approach(self, target: Thing) -> Iterator[Token]:
        for token in self.walk(target.position, within=REACH, patience=10):
            self.find(target.name)
            yield token
        if self.distance(target) > REACH:
            raise Failed("no_path")

    def flee(self, threat: Thing) -> Iterator[Token]:
        for _ in self.during(1.8):
            yield self.step(heading_of(self.position - threat.position), "run", 2.3 * self.speed)

    def bite(self, food: Thing) -> Iterator[Token]:
        yield from self.face(food)
        for _ in self.during(0.9):
            yield Chew("eat", food)
        yield Swallow("eat", food)

    def woof(self, target: Thing) -> Iterator[Token]:
        yield from self.face(target)
        for _ in self.during(0.6):
            yield Woof("bark", target)

    def face(self, target: Thing) -> Iterator[Token]:
        while abs(self.angle_to(heading := heading_of(target.position - self.position))) > 12:
            yield Turn("walk", heading)

    def during(self, seconds: float) -> Iterator[None]:
        end = self.world.time + seconds
        while self.world.time < end:
            yield

    def step(self, wanted: float, motion: str, speed: float) -> Token:
        """Goes the free way that is nearest to the wanted one. It keeps to one side, so as to get round a hedge."""
        detours = sorted(range(-180, 180, 20), key=lambda it: abs(it) + (100 if it * self.side < 0 else 0))
        detour = next((it for it in detours if all(self.has_room(wanted + it, far) for far in (0.1, 0.7))), 0)
        if detour * self.side < 0:
            self.side = -self.side
        heading = wanted + detour
        return Step(motion, heading, speed) if abs(self.angle_to(heading)) < 50 else Turn(motion, heading)

    def has_room(self, heading: float, distance: float) -> bool:
        """A dog that is too close to something may always move away from it."""
        room = self.yard.room(self.position + direction_of(heading) * distance, self)
        return room >= RADIUS or room > self.yard.room(self.position, self)

    def angle_to(self, heading: float) -> float:
        return (heading - self.node.get_h() + 180) % 360 - 180

    def ray_to(self, thing: Thing) -> tuple[Point3, Point3]:
        return self.position + Vec3(0, 0, 0.8), thing.position + Vec3(0, 0, 0.5 if thing.kind == "dog" else 0.3)

    def things_within(self, distance: float) -> list[Thing]:
        things = (thing for thing in self.yard.things.values() if thing is not self and thing.kind != "player")
        return [thing for thing in things if self.distance(thing) <= distance]

    def things_ahead(self) -> list[Thing]:
        near = self.things_within(SIGHT)
        return [it for it in near if abs(self.angle_to(heading_of(it.position - self.position))) < FIELD_OF_VIEW / 2]

    def find(self, name: str) -> Thing:
        if name not in self.yard.things:
            raise Failed("gone")
        return self.yard.things[name]
