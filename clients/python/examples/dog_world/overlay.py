"""What is drawn over the scene: name tags with emotion bars, speech bubbles, and the legend."""

import math

from panda3d.core import TextNode
from shapes import Node, disc, rgb, square

from mindwire import Agent

INK, PAPER = "#33302e", "#fffdf7"
EMOTIONS = {"hunger": "#f5a623", "aggression": "#e5484d", "fear": "#7c6cf0"}
BUBBLES = {"bark": ("WOOF!", "#e5484d"), "run": ("yelp!", "#7c6cf0"), "eat": ("nom nom", "#d98a0b")}
BAR = 0.13


def rectangle(parent: Node, colour: str, x: float, y: float, half_width: float, half_height: float) -> Node:
    return square(parent, colour, (x, 0, y), (half_width, half_height, 1), (0, 90, 0))


def card(parent: Node, colour: str, y: float, half_width: float, half_height: float, corner: float) -> None:
    """A rectangle with round corners."""
    rectangle(parent, colour, 0, y, half_width, half_height - corner + 1e-4)
    rectangle(parent, colour, 0, y, half_width - corner, half_height)
    for right in (-1, 1):
        for up in (-1, 1):
            at = (right * (half_width - corner), 0, y + up * (half_height - corner))
            disc(parent, colour, at, corner, (0, 90, 0))


def write(parent: Node, words: str, colour: str, x: float, y: float, size: float) -> TextNode:
    text = TextNode("text")
    text.set_text(words)
    text.set_text_color(rgb(colour))
    text.set_align(TextNode.A_center)
    parent.attach_new_node(text).set_pos_hpr_scale((x, 0, y), (0, 0, 0), (size, size, size))
    return text


def make_bubble(parent: Node, words: str, colour: str) -> Node:
    bubble = parent.attach_new_node("bubble")
    card(bubble, colour, 0, 0.105, 0.034, 0.034)
    write(bubble, words, PAPER, 0, -0.013, 0.046)
    return bubble


class Tag:
    """A dog's name, and for each emotion a bar with a notch at its first threshold."""

    def __init__(self, parent: Node, name: str) -> None:
        self.node = parent.attach_new_node(name)
        rectangle(self.node, PAPER, 0, 0.018, 0.013, 0.013).set_hpr(90, 45, -90)
        card(self.node, PAPER, 0.074, 0.082, 0.058, 0.018)
        write(self.node, name.title(), INK, 0, 0.091, 0.042)
        self.bars, self.notches = {}, {}
        for row, (emotion, colour) in enumerate(EMOTIONS.items()):
            y = 0.07 - 0.018 * row
            rectangle(self.node, "#e7e2d6", 0, y, BAR / 2, 0.0055)
            self.bars[emotion] = rectangle(self.node, colour, 0, y, BAR / 2, 0.0055)
            self.notches[emotion] = rectangle(self.node, INK, 0, y, 0.0015, 0.0075)
        self.bubbles = {motion: make_bubble(self.node, *look) for motion, look in BUBBLES.items()}
        for bubble in self.bubbles.values():
            bubble.set_z(0.175)

    def update(self, agent: Agent, motions: dict[str, float]) -> None:
        for name, emotion in agent.emotions.items():
            if name in self.bars:
                width = max(BAR * emotion.level, 1e-4)
                self.bars[name].set_x((width - BAR) / 2)
                self.bars[name].set_sx(width / 2)
                self.notches[name].set_x(BAR * (emotion.thresholds[0].level - 0.5) if emotion.thresholds else 0)
        for motion, bubble in self.bubbles.items():
            if motion in motions:
                bubble.show()
                bubble.set_r(-5 + 3 * math.sin(motions[motion] * 20))
            else:
                bubble.hide()


def make_legend(parent: Node) -> None:
    legend = parent.attach_new_node("legend")
    legend.set_z(0.07)
    card(legend, PAPER, 0, 1.25, 0.038, 0.038)
    x = -1.19
    for emotion, colour in EMOTIONS.items():
        disc(legend, colour, (x, 0, 0), 0.013, (0, 90, 0))
        label = write(legend, emotion, INK, x + 0.025, -0.01, 0.036)
        label.set_align(TextNode.A_left)
        x += 0.075 + 0.036 * label.get_width()
    keys = "click: food     right click: bark     WASD, Q, E, wheel: camera     V: lines of sight"
    write(legend, keys, "#77716a", 1.2, -0.01, 0.036).set_align(TextNode.A_right)
