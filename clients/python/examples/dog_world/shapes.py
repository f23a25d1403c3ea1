"""The primitives of which everything is built. Each is centred on `at`, and `size` gives its three half-widths."""

import math
from itertools import pairwise
from typing import Any, TypeAlias

from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexData,
    GeomVertexFormat,
    GeomVertexWriter,
    NodePath,
    Vec3,
    Vec4,
)

Node: TypeAlias = "NodePath[Any]"
Triple = tuple[float, float, float]


def rgb(colour: str, alpha: float = 1.0) -> Vec4:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return Vec4(red / 255, green / 255, blue / 255, alpha)


class Shape:
    """A profile of (radius, height) points from the bottom up, turned about the z axis."""

    def __init__(self, profile: list[tuple[float, float]], sides: int, *, is_round: bool = False) -> None:
        vertices = GeomVertexData("shape", GeomVertexFormat.get_v3n3(), Geom.UH_static)
        positions, normals = GeomVertexWriter(vertices, "vertex"), GeomVertexWriter(vertices, "normal")
        triangles = GeomTriangles(Geom.UH_static)
        angles = [math.tau * (side + 0.5) / sides for side in range(sides + 1)]
        rings = [[Vec3(radius * math.cos(a), radius * math.sin(a), z) for a in angles] for radius, z in profile]
        for lower, upper in pairwise(rings):
            for side in range(sides):
                corners = [lower[side], lower[side + 1], upper[side + 1], upper[side]]
                facing = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalized()
                first = positions.get_write_row()
                for corner in corners:
                    positions.add_data3(corner)
                    normals.add_data3(corner.normalized() if is_round else facing)
                triangles.add_vertices(first, first + 1, first + 2)
                triangles.add_vertices(first, first + 2, first + 3)
        self.geom = Geom(vertices)
        self.geom.add_primitive(triangles)

    def __call__(self, parent: Node, colour: str, at: Triple, size: Triple | float, hpr: Triple = (0, 0, 0)) -> Node:
        """Adds one to the scene graph. The node is named after its colour."""
        node = GeomNode(colour)
        node.add_geom(self.geom)
        path: Node = parent.attach_new_node(node)
        path.set_pos_hpr_scale(at, hpr, size if isinstance(size, tuple) else (size, size, size))
        path.set_color(rgb(colour))
        return path


def _half_circle(steps: int) -> list[tuple[float, float]]:
    return [(math.sin(math.pi * step / steps), -math.cos(math.pi * step / steps)) for step in range(steps + 1)]


_CORNER = math.sqrt(2)
ball = Shape(_half_circle(10), 16, is_round=True)
lump = Shape(_half_circle(5), 8)
pebble = Shape(_half_circle(3), 5)
box = Shape([(0, -1), (_CORNER, -1), (_CORNER, 1), (0, 1)], 4)
picket = Shape([(_CORNER, -1), (_CORNER, 0.75), (0, 1)], 4)
cylinder = Shape([(0, -1), (1, -1), (1, 1), (0, 1)], 14)
cone = Shape([(0, -1), (1, -1), (0, 1)], 8)
bowl = Shape([(1, -1), (0.85, 1), (0.72, 1), (0.65, -0.3), (0, -0.3)], 16)
square = Shape([(_CORNER, 0), (0, 0)], 4)
disc = Shape([(1, 0), (0, 0)], 36)
ring = Shape([(1, 0), (0.94, 0)], 48)
