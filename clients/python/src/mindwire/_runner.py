"""Waits for the minds, by blocking or in asyncio."""

import asyncio
import math
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from ._native import Client

T = TypeVar("T")
# It yields when the minds must be waited for. So a plain loop and asyncio share every line, and either may give up.
Work = Generator[None, None, T]


@dataclass
class Request:
    """A park or a question, with its reply or its refusal once that has come."""

    id: int
    reply: object = None


class Runner:
    """Runs one piece of work at a time, and those that its actions and senses begin."""

    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url, self._bell = client, url, client.bell()
        self.trouble = ""
        # asyncio's own threads may all be busy with the game's work. This one starts when it is first needed.
        self.waiter = ThreadPoolExecutor(1, "mindwire")
        self._is_running = False
        self._turn = asyncio.Lock()

    def check_outside(self) -> None:
        if self._is_running:
            raise RuntimeError("a world cannot be stepped, saved or loaded from its own actions and senses")

    def begin(self, work: Work[None]) -> None:
        """Takes it as far as it goes without waiting, unless another task has the turn."""
        if not self._turn.locked():
            self._go_on(work)

    def block_on(self, work: Work[T], timeout: float | None) -> T:
        if self._turn.locked() and not self._is_running:
            raise RuntimeError("another task awaits this world, so use the call that ends in _async")
        start = time.monotonic()
        with closing(work):
            while not (result := self._go_on(work)):
                self._bell.wait(self._patience(start, timeout))
        return result[0]

    async def wait_for(self, work: Work[T], timeout: float | None) -> T:
        # An action is part of a tick, which has the turn and cannot pause.
        if self._is_running:
            return self.block_on(work, timeout)
        start = time.monotonic()
        async with self._turn:
            # Minds in the process never make it wait, and other tasks need their turn.
            await asyncio.sleep(0)
            with closing(work):
                while not (result := self._go_on(work)):
                    patience = self._patience(start, timeout)
                    await asyncio.get_running_loop().run_in_executor(self.waiter, self._bell.wait, patience)
        return result[0]

    def _go_on(self, work: Work[T]) -> tuple[T] | None:
        """Gives the result, or None if the minds must be waited for."""
        self._client.check()
        was_running, self._is_running = self._is_running, True
        try:
            next(work)
        except StopIteration as end:
            return (end.value,)
        finally:
            self._is_running = was_running
        return None

    def _patience(self, start: float, timeout: float | None) -> float:
        """How long to wait for the bell."""
        left = math.inf if timeout is None else start + timeout - time.monotonic()
        if left <= 0:
            cause = f": {self.trouble}" if self.trouble else ""
            raise TimeoutError(f"the mind server at {self._url} has not answered within {timeout} s{cause}")
        return left
