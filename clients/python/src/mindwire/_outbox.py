"""What waits for the next frame, and the percepts from which its differences follow."""

from collections.abc import Iterable

from ._term import Term
from ._wire import encode
from .v1 import messages_pb2 as pb


class Outbox:
    """The changes of one agent, or with the id 0 of the whole world."""

    def __init__(self, agent: int) -> None:
        self.agent = agent
        self.frame = pb.BodyFrame()
        # Whether an intention waits for something in here.
        self.has_reply = False
        # Dicts serve as sets that keep their order, so that frames do not depend on hashes.
        self._senses: dict[str, dict[Term, None]] = {}
        self.percepts: dict[Term, None] = {}

    def perceive(self, senses: dict[str, list[Term]]) -> None:
        """Takes all that these senses have now. A percept holds while any sense has it."""
        now = {name: dict.fromkeys(terms) for name, terms in senses.items()}
        has_changed = any(terms != self._senses.get(name) for name, terms in now.items())
        self._senses.update(now)
        if not has_changed:
            return
        before, self.percepts = self.percepts, {term: None for terms in self._senses.values() for term in terms}
        self._add_percepts((term for term in before if term not in self.percepts), removed=True)
        self._add_percepts((term for term in self.percepts if term not in before), removed=False)

    def _add_percepts(self, terms: Iterable[Term], *, removed: bool) -> None:
        for term in terms:
            self.frame.percepts.add(agent=self.agent, term=encode(term), removed=removed)

    def add_event(self, term: Term) -> None:
        self.frame.events.add(agent=self.agent, term=encode(term))

    def backlog(self) -> int:
        return len(self.frame.percepts) + len(self.frame.events)

    def take(self) -> pb.BodyFrame:
        # A new message, as clearing one gives none of its memory back.
        frame, self.frame, self.has_reply = self.frame, pb.BodyFrame(), False
        return frame

    def resync(self, *, keep_news: bool) -> None:
        """Drops what only the former minds would understand. Percepts are sent again once they have been sensed."""
        unsent = self.take()
        self.frame.goals.extend(unsent.goals)
        if keep_news:
            self.frame.events.extend(unsent.events)
            self.frame.messages.extend(unsent.messages)

    def repeat_percepts(self) -> None:
        """Replaces the differences by all that holds."""
        self.frame.ClearField("percepts")
        self._add_percepts(self.percepts, removed=False)
