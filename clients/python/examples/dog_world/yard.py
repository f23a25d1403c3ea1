"""The physical world: where things are, where there is room, and what a ray meets."""

import random
from dataclasses import dataclass

from panda3d.core import (
    CollisionCapsule,
    CollisionHandlerQueue,
    CollisionNode,
    CollisionSegment,
    CollisionTraverser,
    NodePath,
    Point3,
    Vec3,
)
from shapes import Node

# The fence, from the middle of the yard, in metres.
HALF_WIDTH, HALF_DEPTH = 11.0, 7.0


@dataclass(frozen=True)
class Obstacle:
    """It covers the ground within `radius` of a line that runs east from (x, y). A low one hides nothing."""

    look: str
    x: float
    y: float
    radius: float
    length: float = 0.0
    is_low: bool = False

    def distance(self, point: Point3) -> float:
        nearest = Point3(min(max(point.x, self.x), self.x + self.length), self.y, 0)
        return (point - nearest).length() - self.radius


OBSTACLES = [
    Obstacle("kennel", -7.2, 4.0, 1.5),
    Obstacle("hedge", -0.8, 3.6, 0.6, length=3.6),
    Obstacle("tree", 7.6, 4.4, 0.45),
    Obstacle("pond", 6.8, -3.2, 2.0, is_low=True),
    Obstacle("rock", -7.4, -3.6, 0.85),
]


@dataclass(eq=False)
class Thing:
    """A dog, a bowl of food or the player."""

    name: str
    kind: str
    node: Node
    bites: int = 0

    @property
    def position(self) -> Point3:
        return self.node.get_pos()

    def distance(self, other: "Thing") -> float:
        return (other.position - self.position).length()


class Yard:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.things: dict[str, Thing] = {}
        # The scene graph of all that stands on the ground.
        self.scene: Node = NodePath("yard")
        self._solids: Node = NodePath("solids")
        for obstacle in OBSTACLES:
            if not obstacle.is_low:
                solid = CollisionNode(obstacle.look)
                start = Point3(obstacle.x, obstacle.y, 0.6)
                solid.add_solid(CollisionCapsule(start, start + Vec3(obstacle.length, 0, 0.01), obstacle.radius))
                self._solids.attach_new_node(solid)
        self._ray, self._hits, self._traverser = CollisionSegment(), CollisionHandlerQueue(), CollisionTraverser()
        caster = CollisionNode("ray")
        caster.add_solid(self._ray)
        caster.set_into_collide_mask(0)
        self._traverser.add_collider(self._solids.attach_new_node(caster), self._hits)

    def cast(self, start: Point3, end: Point3) -> Point3 | None:
        """Where a ray first meets an obstacle, or None if it gets through."""
        if start.almost_equal(end):
            return None
        self._ray.set_point_a(start)
        self._ray.set_point_b(end)
        self._traverser.traverse(self._solids)
        self._hits.sort_entries()
        return self._hits.get_entry(0).get_surface_point(self._solids) if self._hits.get_num_entries() else None

    def room(self, point: Point3, walker: Thing | None = None) -> float:
        """How far a point is from the fence and the obstacles, and for a walker also from the other dogs."""
        gaps = [HALF_WIDTH - abs(point.x), HALF_DEPTH - abs(point.y), *(it.distance(point) for it in OBSTACLES)]
        if walker:
            others = (thing for thing in self.things.values() if thing.kind == "dog" and thing is not walker)
            gaps.extend((point - other.position).length() - 0.55 for other in others)
        return min(gaps)

    def free_spot(self) -> Point3:
        while True:
            x, y = self.random.uniform(-HALF_WIDTH, HALF_WIDTH), self.random.uniform(-HALF_DEPTH, HALF_DEPTH)
            if self.room(Point3(x, y, 0)) > 1.2:
                return Point3(x, y, 0)

    def add(self, thing: Thing, at: Point3) -> Thing:
        thing.node.reparent_to(self.scene)
        thing.node.set_pos(at)
        self.things[thing.name] = thing
        return thing

    def remove(self, thing: Thing) -> None:
        del self.things[thing.name]
        thing.node.detach_node()
