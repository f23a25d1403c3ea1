"""A world's agents, and what each event means for them."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._actions import Actions
from ._agent import Agent
from ._body import Kind
from ._errors import Error, log
from ._goal import Outcome
from ._native import Client
from ._news import Message
from ._runner import Request, Runner, Work
from ._term import Term, Value

MAX_UNREAD_MESSAGES = 100_000
# A crowd that shares a fault has it all at once, and the log needs only a taste.
_PROBLEMS_LOGGED = 20
_ACTION_LINES = frozenset(["start", "succeeded", "failed", "cancelled"])
_NO_BODY = Kind(object)
_printed = logging.getLogger("mindwire.agents")

Trace = Callable[[dict[str, Any]], object]


class Cast:
    """Each method whose name begins with `on_` takes the client's event of that name."""

    def __init__(self, client: Client, runner: Runner, kinds: dict[type, Kind], trace: Trace | None) -> None:
        self._client, self.runner, self._kinds, self._trace = client, runner, kinds, trace
        self.agents: dict[str, Agent] = {}
        self.actions = Actions(client)
        self.messages: deque[Message] = deque(maxlen=MAX_UNREAD_MESSAGES)
        self.save = b""
        # Until then, minds that attach are no news.
        self.was_attached = False
        self._by_id: dict[int, Agent] = {}
        self._sensors: dict[int, tuple[int, object, tuple[str, ...], list[object], list[float] | None]] = {}
        self._problems = 0
        self.on_cancel, self.on_stop = self.actions.cancel, self.actions.stop
        self._handlers = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")}

    def run(self) -> bool:
        """Takes events until the work is done, or until the minds must be waited for. Says whether it is done."""
        poll, handlers = self._client.poll, self._handlers
        try:
            while True:
                name, arguments = poll()
                if (handler := handlers.get(name)) is None:
                    return name == "done"
                handler(*arguments)
        finally:
            if self._problems > _PROBLEMS_LOGGED:
                log.warning("the same tick has %d more problems", self._problems - _PROBLEMS_LOGGED)
            self._problems = 0

    def spawn(
        self, name: str, mind: str, body: object, traits: Mapping[str, float], beliefs: Iterable[Term | str]
    ) -> Agent:
        kind = self._kind_of(body)
        id = self._client.spawn(name, mind, "" if body is None else kind.name, list(traits.items()), beliefs)
        return self._admit(id, name, body, kind)

    def unpark(self, parked: bytes, body: object) -> Agent:
        kind = self._kind_of(body)
        return self._admit(*self._client.unpark(parked, "" if body is None else kind.name), body, kind)

    def _admit(self, id: int, name: str, body: object, kind: Kind) -> Agent:
        agent = self.agents[name] = self._by_id[id] = Agent(self._client, self, id, name, body, kind)
        if kind.senses:
            periods = list(kind.senses.values()) if any(kind.senses.values()) else None
            self._sensors[id] = (id, body, tuple(kind.senses), [None] * len(kind.senses), periods)
        agent._take_loaded_goals()
        return agent

    def _kind_of(self, body: object) -> Kind:
        if body is None:
            return _NO_BODY
        if isinstance(body, type):
            raise TypeError(f"a body is an object, not a class: write {body.__name__}(...)")
        for base in type(body).__mro__:
            if base in self._kinds:
                return self._kinds[base]
        raise TypeError(f"{type(body).__name__} is not among the classes that the World was given as its bodies")

    def despawn(self, agent: Agent) -> None:
        if self.agents.get(agent.name) is agent:
            self._client.despawn(agent._id)
            self._remove(agent)

    def park(self, agent: Agent) -> Work[bytes]:
        if not isinstance(agent, Agent):
            raise TypeError(f"park takes an Agent, not {type(agent).__name__}")
        if agent._cast is not self:
            raise ValueError(f"{agent.name} is an agent of another world")
        if agent._parking is None:
            agent._check_alive()
        request = agent._parking = agent._parking or Request(self._client.park(agent._id))
        try:
            self.stop_actions(agent)
            parked: bytes = yield from self._pursue(request, f"{agent.name} cannot be parked")
        finally:
            self._remove(agent)
        agent._parking = None
        return parked

    def ask(self, agent: Agent, condition: Term | str) -> Work[list[dict[str, Value]]]:
        if not isinstance(condition, Term | str):
            raise TypeError(f"a condition is a str or a Term, not {type(condition).__name__}")
        agent._check_alive()
        request = Request(self._client.ask(agent._id, str(condition)))
        try:
            solutions: list[dict[str, Value]] = yield from self._pursue(
                request, f"cannot ask {agent.name} `{condition}`"
            )
            return solutions
        finally:
            self._client.abandon_question(request.id)

    def _pursue(self, request: Request, refusal: str) -> Work[Any]:
        # A sense that is called for a park may see the same park through.
        while request.reply is None:
            match self._client.pursue(request.id):
                case "done", (reply,):
                    request.reply = reply
                case "refused", (cause,):
                    request.reply = Error(f"{refusal}: {cause}")
                case "sense", _:
                    self.on_sense()
                case _:
                    while trouble := self._client.take_trouble():
                        self.on_trouble(trouble)
                    yield
        if isinstance(request.reply, Error):
            raise request.reply
        return request.reply

    def _remove(self, agent: Agent) -> None:
        if self._by_id.pop(agent._id, None):
            self._sensors.pop(agent._id, None)
            # Its name is free as soon as its mind has come.
            if self.agents.get(agent.name) is agent:
                del self.agents[agent.name]
            self.dismiss(agent)

    def stop_actions(self, agent: Agent) -> None:
        for id in list(agent._running):
            self.actions.stop(id)

    def dismiss(self, agent: Agent) -> None:
        """The game sees its actions and goals end at once, and not at the next poll."""
        agent._is_alive = False
        self.stop_actions(agent)
        while agent._goals:
            agent._goals.popitem()[1]._end("dropped")

    def on_start(self, agent: int, id: int, index: int, args: tuple[Value, ...]) -> None:
        self.actions.start(self._by_id[agent], id, index, args)

    def on_sense(self) -> None:
        self._client.sense(list(self._sensors.values()))

    def on_query(self, id: int, pattern: Term | None) -> None:
        agent = self._by_id.get(id)
        if agent is None or pattern is None or pattern.name not in agent._kind.queries:
            return
        try:
            self._client.answer(getattr(agent._body, pattern.name)(pattern))
        except Exception:
            log.exception("%s raised an exception in the query %s, which finds nothing", agent.name, pattern)
            self._client.answer([])

    def on_goal_ended(self, agent_id: int, id: int, outcome: Outcome, reason: Value | None = None) -> None:
        if (agent := self._by_id.get(agent_id)) and (goal := agent._goals.pop(id, None)):
            goal._end(outcome, reason)

    def on_message(self, sender: str, receiver: str, performative: str, content: Value) -> None:
        self.messages.append(Message(sender, receiver, performative, content))

    def on_trace(self, tick: int, agent: str, kind: str, fields: list[tuple[str, str]]) -> None:
        line = {"tick": tick, "agent": agent, "kind": kind, **dict(fields)}
        if kind in _ACTION_LINES and "action" in line and fields[0][0] == "id":
            line["id"] = int(fields[0][1])
        try:
            if self._trace:
                self._trace(line)
        except Exception:
            log.exception("the trace raised an exception")

    def on_printed(self, agent: str, text: str) -> None:
        _printed.info("[%s] %s", agent, text)

    def on_problem(self, message: str) -> None:
        self._problems += 1
        if self._problems <= _PROBLEMS_LOGGED:
            log.warning("%s", message)

    def on_trouble(self, trouble: str) -> None:
        log.warning("%s", trouble)
        self.runner.trouble = trouble

    def on_attached(self, is_exact: bool, remembers: bool) -> None:
        if is_exact:
            log.info("the world has recovered exactly")
        elif self.was_attached:
            log.warning(
                "the world has resynced, %s", "with its memories" if remembers else "and its minds start afresh"
            )
        self.was_attached, self.runner.trouble = True, ""

    def on_reloaded(self, mind: str) -> None:
        log.info("reloaded the mind `%s`", mind)

    def on_saved(self, save: bytes) -> None:
        self.save = save

    def on_loaded(self) -> None:
        self.messages.clear()
        self.actions.set_clock(0.0)
        for agent in self.agents.values():
            agent._take_loaded_goals()
