"""Minds for a game's characters, in its own process or on a mind server. Begin with `World`.

A body is any object with methods marked `@action`, `@sense` or `@query`. They all run on the thread that steps the
world, and nothing here may be called from another.
"""

from ._agent import Agent
from ._body import action, body_file, query, sense
from ._clock import tick, wait
from ._errors import Error, Failed, Refused, TermError
from ._goal import Goal
from ._news import Emotion, Message, Phase, Threshold
from ._term import Term, Text, Value, Var, match
from ._world import World

__all__ = [
    "Agent",
    "Emotion",
    "Error",
    "Failed",
    "Goal",
    "Message",
    "Phase",
    "Refused",
    "Term",
    "TermError",
    "Text",
    "Threshold",
    "Value",
    "Var",
    "World",
    "action",
    "body_file",
    "match",
    "query",
    "sense",
    "tick",
    "wait",
]
