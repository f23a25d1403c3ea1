"""Runs one agent's actions, and gives each exactly one final report, whatever its code does."""

import asyncio
import inspect
import math
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any

from ._body import Ability
from ._clock import Alarm, Clock, acting
from ._errors import Failed, TermError, log
from ._outbox import Outbox
from ._term import Term, Text, Value, is_ground, parsed, source_of
from ._wire import encode
from .v1 import messages_pb2 as pb

# How long a cancelled action may go on, in seconds of world time. The mind waits for 5.
GRACE = 3.0
_ENDINGS = {
    "succeeded": pb.ACTION_STATUS_SUCCEEDED,
    "failed": pb.ACTION_STATUS_FAILED,
    "cancelled": pb.ACTION_STATUS_CANCELLED,
}


@dataclass(eq=False)
class _Action:
    id: int
    term: Term
    ability: Ability
    has_begun: bool = False
    # None before the action begins, and after its code has ended.
    coroutine: Coroutine[Any, Any, object] | None = None
    # A world time, or something of asyncio's.
    awaited: float | asyncio.Future[Any] = math.inf
    is_executing: bool = False
    # Set once it is cancelled.
    deadline: float | None = None


class Actions:
    def __init__(self, name: str, body: object, outbox: Outbox, clock: Clock, trace: Callable[..., None]) -> None:
        self._name, self._body, self._outbox, self._clock, self._trace = name, body, outbox, clock, trace
        self._actions: dict[int, _Action] = {}

    def running(self) -> tuple[Term, ...]:
        return tuple(action.term for action in self._actions.values() if action.has_begun)

    def start(self, id: int, term: Term, ability: Ability | None) -> None:
        self._trace("start", id=id, action=str(term))
        action = self._actions[id] = _Action(id, term, ability or Ability("", pb.ACTION_KIND_ATOMIC, ()))
        if ability is None:
            log.error("%s has no action %s/%d", self._name, term.name, len(term.args))
            self._end(action, "failed", "unknown_action")
        self._begin_those_due()

    def cancel(self, id: int) -> None:
        if action := self._actions.get(id):
            self._cancel(action)
            self._begin_those_due()

    def flush(self) -> None:
        for action in list(self._actions.values()):
            self._cancel(action)

    def advance(self) -> None:
        """Lets each action whose wait is over take its next step."""
        for action in list(self._actions.values()):
            awaited = action.awaited
            is_due = self._clock.has_reached(awaited) if isinstance(awaited, float) else awaited.done()
            if is_due and action.coroutine:
                self._execute(action, partial(action.coroutine.send, None))
            if action.deadline is not None and action.coroutine and self._clock.has_reached(action.deadline):
                log.error("%s went on with %s for %g s after a cancel, and is stopped", self._name, action.term, GRACE)
                self._end(action, "cancelled")
                self._close(action)
        self._begin_those_due()

    def abandon(self, reason: str | None = None) -> None:
        """Stops every action at once. The mind gets no report, and the trace says failed if there is a reason."""
        abandoned = list(self._actions.values())
        self._actions.clear()
        for action in abandoned:
            self._note(action, "failed" if reason else "cancelled", reason)
            # One that has despawned its own agent is stopped when it next waits.
            if not action.is_executing:
                self._stop(action)

    def _begin_those_due(self) -> None:
        """An action waits for earlier ones that share a channel with it."""
        taken: set[str] = set()
        for action in list(self._actions.values()):
            if not action.has_begun and self._is_live(action) and taken.isdisjoint(action.ability.channels):
                action.has_begun, action.coroutine = True, self._perform(action)
                self._execute(action, partial(action.coroutine.send, None))
            if self._is_live(action):
                taken.update(action.ability.channels)

    async def _perform(self, action: _Action) -> None:
        result = getattr(self._body, action.ability.method)(*action.term.args)
        if action.ability.kind != pb.ACTION_KIND_ATOMIC:
            self._outbox.frame.reports.add(action=action.id, status=pb.ACTION_STATUS_STARTED)
            await result
        elif inspect.iscoroutine(result):
            result.close()
            raise TypeError("an atomic action returned a coroutine: make the action `async def`, and await it there")

    def _cancel(self, action: _Action) -> None:
        if action.deadline is not None:
            return
        action.deadline = self._clock.time + GRACE
        if action.coroutine is None:
            self._end(action, "cancelled")
            return
        if not isinstance(action.awaited, float):
            action.awaited.cancel()
        self._execute(action, partial(action.coroutine.throw, asyncio.CancelledError()))

    def _stop(self, action: _Action) -> None:
        self._cancel(action)
        self._close(action)

    def _close(self, action: _Action) -> None:
        """Unwinds code that still waits. Its `finally` blocks run as far as they can without waiting."""
        coroutine, action.coroutine = action.coroutine, None
        if coroutine is None:
            return
        try:
            with acting(self._clock):
                coroutine.close()
        except Exception:
            log.exception("%s could not be stopped cleanly in %s", self._name, action.term)

    def _execute(self, action: _Action, step: Callable[[], object]) -> None:
        """Runs the action's code until it waits or ends."""
        was_live, action.is_executing = self._is_live(action), True
        try:
            with acting(self._clock):
                action.awaited = self._awaited(step())
        except BaseException as ending:
            action.is_executing = False
            self._finish(action, ending)
            if not isinstance(ending, Exception | asyncio.CancelledError):
                raise
        action.is_executing = False
        if was_live and not self._is_live(action):
            self._stop(action)

    def _awaited(self, handed: object) -> float | asyncio.Future[Any]:
        if isinstance(handed, Alarm):
            return self._clock.time + handed.seconds
        if asyncio.isfuture(handed):
            return handed
        if handed is None:  # From asyncio.sleep(0).
            return self._clock.time
        raise TypeError(f"an action can await tick(), wait(), a goal or an asyncio future, but not {handed!r}")

    def _finish(self, action: _Action, ending: BaseException) -> None:
        self._close(action)
        is_cancelled = action.deadline is not None
        if isinstance(ending, Failed):
            self._end(action, "failed", self._reason(action, ending.reason))
        elif isinstance(ending, StopIteration):
            # Code that swallows a cancel has still not done its job, and an open action has no success.
            if is_cancelled or action.ability.kind != pb.ACTION_KIND_OPEN:
                self._end(action, "cancelled" if is_cancelled else "succeeded")
        elif isinstance(ending, asyncio.CancelledError) and action.ability.kind != pb.ACTION_KIND_ATOMIC:
            self._end(action, "cancelled")
        else:
            if isinstance(ending, Exception):
                log.error("%s raised an exception in %s", self._name, action.term, exc_info=ending)
            self._end(action, "failed", "error")

    def _reason(self, action: _Action, given: object) -> Value:
        try:
            if is_ground(reason := parsed(given)):
                return reason
        except TermError as error:
            if not isinstance(given, str):
                log.error("%s failed in %s with a reason that is no term: %s", self._name, action.term, error)
        return Text(str(given).encode(errors="replace").decode())

    def _is_live(self, action: _Action) -> bool:
        return self._actions.get(action.id) is action

    def _end(self, action: _Action, ending: str, reason: Value | None = None) -> None:
        if not self._is_live(action):
            return
        del self._actions[action.id]
        wire_reason = None if reason is None else encode(reason)
        self._outbox.frame.reports.add(action=action.id, status=_ENDINGS[ending], reason=wire_reason)
        self._outbox.has_reply = True
        self._note(action, ending, reason)

    def _note(self, action: _Action, ending: str, reason: Value | None) -> None:
        why = {} if reason is None else {"reason": source_of(reason)}
        self._trace(ending, id=action.id, action=str(action.term), **why)
