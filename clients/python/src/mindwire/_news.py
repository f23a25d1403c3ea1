"""What minds tell a game beside commands."""

from dataclasses import dataclass

from ._term import Value


@dataclass(frozen=True)
class Message:
    """What an agent sent to a name that no agent has, such as `player`."""

    sender: str
    receiver: str
    performative: str
    content: Value


@dataclass(frozen=True)
class Threshold:
    """Where an emotion gives a belief: from `level` on, upward if `above`, and until it is back past `until`."""

    belief: str
    above: bool
    level: float
    until: float
    holds: bool


@dataclass(frozen=True)
class Emotion:
    """A level from 0 to 1, which at this moment changes by `rate` in each second."""

    level: float
    rate: float
    thresholds: tuple[Threshold, ...]


@dataclass(frozen=True)
class Phase:
    """The behavior that an agent is busy with, and the name of its phase."""

    behavior: str
    name: str
