"""Runs actions as calls and coroutines, and gives each a report, whatever its code does."""

import asyncio
import inspect
import math
from collections.abc import Coroutine
from operator import attrgetter
from typing import Any

from ._agent import Agent
from ._body import Ability
from ._clock import acting
from ._errors import Failed, TermError, log
from ._native import Client
from ._term import Term, Text, Value

# Sums of a step such as 1/60 fall a little short of the round numbers that actions wait for.
_ROUNDING = 1e-7


class _Action:
    __slots__ = (
        "ability",
        "agent",
        "args",
        "coroutine",
        "future",
        "id",
        "is_cancelled",
        "is_executing",
        "is_stopped",
        "order",
        "wake",
    )

    def __init__(self, agent: Agent, id: int, ability: Ability, args: tuple[Value, ...]) -> None:
        self.agent, self.id, self.ability, self.args = agent, id, ability, args
        self.order = (agent._id, id)
        # None once its code has ended.
        self.coroutine: Coroutine[Any, Any, object] | None = None
        # It waits for a world time, or for something of asyncio's.
        self.wake = math.inf
        self.future: asyncio.Future[Any] | None = None
        self.is_executing = self.is_cancelled = self.is_stopped = False

    def __str__(self) -> str:
        return str(Term(self.ability.name, *self.args))


class Actions:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._running: dict[int, _Action] = {}
        self._time = self._step = 0.0

    def set_clock(self, step: float) -> None:
        self._time, self._step = self._client.time(), step

    def advance(self) -> None:
        """Lets each action whose wait is over take its next step: agents in the order of their spawns."""
        now = self._time + _ROUNDING
        due = [it for it in self._running.values() if it.wake <= now or (it.future and it.future.done())]
        due.sort(key=attrgetter("order"))
        for action in due:
            if action.coroutine:
                self._execute(action)

    def start(self, agent: Agent, id: int, index: int, args: tuple[Value, ...]) -> None:
        action = self._running[id] = agent._running[id] = _Action(agent, id, agent._kind.abilities[index], args)
        action.coroutine = _perform(action)
        self._execute(action)

    def cancel(self, id: int) -> None:
        if action := self._running.get(id):
            self._cancel(action)

    def stop(self, id: int) -> None:
        """Ends an action at once, with no report."""
        if action := self._running.pop(id, None):
            del action.agent._running[id]
            # One that has taken its own agent is stopped when it next waits. If it ends first, that is its report.
            if not action.is_executing:
                self._stop(action)

    def _cancel(self, action: _Action) -> None:
        if action.coroutine and not action.is_cancelled:
            action.is_cancelled = True
            if action.future:
                action.future.cancel()
            self._execute(action, is_cancel=True)

    def _stop(self, action: _Action) -> None:
        action.is_stopped = True
        self._cancel(action)
        self._close(action)

    def _close(self, action: _Action) -> None:
        """Unwinds code that still waits. Its `finally` blocks run as far as they can without waiting."""
        coroutine, action.coroutine = action.coroutine, None
        if coroutine is None:
            return
        outer, acting.step = acting.step, self._step
        try:
            coroutine.close()
        except Exception:
            log.exception("%s could not be stopped cleanly in %s", action.agent.name, action)
        finally:
            acting.step = outer

    def _execute(self, action: _Action, *, is_cancel: bool = False) -> None:
        """Runs the action's code until it waits or ends."""
        coroutine = action.coroutine
        assert coroutine
        outer, acting.step, action.is_executing = acting.step, self._step, True
        try:
            handed = coroutine.throw(asyncio.CancelledError) if is_cancel else coroutine.send(None)
            if type(handed) is float:
                action.wake, action.future = self._time + handed, None
            else:
                self._await(action, handed)
        except BaseException as ending:
            acting.step, action.is_executing = outer, False
            self._finish(action, ending)
            if not isinstance(ending, Exception | asyncio.CancelledError):
                raise
        else:
            acting.step, action.is_executing = outer, False
            if action.id not in self._running:
                self._stop(action)

    def _await(self, action: _Action, handed: object) -> None:
        if asyncio.isfuture(handed):
            action.wake, action.future = math.inf, handed
        elif handed is None:  # From asyncio.sleep(0).
            action.wake, action.future = self._time, None
        else:
            self._close(action)
            raise TypeError(f"an action can await tick(), wait(), a goal or an asyncio future, but not {handed!r}")

    def _finish(self, action: _Action, ending: BaseException) -> None:
        agent, kind = action.agent, action.ability.kind
        action.coroutine = None
        if self._running.pop(action.id, None):
            del agent._running[action.id]
        if isinstance(ending, StopIteration):
            # Code that swallows a cancel has still not done its job.
            self._client.end(agent._id, action.id, action.is_cancelled)
        elif isinstance(ending, asyncio.CancelledError) and kind != "atomic":
            self._client.end(agent._id, action.id, True)
        elif isinstance(ending, Failed):
            self._fail(action, ending.reason)
        else:
            if isinstance(ending, Exception):
                log.error("%s raised an exception in %s", agent.name, action, exc_info=ending)
            self._fail(action, "error")

    def _fail(self, action: _Action, reason: object) -> None:
        if action.is_stopped:
            return
        try:
            self._client.fail(action.agent._id, action.id, reason)
        except TermError as error:
            if not isinstance(reason, str):
                log.error("%s failed in %s with a reason that is no term: %s", action.agent.name, action, error)
            self._client.fail(action.agent._id, action.id, Text(str(reason).encode(errors="replace").decode()))


async def _perform(action: _Action) -> None:
    result = getattr(action.agent._body, action.ability.method)(*action.args)
    if action.ability.kind != "atomic":
        await result
    elif inspect.iscoroutine(result):
        result.close()
        raise TypeError("an atomic action returned a coroutine: make the action `async def`, and await it there")
