"""A mind and its body, as the game sees them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from ._actions import Actions
from ._body import Kind
from ._clock import Clock
from ._errors import Error, log
from ._goal import Goal, Goals
from ._news import Emotion, Phase, Threshold
from ._outbox import Outbox
from ._term import Term, Value, fact_of, facts_of, match, parsed, term_of
from ._wire import decode_term, encode
from .v1 import messages_pb2 as pb


class Agent:
    """A character, from `World.spawn`. What is given to it reaches its mind in the next frame."""

    def __init__(self, spawn: pb.Spawn, body: object, kind: Kind, clock: Clock, trace: Callable[..., None]) -> None:
        self.name = spawn.name
        self.phase: Phase | None = None
        """None while it is busy with no behavior."""
        self._spawn, self._body, self._kind, self._clock = spawn, body, kind, clock
        self._trace = partial(trace, spawn.name)
        self._outbox = Outbox(spawn.agent)
        self._actions = Actions(self.name, body, self._outbox, clock, self._trace)
        self._goals = Goals(self.name, self._outbox, self._trace)
        # Each with the world time at which it had that level.
        self._emotions: dict[str, tuple[Emotion, float]] = {}
        self._is_alive = True
        self._is_announced = False
        self._is_refused = False

    @property
    def actions(self) -> tuple[Term, ...]:
        """The actions that are running."""
        return self._actions.running()

    @property
    def goals(self) -> tuple[Goal, ...]:
        """The goals that the game gave, and that have not ended."""
        return tuple(self._goals.open.values())

    @property
    def emotions(self) -> dict[str, Emotion]:
        """Its emotions by name, as they stand now."""
        return {
            name: replace(emotion, level=min(1.0, max(0.0, emotion.level + emotion.rate * (self._clock.time - since))))
            for name, (emotion, since) in self._emotions.items()
        }

    def add_goal(self, goal: Term | str, priority: int | None = None) -> Goal:
        """Starts an intention. A priority replaces those written in the program."""
        self._check_alive()
        return self._goals.add(term_of(goal), priority)

    def drop_goals(self, pattern: Term | str) -> None:
        """Drops every goal that matches, whoever gave it."""
        self._check_alive()
        self._goals.drop_matching(term_of(pattern))

    def event(self, event: Term | str) -> None:
        """Lets it sense something once. That fires plans, and leaves no belief."""
        self._check_alive()
        term = fact_of(event)
        self._outbox.add_event(term)
        self._trace("event", event=str(term))

    def send(self, content: Value, performative: str = "tell", sender: str = "player") -> None:
        """Sends it a message from a name that no agent has. Its replies come to `World.receive`."""
        self._check_alive()
        self._outbox.frame.messages.add(
            sender=sender, receiver=self.name, performative=performative, content=encode(parsed(content))
        )

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    def _check_alive(self) -> None:
        if not self._is_alive:
            raise Error(f"{self.name} is no longer in the world")

    def _sense(self) -> None:
        senses = {}
        for name in self._kind.senses:
            if (terms := getattr(self._body, name)()) is not None:
                senses[name] = facts_of(terms)
        self._outbox.perceive(senses)

    def _obey(self, command: pb.Command) -> None:
        match command.WhichOneof("order"):
            case "start":
                term = decode_term(command.start.action)
                self._actions.start(command.start.id, term, self._kind.abilities.get((term.name, len(term.args))))
            case "cancel":
                self._actions.cancel(command.cancel)
            case "flush":
                self._actions.flush()

    def _answer(self, query: pb.SenseQuery, common: Iterable[Term]) -> None:
        """With no method of the pattern's name, the answer comes from what the agent perceives."""
        pattern = decode_term(query.pattern)
        found: list[Term] = []
        try:
            if pattern.name in self._kind.queries:
                found = facts_of(getattr(self._body, pattern.name)(pattern))
            else:
                found = [*self._outbox.percepts, *common]
        except Exception:
            log.exception("%s raised an exception in the query %s, which finds nothing", self.name, pattern)
        finally:
            matches = [encode(term) for term in found if match(pattern, term)]
            self._outbox.frame.answers.add(query=query.id, matches=matches)
            self._outbox.has_reply = True

    def _feel(self, change: pb.EmotionChange, time: float) -> None:
        thresholds = [Threshold(it.belief, it.above, it.level, it.until_level, it.holds) for it in change.thresholds]
        self._emotions[change.name] = Emotion(change.level, change.rate, tuple(thresholds)), time

    def _leave(self) -> None:
        self._is_alive = False
        self._actions.abandon()
        self._goals.end_all("dropped")
