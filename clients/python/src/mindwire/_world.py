"""What a game holds: its agents, and the calls that move them on."""

import asyncio
import numbers
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType

from ._agent import Agent
from ._body import Kind
from ._cast import Cast, Trace
from ._clock import checked_seconds
from ._errors import Error
from ._native import Client
from ._news import Message
from ._runner import Runner, Work
from ._term import Term

# How long closing waits for the server to take the last frames, in seconds.
_FAREWELL = 1
_EVERYBODY = 0


def _count(name: str, given: int) -> int:
    if not (isinstance(given, numbers.Integral) and 0 <= given < 2**64):
        raise ValueError(f"{name} is a whole number from 0 up, and {given!r} is not")
    return given


class World:
    """One game, or one zone of it, with its minds. Call `step` or `lockstep` once in each tick.

    With `minds` they run in this process. Otherwise it dials a server at the first tick, and again whenever the stream
    breaks. Close it, or use it in `with` or `async with`.

    Args:
        id: The world's name on the server. A later game with the same id takes over.
        bodies: The classes of its bodies.
        url: The server, with `https://` for TLS. Unless it or `minds` is given, http://127.0.0.1:50051.
        minds: A folder in which each X.asl is the mind X, or such programs as text, by their paths.
        token: The server's token for bodies.
        ca_cert: A PEM file of the authority to trust, in place of the usual ones.
        resume: Go on with the minds that the server has stored under this id. Otherwise they are replaced.
        seed: The same programs, seed and frames give the same answers.
        plain_hrp: Run behaviors as plain HRP, the control for SF-HRP.
        trace: Gets a dict for each thing that a body or a mind does.
        anticipate: In real time, start the action that a mind has foreseen in the tick in which the last one succeeds.
        reload: Take up each program that is saved in the folder `minds`.
        record: A file or a folder to record the minds in this process, for `mindwire replay`.
        frame_steps: The steps that all minds in this process may take in one frame.
        threads: How many threads the minds in this process think on.
    """

    def __init__(
        self,
        id: str,
        bodies: Iterable[type] = (),
        url: str | None = None,
        *,
        minds: str | os.PathLike[str] | Mapping[str, str] | None = None,
        token: str | None = None,
        ca_cert: str | os.PathLike[str] | None = None,
        resume: bool = False,
        seed: int = 1,
        plain_hrp: bool = False,
        trace: Trace | None = None,
        anticipate: bool = True,
        reload: bool = False,
        record: str | os.PathLike[str] | None = None,
        frame_steps: int | None = None,
        threads: int = 1,
    ) -> None:
        if isinstance(bodies, str | type):
            raise TypeError(f'a World takes an id and a list of classes, as in World("yard", [Dog]), not {bodies!r}')
        kinds = {body: Kind(body) for body in bodies}
        names = [kind.name for kind in kinds.values()]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two of the world's bodies have the name {twice[0]}")
        if minds is None and (reload or record or frame_steps or threads != 1):
            raise ValueError("reload, record, frame_steps and threads are for `minds=`; a server has flags for these")
        if minds is not None and (url or resume):
            raise ValueError(
                "`minds=` runs them in this process, so it takes no `url` and has no store to `resume` from"
            )
        if isinstance(minds, Mapping) and not all(isinstance(it, str) for it in [*minds, *minds.values()]):
            raise TypeError('sources are a str for each path, as in minds={"dog.asl": "..."}')
        self._url = url or "http://127.0.0.1:50051"
        settings: dict[str, object] = {
            "id": id,
            "url": self._url,
            "folder": None if isinstance(minds, Mapping) else minds,
            "sources": dict(minds) if isinstance(minds, Mapping) else None,
            "token": token,
            "ca_cert": None if ca_cert is None else Path(ca_cert).read_bytes(),
            "resume": bool(resume),
            "seed": _count("seed", seed),
            "plain_hrp": bool(plain_hrp),
            "trace": trace is not None,
            "anticipate": bool(anticipate),
            "reload": bool(reload),
            "record": record,
            "frame_steps": _count("frame_steps", frame_steps or 0),
            "threads": _count("threads", threads),
        }
        self._client = Client(settings, [kind.manifest() for kind in kinds.values()])
        self._runner = Runner(self._client, self._url)
        self._cast = Cast(self._client, self._runner, kinds, trace)
        self._inspector: str | None = None
        self._is_closed = False

    @property
    def time(self) -> float:
        """World time in seconds: the sum of all steps, and the only clock that minds have."""
        return self._client.time()

    @property
    def agents(self) -> Mapping[str, Agent]:
        """The living agents, by name."""
        return MappingProxyType(self._cast.agents)

    @property
    def is_attached(self) -> bool:
        """Whether minds had accepted this world, as of the last tick."""
        return self._client.is_attached()

    def spawn(
        self,
        name: str,
        mind: str,
        body: object = None,
        *,
        personality: Mapping[str, float] | None = None,
        beliefs: Iterable[Term | str] = (),
    ) -> Agent:
        """Adds an agent that runs the program `mind`.asl. A personality is like `{"fear.start": 0.3}`.

        If it is refused, the log says why, it stands idle, and its goals fail with `spawn_refused`.
        """
        self._client.check()
        return self._cast.spawn(name, mind, body, personality or {}, beliefs)

    def despawn(self, agent: Agent) -> None:
        """Removes an agent. Its actions are cancelled at once, and its goals are dropped."""
        self._cast.despawn(agent)

    def park(self, agent: Agent, timeout: float | None = 30) -> bytes:
        """Removes an agent as `despawn` does, and gives its mind for `unpark`. It needs no tick.

        After a `TimeoutError` the agent is gone all the same, and the next call for it goes on waiting for its mind.
        """
        return self._runner.block_on(self._cast.park(agent), timeout)

    async def park_async(self, agent: Agent, timeout: float | None = 30) -> bytes:
        """`park` for asyncio."""
        return await self._runner.wait_for(self._cast.park(agent), timeout)

    def unpark(self, parked: bytes, body: object) -> Agent:
        """Adds the agent that `park` gave, in any world, with its name and its mind. With None it has no body.

        Other bytes raise `Refused`. If the minds refuse it, it stands idle, as after `spawn`, and its `ask` raises
        the reason. So keep the bytes.
        """
        if not isinstance(parked, bytes | bytearray | memoryview):
            raise TypeError(f"a parked agent is bytes, not {type(parked).__name__}")
        self._client.check()
        return self._cast.unpark(bytes(parked), body)

    def forget(self, name: str) -> None:
        """Discards a dormant mind: one that the server remembers from before a resume or a load, and no spawn took.

        It comes before the next tick's spawns, so one of this name starts afresh. Any other name is ignored.
        """
        if not isinstance(name, str):
            raise TypeError(f"forget takes an agent's name, not {type(name).__name__}")
        self._client.check()
        self._client.forget(name)

    def forget_all(self) -> None:
        """Discards every dormant mind, as `forget` does."""
        self._client.check()
        self._client.forget_all()

    def perceive(self, percepts: Iterable[Term | str]) -> None:
        """Says all that every agent perceives of the world as a whole, until the next call."""
        self._client.perceive(_EVERYBODY, percepts)

    def event(self, event: Term | str) -> None:
        """Lets every agent sense something once."""
        self._client.event(_EVERYBODY, event)

    def receive(self) -> list[Message]:
        """Takes the messages that agents have sent to names outside the world, oldest first."""
        messages = list(self._cast.messages)
        self._cast.messages.clear()
        return messages

    def step(self, seconds: float) -> None:
        """A tick in real time. It never waits, and actions go on without a server.

        A server's answers take effect in a later tick. It does nothing while another task awaits this world.
        """
        seconds = checked_seconds(seconds)
        self._runner.check_outside()
        self._runner.begin(self._tick(seconds, is_lockstep=False))

    def lockstep(self, seconds: float, timeout: float | None = None) -> None:
        """A tick that waits for the minds, and for a server. Runs that use only this repeat exactly.

        After a `TimeoutError`, the next call goes on with the same tick.
        """
        self._block_on(self._tick(checked_seconds(seconds), is_lockstep=True), timeout)

    async def lockstep_async(self, seconds: float, timeout: float | None = None) -> None:
        """`lockstep` for asyncio. If it is cancelled, the next call goes on with the same tick."""
        await self._await(self._tick(checked_seconds(seconds), is_lockstep=True), timeout)

    def save(self, timeout: float | None = 30) -> bytes:
        """Gives the minds, the clock and the open goals. Save the game's own state next, before another tick."""
        self._block_on(self._save(), timeout)
        return self._take_save()

    async def save_async(self, timeout: float | None = 30) -> bytes:
        """`save` for asyncio."""
        await self._await(self._save(), timeout)
        return self._take_save()

    def load(self, save: bytes, timeout: float | None = 30) -> None:
        """Cancels every action, and goes back to a save. Restore the game's own state next, before another tick.

        At that tick, each agent gets the saved mind of its name, and the actions that were running start again.
        A bad save raises `Refused`. That and a `TimeoutError` leave the world and its minds as they were.
        """
        self._block_on(self._load(save), timeout)

    async def load_async(self, save: bytes, timeout: float | None = 30) -> None:
        """`load` for asyncio."""
        await self._await(self._load(save), timeout)

    def open_inspector(self, port: int = 0) -> str:
        """Gives the inspector's URL. For minds in this process it is served from now on, on loopback."""
        self._client.check()
        self._inspector = self._inspector or self._client.open_inspector(port) or self._url
        return self._inspector

    def close(self) -> None:
        """Cancels every action and hangs up, within a second. A server keeps the minds in its store."""
        self._end()
        self._client.say_goodbye(_FAREWELL)

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> "World":
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._end()
        await asyncio.get_running_loop().run_in_executor(self._runner.waiter, self._client.say_goodbye, _FAREWELL)

    def _end(self) -> None:
        self._is_closed = True
        self._client.close()
        for agent in list(self._cast.agents.values()):
            self._cast.dismiss(agent)
        # The trace gets its last lines.
        with suppress(Error):
            self._cast.run()

    def _tick(self, seconds: float, *, is_lockstep: bool) -> Work[None]:
        if self._client.tick(seconds, is_lockstep):
            self._cast.actions.set_clock(seconds)
            self._cast.actions.advance()
        try:
            while not self._cast.run():
                yield
        except Error:
            # If an action has closed it, its own tick ends quietly.
            if not self._is_closed:
                raise

    def _save(self) -> Work[None]:
        self._client.save()
        while not self._cast.run():
            yield

    def _take_save(self) -> bytes:
        save, self._cast.save = self._cast.save, b""
        return save

    def _load(self, save: bytes) -> Work[None]:
        if not isinstance(save, bytes | bytearray | memoryview):
            raise TypeError(f"a save is bytes, not {type(save).__name__}")
        was_attached, self._cast.was_attached = self._cast.was_attached, False
        self._client.load(bytes(save))
        try:
            while not self._cast.run():
                yield
        finally:
            self._client.abandon_load()
            self._cast.was_attached |= was_attached

    def _block_on(self, work: Work[None], timeout: float | None) -> None:
        self._runner.check_outside()
        self._runner.block_on(work, timeout)

    async def _await(self, work: Work[None], timeout: float | None) -> None:
        self._runner.check_outside()
        await self._runner.wait_for(work, timeout)
