"""World time, and how an action waits for it."""

import math
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

# Sums of a step such as 1/60 fall a little short of the round numbers that actions wait for.
_ROUNDING = 1e-7


@dataclass
class Clock:
    tick: int = 0
    time: float = 0.0
    step: float = 0.0

    def advance(self, seconds: float) -> None:
        self.tick += 1
        self.time += seconds
        self.step = seconds

    def has_reached(self, time: float) -> bool:
        return self.time + _ROUNDING >= time


@dataclass(frozen=True)
class Alarm:
    """What a waiting action hands to the world."""

    seconds: float

    def __await__(self) -> Generator["Alarm", None, None]:
        yield self


class _Acting(threading.local):
    clock: Clock | None = None


_acting = _Acting()


@contextmanager
def acting(clock: Clock) -> Iterator[None]:
    """Marks the time during which an action's own code runs."""
    outer, _acting.clock = _acting.clock, clock
    try:
        yield
    finally:
        _acting.clock = outer


def is_acting() -> bool:
    return _acting.clock is not None


def checked_seconds(seconds: float, *, may_be_endless: bool = False) -> float:
    if not seconds >= 0 or (math.isinf(seconds) and not may_be_endless):
        raise ValueError(f"time is in seconds from 0 up, and {seconds} is not")
    return float(seconds)


async def wait(seconds: float) -> None:
    """In an action, waits for this much world time, and at least until the next tick."""
    _clock()
    await Alarm(checked_seconds(seconds, may_be_endless=True))


async def tick() -> float:
    """In an action, waits for the next tick, and gives its length in seconds."""
    clock = _clock()
    await Alarm(0)
    return clock.step


def _clock() -> Clock:
    if _acting.clock is None:
        raise RuntimeError("only an action can wait in world time, not an asyncio task, even one that it started")
    return _acting.clock
