"""How an action waits for world time."""

import math
import threading
import types
from collections.abc import Generator


class _Acting(threading.local):
    step: float | None = None
    """While an action's own code runs, the length of the tick."""


acting = _Acting()


@types.coroutine
def pause(seconds: float) -> Generator[float, None, float]:
    """Hands the world the seconds to wait for, and gives the length of the tick in which they are over."""
    if acting.step is None:
        raise RuntimeError("only an action can wait in world time, not an asyncio task, even one that it started")
    yield seconds
    return acting.step


def checked_seconds(seconds: float, *, may_be_endless: bool = False) -> float:
    if not seconds >= 0 or (math.isinf(seconds) and not may_be_endless):
        raise ValueError(f"time is in seconds from 0 up, and {seconds} is not")
    return float(seconds)


async def wait(seconds: float) -> None:
    """In an action, waits for this much world time, and at least until the next tick."""
    await pause(checked_seconds(seconds, may_be_endless=True))


async def tick() -> float:
    """In an action, waits for the next tick, and gives its length in seconds."""
    return await pause(0.0)
