"""The ways in which a world trades frames with its minds.

Those that wait are generators, which yield until the bell rings. So a plain loop and asyncio share every line, and
either may give up at any yield.
"""

from collections.abc import Generator
from typing import TypeVar

from ._errors import Error, Refused, log
from ._layer import Layer
from ._save import Save
from ._session import Session

# In lockstep, further frames of the same tick let atomic actions, cancels and queries take no world time.
FRAMES_PER_TICK = 8
MAX_BACKLOG = 1_000_000

Result = TypeVar("Result")
Waiting = Generator[None, None, Result]


class Exchange:
    def __init__(self, layer: Layer, session: Session) -> None:
        self._layer, self._session = layer, session
        # Why this world can go on no longer.
        self.error: Error | None = None
        # How many frames the unfinished lockstep tick has had.
        self._frames: int | None = None

    def real_time(self, seconds: float) -> None:
        layer, session = self._layer, self._session
        self._frames = None
        layer.advance(seconds)
        self._pump()
        layer.obey()
        layer.sense()
        if session.is_attached and len(session.in_flight) < max(1, session.limits.frames_in_flight):
            self._send()
        elif layer.backlog() > MAX_BACKLOG:
            log.warning("over %d changes wait for the mind server, so they are dropped for a resync", MAX_BACKLOG)
            session.give_up_recovery()
            layer.resync(keep_news=False)

    def lockstep(self, seconds: float) -> Waiting[None]:
        layer = self._layer
        if self._frames is None:
            self._frames = 0
            layer.advance(seconds)
        while True:
            yield from self._until_answered()
            layer.obey()
            if self._frames and not layer.is_afresh and not (layer.has_reply() and self._frames < FRAMES_PER_TICK):
                self._frames = None
                return
            layer.sense()
            self._send()
            self._frames += 1
            yield

    def save(self) -> Waiting[bytes]:
        layer, session = self._layer, self._session
        yield from self._until_answered()
        while True:
            layer.obey()
            layer.sense()
            self._send(save=True)
            # This answer's commands wait for the next tick, so that the game is still as the saved minds know it.
            yield from self._until_answered()
            if not layer.is_afresh:
                break
        minds, session.saved_minds = session.saved_minds, b""
        if not minds:
            raise Error("the mind server gave no save")
        return layer.save(minds).to_bytes()

    def load(self, data: bytes) -> Waiting[None]:
        session = self._session
        session.load(Save.from_bytes(data))
        try:
            self._pump()
            while session.loading:
                yield
                self._pump()
            self._frames = None
        finally:
            if session.loading:
                session.load(None)

    def _until_answered(self) -> Waiting[None]:
        self._pump()
        while self._session.in_flight or not self._session.is_attached:
            yield
            self._pump()

    def _pump(self) -> None:
        self.check()
        try:
            self._session.pump()
        except Error as error:
            # A save that is refused leaves the world as it was.
            if not (self._session.loading and isinstance(error, Refused) and error.kind in ("bad_save", "too_large")):
                self._fail(error)
            raise

    def _send(self, *, save: bool = False) -> None:
        self.check()
        frame = self._layer.take_frame()
        frame.save = save
        try:
            self._session.send(frame)
        except Error as error:
            self._fail(error)
            raise

    def check(self) -> None:
        if self.error:
            raise self.error.with_traceback(None)

    def _fail(self, error: Error) -> None:
        self.error = error
        self._session.hang_up()
