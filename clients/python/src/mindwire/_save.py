"""A save: the server's bytes for the minds, with the clock and the game's open goals.

Version 1 is the line `mindwire-python-save 1 CRC`, a line of JSON, and the server's bytes. CRC covers the last two.
"""

import json
import re
import zlib
from dataclasses import dataclass

from ._errors import Refused
from ._term import Term

VERSION = 1
_FIRST_LINE = re.compile(rb"mindwire-python-save (\d{1,9}) (\w*)\n")


@dataclass(frozen=True)
class Save:
    tick: int
    time: float
    # For each agent's name, the id, term and priority of each goal.
    goals: dict[str, list[tuple[int, Term, int | None]]]
    minds: bytes

    def to_bytes(self) -> bytes:
        header = json.dumps({"tick": self.tick, "time": self.time, "goals": self.goals}, default=str)
        rest = header.encode() + b"\n" + self.minds
        return b"mindwire-python-save %d %08x\n" % (VERSION, zlib.crc32(rest)) + rest

    @staticmethod
    def from_bytes(data: bytes) -> "Save":
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(f"a save is bytes, not {type(data).__name__}")
        first = _FIRST_LINE.match(data)
        if not first:
            raise Refused("bad_save", "these bytes are not a save that the Python package made")
        if int(first[1]) != VERSION:
            raise Refused("bad_save", f"the save has version {int(first[1])}, and this package reads {VERSION}")
        rest = bytes(data[first.end() :])
        if bytes(first[2]) != b"%08x" % zlib.crc32(rest):
            raise Refused("bad_save", "the save is corrupt or cut short")
        line, _, minds = rest.partition(b"\n")
        header = json.loads(line)
        goals = {
            name: [(id, Term.parse(term), priority) for id, term, priority in saved]
            for name, saved in header["goals"].items()
        }
        return Save(header["tick"], header["time"], goals, minds)
