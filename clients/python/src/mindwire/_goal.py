"""Goals that the game gives."""

import asyncio
from collections.abc import Generator
from typing import Any, Literal

from ._clock import acting
from ._native import Client, source_of
from ._term import Term, Value

Outcome = Literal["succeeded", "failed", "dropped"]


class Goal:
    """A goal from `Agent.add_goal`. Awaiting it, in an asyncio task or an action, gives its outcome."""

    def __init__(self, client: Client, id: int, term: Term) -> None:
        self.term = term
        self.outcome: Outcome | None = None
        """None until it has ended."""
        self.reason: Value | None = None
        """Why it failed."""
        self._client, self._id = client, id
        self._waiters: list[asyncio.Future[None]] = []

    def drop(self) -> None:
        """Asks the agent to give it up. The outcome says whether it had ended otherwise by then."""
        self._client.drop_goal(self._id)

    def prioritise(self, priority: int) -> None:
        """Replaces its priority. The higher goes first, and a plan's default is 0."""
        self._client.prioritise(self._id, priority)

    def __await__(self) -> Generator[Any, None, Outcome]:
        while self.outcome is None:
            if acting.step is not None:
                yield 0.0
            else:
                self._waiters.append(waiter := asyncio.get_running_loop().create_future())
                try:
                    yield from waiter.__await__()
                finally:
                    self._waiters.remove(waiter)
        return self.outcome

    def __repr__(self) -> str:
        reason = "" if self.reason is None else f": {source_of(self.reason)}"
        return f"<Goal {self.term} {self.outcome or 'open'}{reason}>"

    def _end(self, outcome: Outcome, reason: Value | None = None) -> None:
        self.outcome, self.reason = outcome, reason
        for waiter in self._waiters:
            if not waiter.done() and not waiter.get_loop().is_closed():
                waiter.set_result(None)
