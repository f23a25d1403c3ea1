"""A mind and its body, as the game sees them."""

from typing import TYPE_CHECKING

from ._body import Kind
from ._errors import Error
from ._goal import Goal
from ._native import Client
from ._news import Emotion, Phase, Threshold
from ._runner import Request
from ._term import Term, Value

if TYPE_CHECKING:
    from ._cast import Cast


class Agent:
    """A character, from `World.spawn`. What is given to it reaches its mind in the next frame."""

    def __init__(self, client: Client, cast: "Cast", id: int, name: str, body: object, kind: Kind) -> None:
        self.name = name
        self._client, self._cast, self._id, self._body, self._kind = client, cast, id, body, kind
        self._goals: dict[int, Goal] = {}
        # Its actions whose code has not ended, by their ids.
        self._running: dict[int, object] = {}
        self._is_alive = True
        # The request for its mind, until the game has had that.
        self._parking: Request | None = None

    @property
    def actions(self) -> tuple[Term, ...]:
        """The actions that are running."""
        return tuple(self._client.actions(self._id))

    @property
    def next_action(self) -> Term | None:
        """What it will start if its running action succeeds and nothing else changes. Only real time has guesses."""
        return self._client.next_action(self._id)

    @property
    def is_possessed(self) -> bool:
        """Whether the game has its body."""
        return self._client.is_possessed(self._id)

    @property
    def goals(self) -> tuple[Goal, ...]:
        """The goals that the game gave, and that have not ended."""
        return tuple(self._goals.values())

    @property
    def emotions(self) -> dict[str, Emotion]:
        """Its emotions by name, as they stand now. One like `anger(bob)` is there only while it is not at rest."""
        return {
            name: Emotion(level, rate, tuple(Threshold(*it) for it in thresholds))
            for name, level, rate, thresholds in self._client.emotions(self._id)
        }

    @property
    def phase(self) -> Phase | None:
        """None while it is busy with no behavior."""
        shown = self._client.phase(self._id)
        return None if shown is None else Phase(*shown)

    def add_goal(self, goal: Term | str, priority: int | None = None) -> Goal:
        """Starts an intention. A priority replaces those written in the program."""
        self._check_alive()
        id, term = self._client.add_goal(self._id, goal, priority)
        self._goals[id] = Goal(self._client, id, term)
        return self._goals[id]

    def drop_goals(self, pattern: Term | str) -> None:
        """Drops every goal that matches, whoever gave it."""
        self._check_alive()
        self._client.drop_goals(self._id, pattern)

    def event(self, event: Term | str) -> None:
        """Lets it sense something once. That fires plans, and leaves no belief."""
        self._check_alive()
        self._client.event(self._id, event)

    def send(self, content: Value, performative: str = "tell", sender: str = "player") -> None:
        """Sends it a message from a name that no agent has. Its replies come to `World.receive`."""
        self._check_alive()
        self._client.send(sender, self.name, performative, content)

    def possess(self) -> None:
        """Takes its body, as for a cutscene. Its actions stop at once. Its mind still perceives, but starts nothing."""
        self._check_alive()
        self._client.possess(self._id)
        self._cast.stop_actions(self)

    def release(self) -> None:
        """Gives its body back, if the game has it. Its mind goes on where it was."""
        self._client.release(self._id)

    def ask(self, condition: Term | str, timeout: float | None = 30) -> list[dict[str, Value]]:
        """Gives the variables' values in each solution of a condition, which is written as a plan's context.

        It needs no tick, and changes nothing. A mistake in the condition raises `Error`.
        """
        return self._cast.runner.block_on(self._cast.ask(self, condition), timeout)

    async def ask_async(self, condition: Term | str, timeout: float | None = 30) -> list[dict[str, Value]]:
        """`ask` for asyncio."""
        return await self._cast.runner.wait_for(self._cast.ask(self, condition), timeout)

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    def _check_alive(self) -> None:
        if not self._is_alive:
            raise Error(f"{self.name} is no longer in the world")

    def _take_loaded_goals(self) -> None:
        for id, term in self._client.goals(self._id):
            if id not in self._goals:
                self._goals[id] = Goal(self._client, id, term)
