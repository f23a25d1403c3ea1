"""A dog as it is drawn: the model file, with motion paths that can be turned on and off."""

import json
import math

from make_dog import BIB, COAT, COLLAR, EARS, MODEL
from panda3d.core import Filename, Loader, NodePath, Vec4
from shapes import Node, rgb

# How quickly a joint follows its paths, in 1/s. It smooths the way into and out of the neutral pose.
EASING = 30


class Joint:
    def __init__(self, node: Node) -> None:
        self.node, self.height = node, node.get_z()
        self.paths = json.loads(node.get_tag("motions"))
        self.pose = Vec4(0)

    def move(self, motions: dict[str, float], seconds: float) -> None:
        target = Vec4(0)
        for motion, time in motions.items():
            if motion in self.paths:
                period, poses = self.paths[motion]
                part, index = math.modf(time / period * len(poses))
                here, there = (Vec4(*poses[(int(index) + ahead) % len(poses)]) for ahead in (0, 1))
                target += here + (there - here) * (1 - math.cos(part * math.pi)) / 2
        left = (self.pose - target) * math.exp(-EASING * seconds)
        self.pose = target if left.length() < 0.01 else target + left
        self.node.set_hpr(self.pose.xyz)
        self.node.set_z(self.height + self.pose.get_w())


class Figure:
    def __init__(self, parent: Node, colours: tuple[str, str, str, str], size: float) -> None:
        """The colours are those of coat, ears, bib and collar."""
        model = Loader.get_global_ptr().load_sync(Filename.from_os_specific(str(MODEL)))
        self.node: Node = NodePath(model).copy_to(parent)
        self.node.set_scale(size)
        for placeholder, colour in zip((COAT, EARS, BIB, COLLAR), colours, strict=True):
            for part in self.node.find_all_matches(f"**/{placeholder}"):
                part.set_color(rgb(colour))
        self.joints = [Joint(node) for node in self.node.find_all_matches("**/=motions")]
        # The motions that are on, and for how long each has been. With none, the dog is in its neutral pose.
        self.motions: dict[str, float] = {}

    def turn_on(self, motion: str) -> None:
        self.motions.setdefault(motion, 0.0)

    def turn_off(self, motion: str) -> None:
        self.motions.pop(motion, None)

    def move(self, seconds: float) -> None:
        self.motions = {motion: time + seconds for motion, time in self.motions.items()}
        for joint in self.joints:
            joint.move(self.motions, seconds)
