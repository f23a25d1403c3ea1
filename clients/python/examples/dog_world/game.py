"""Dog World itself: five dogs, their food, and what the player can do."""

from dog import Dog
from figure import Figure
from panda3d.core import NodePath, Point3
from scenery import make_bowl
from yard import Thing, Yard

from mindwire import World

# Every dog runs the same dog.asl. A personality only moves its starts, rates and thresholds.
PERSONALITIES = {
    "rex": {"aggression.start": 0.6, "aggression.aggressive": 0.3, "fear.frightened": 0.85, "hunger.starving": 0.45},
    "biscuit": {"hunger.start": 0.6, "hunger.rate": 0.035, "hunger.starving": 0.6, "aggression.start": 0.6},
    "pip": {"aggression.aggressive": 0.8, "fear.frightened": 0.25, "hunger.starving": 0.95},
    "luna": {"aggression.aggressive": 0.7, "hunger.rate": 0.015},
    "otto": {"aggression.aggressive": 0.95, "fear.frightened": 0.9},
}
# The colours of coat, ears, bib and collar; size; speed; where it starts.
BODIES = {
    "rex": (("#5b4636", "#33261e", "#d29a5c", "#e5484d"), 1.15, 1.8, (-3.5, 0)),
    "biscuit": (("#e8ad48", "#bd7a2a", "#fff0cf", "#3b82f6"), 1.05, 1.7, (3, 0.5)),
    "pip": (("#fbf5ea", "#6b5244", "#ffffff", "#f472b6"), 0.8, 2.0, (-4, -4)),
    "luna": (("#c4683a", "#8a4322", "#fff4e6", "#2dd4bf"), 1.0, 1.7, (1, -5)),
    "otto": (("#9ba1ad", "#5d626e", "#eef0f4", "#facc15"), 1.1, 1.3, (5, 3)),
}
BITES, MOST_BOWLS, SECONDS_TO_REFILL = 3, 30, 6
PLAYER_IS_HEARD = 4.0


class Game:
    def __init__(self, world: World, seed: int) -> None:
        self.world, self.yard = world, Yard(seed)
        self.dogs = [self.add_dog(name) for name in BODIES]
        self.player = self.yard.add(Thing("player", "player", NodePath("player")), Point3(0))
        self.player_barked_at: float | None = None
        self.bowls_kept = 3
        self._bowls_so_far = 0
        self._next_refill = 0.0
        for x, y in [(0, 0), (-2, -4.5), (7, 1)]:
            self.drop_food(Point3(x, y, 0))

    def add_dog(self, name: str) -> Dog:
        colours, size, speed, (x, y) = BODIES[name]
        dog = Dog(name, Figure(self.yard.scene, colours, size), speed, self.yard, self.world)
        self.yard.add(dog, Point3(x, y, 0)).node.set_h(self.yard.random.uniform(0, 360))
        self.world.spawn(name, mind="dog", body=dog, personality=PERSONALITIES[name])
        return dog

    def drop_food(self, at: Point3) -> Thing | None:
        """Puts down a bowl, if there is room for one."""
        if self.yard.room(at) < 0.4 or self.bowls() >= MOST_BOWLS:
            return None
        self._bowls_so_far += 1
        self._next_refill = self.world.time + SECONDS_TO_REFILL
        return self.yard.add(
            Thing(f"food{self._bowls_so_far}", "food", make_bowl(self._bowls_so_far, BITES), BITES), at
        )

    def bark(self, at: Point3) -> None:
        """To the dogs nearby, the player is one more barking dog."""
        self.player.node.set_pos(at)
        self.player_barked_at = self.world.time
        for dog in self.dogs:
            if dog.distance(self.player) <= PLAYER_IS_HEARD:
                self.world.agents[dog.name].event("barked_at(player)")

    def bowls(self) -> int:
        return sum(thing.kind == "food" for thing in self.yard.things.values())

    def tick(self, seconds: float, *, lockstep: bool) -> None:
        if self.bowls() < self.bowls_kept and self.world.time >= self._next_refill:
            self.drop_food(self.yard.free_spot())
        if lockstep:
            self.world.lockstep(seconds)
        else:
            self.world.step(seconds)
        for dog in self.dogs:
            dog.figure.move(seconds)
