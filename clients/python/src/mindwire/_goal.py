"""Goals that the game gives. They are kept until they end, so that minds which resync can be given them again."""

import asyncio
import hashlib
import itertools
from collections.abc import Callable, Generator
from typing import Any, Literal

from ._clock import Alarm, is_acting
from ._outbox import Outbox
from ._term import Term, Value, match, source_of
from ._wire import encode
from .v1 import messages_pb2 as pb

Outcome = Literal["succeeded", "failed", "dropped"]


class Goal:
    """A goal from `Agent.add_goal`. Awaiting it, in an asyncio task or an action, gives its outcome."""

    def __init__(self, goals: "Goals", id: int, term: Term, priority: int | None) -> None:
        self.term = term
        self.outcome: Outcome | None = None
        """None until it has ended."""
        self.reason: Value | None = None
        """Why it failed."""
        self._goals, self._id, self._priority = goals, id, priority
        self._is_dropping = False
        self._waiters: list[asyncio.Future[None]] = []

    def drop(self) -> None:
        """Asks the agent to give it up. The outcome says whether it had ended otherwise by then."""
        if self.outcome is None and not self._is_dropping:
            self._is_dropping = True
            self._goals.change(drop=self._id)

    def prioritise(self, priority: int) -> None:
        """Replaces its priority. The higher goes first, and a plan's default is 0."""
        change = pb.PrioritiseGoal(id=self._id, priority=pb.Priority(value=priority))
        if self.outcome is None and not self._is_dropping:
            self._priority = priority
            self._goals.change(prioritise=change)

    def __await__(self) -> Generator[Any, None, Outcome]:
        while self.outcome is None:
            if is_acting():
                yield Alarm(0)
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

    def _addition(self) -> pb.AddGoal:
        priority = None if self._priority is None else pb.Priority(value=self._priority)
        return pb.AddGoal(id=self._id, goal=encode(self.term), priority=priority)


class Goals:
    """One agent's open goals."""

    def __init__(self, name: str, outbox: Outbox, trace: Callable[..., None]) -> None:
        self._name, self._outbox, self._trace = name, outbox, trace
        self.open: dict[int, Goal] = {}

    def add(self, term: Term, priority: int | None) -> Goal:
        goal = Goal(self, self._id_for(term), term, priority)
        self.change(add=goal._addition())
        self.open[goal._id] = goal
        return goal

    def _id_for(self, term: Term) -> int:
        """The id follows from the goal. So a restarted game that gives a goal again finds it among the stored minds,
        and no other goal is taken for that one."""
        keys = (f"{self._name} {term} {count}".encode() for count in itertools.count())
        ids = (int.from_bytes(hashlib.blake2b(key, digest_size=6).digest(), "big") for key in keys)
        return next(id for id in ids if id not in self.open)

    def change(self, **change: Any) -> None:
        self._outbox.frame.goals.add(agent=self._outbox.agent, **change)

    def drop_matching(self, pattern: Term) -> None:
        for goal in self.open.values():
            goal._is_dropping |= match(pattern, goal.term) is not None
        self.change(drop_matching=encode(pattern))

    def end(self, id: int, outcome: Outcome, reason: Value | None = None) -> None:
        if goal := self.open.pop(id, None):
            goal.outcome, goal.reason = outcome, reason
            why = {} if reason is None else {"reason": source_of(reason)}
            self._trace("outcome", goal=str(goal.term), outcome=outcome, **why)
            for waiter in goal._waiters:
                if not waiter.done() and not waiter.get_loop().is_closed():
                    waiter.set_result(None)

    def end_all(self, outcome: Outcome, reason: Value | None = None) -> None:
        for id in list(self.open):
            self.end(id, outcome, reason)

    def repeat(self) -> None:
        """Puts the goals that the former minds were given before the changes that have yet to be sent."""
        unsent = pb.BodyFrame(goals=self._outbox.frame.goals).goals
        unsent_ids = {change.add.id for change in unsent if change.HasField("add")}
        self._outbox.frame.ClearField("goals")
        for id, goal in self.open.items():
            if id not in unsent_ids:
                self.change(add=goal._addition())
                if goal._is_dropping:
                    self.change(drop=id)
        self._outbox.frame.goals.extend(unsent)

    def restore(self, saved: list[tuple[int, Term, int | None]]) -> None:
        """Goes back to the goals of a save. One that is open now too keeps its `Goal`."""
        self._outbox.frame.ClearField("goals")
        for id in [id for id in self.open if all(id != saved_id for saved_id, _, _ in saved)]:
            self.end(id, "dropped")
        for id, term, priority in saved:
            goal = self.open.setdefault(id, Goal(self, id, term, priority))
            goal._priority, goal._is_dropping = priority, False

    def saved(self) -> list[tuple[int, Term, int | None]]:
        return [(id, goal.term, goal._priority) for id, goal in self.open.items()]
