"""What a class declares with `@action`, `@sense` and `@query`, and the manifest that follows from it."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, overload

from . import _native
from ._term import Term

Method = TypeVar("Method", bound=Callable[..., Any])
Sense = TypeVar("Sense", bound=Callable[[Any], Iterable[Term | str] | None])
Query = TypeVar("Query", bound=Callable[[Any, Term], Iterable[Term | str]])
_MARK = "_mindwire"


@dataclass(frozen=True)
class _Action:
    name: str | None
    channels: tuple[str, ...]
    is_open: bool


@dataclass(frozen=True)
class _Sense:
    # 0 is before each frame.
    every: float


@overload
def action(method: Method, /) -> Method: ...
@overload
def action(*channels: str, open: bool = False, name: str | None = None) -> Callable[[Method], Method]: ...
def action(*channels: Any, open: bool = False, name: str | None = None) -> Any:
    """Makes a method an action that occupies these channels, such as "legs". Its parameters are the action's.

    A plain method is atomic. An `async` one lasts until it returns, or with `open=True` until it is cancelled.
    Either may raise `Failed`. `name` is what programs call it, if that is not the method's name.
    """
    if len(channels) == 1 and callable(channels[0]):
        return action()(channels[0])
    if not all(isinstance(channel, str) and channel for channel in channels):
        raise TypeError(f'channels are names, as in @action("legs", "mouth"), not {channels!r}')
    return lambda method: _marked(method, _Action(name, tuple(dict.fromkeys(channels)), open))


@overload
def sense(method: Sense, /) -> Sense: ...
@overload
def sense(*, every: float | None = None) -> Callable[[Sense], Sense]: ...
def sense(method: Any = None, /, *, every: float | None = None) -> Any:
    """Makes a method an automatic sense. Before each frame it returns or yields all that the sense has now.

    The mind is sent only what came and went. Returning None says that nothing has changed.
    With `every` it is called once in so many seconds of world time, and agents take their turns in different ticks.
    """
    if isinstance(method, numbers.Real):
        raise TypeError(f"a sense's period has a name: write @sense(every={method})")
    if isinstance(every, bool) or not isinstance(every, numbers.Real | None):
        raise TypeError(f"every is a number of seconds, as in @sense(every=0.25), not {every!r}")
    if every is not None and not 0 < every < math.inf:
        raise ValueError(f"every is a number of seconds above 0, and {every} is not")
    mark = _Sense(float(every or 0))
    return (lambda method: _marked(method, mark)) if method is None else _marked(method, mark)


def query(method: Query) -> Query:
    """Makes a method answer a program's `.sense(Pattern)`, for patterns that have the method's name.

    It gets the pattern, and returns or yields candidates, best first. Those that match are the answer.
    """
    return _marked(method, "query")


def body_file(body: type) -> str:
    """Gives the text of a `.body` file, by which `mindwire check` and stories know this class's actions."""
    return _native.body_file(Kind(body).manifest())


def _marked(method: Method, mark: _Action | _Sense | str) -> Method:
    if not inspect.isfunction(method):
        raise TypeError(f"only a method can be an action, sense or query, and {method!r} is none")
    setattr(method, _MARK, mark)
    return method


@dataclass(frozen=True)
class Ability:
    """One action of a kind of body."""

    name: str
    arity: int
    method: str
    kind: Literal["atomic", "fixed", "open"]
    channels: tuple[str, ...]


class Kind:
    """A kind of body. A method that overrides a marked one keeps the mark."""

    def __init__(self, body: type) -> None:
        if not isinstance(body, type):
            raise TypeError(f"a kind of body is a class, and {body!r} is none")
        self.name = body.__name__.lower()
        self.abilities: list[Ability] = []
        # Each with its period.
        self.senses: dict[str, float] = {}
        self.queries: list[str] = []
        members = [member for base in reversed(body.__mro__) for member in vars(base).items()]
        marks = {name: getattr(it, _MARK) for name, it in members if inspect.isfunction(it) and hasattr(it, _MARK)}
        for name, mark in marks.items():
            if isinstance(mark, _Action):
                self._add_action(body, name, mark)
            elif inspect.iscoroutinefunction(getattr(body, name)) or inspect.isasyncgenfunction(getattr(body, name)):
                what = "sense" if isinstance(mark, _Sense) else mark
                raise TypeError(f"{body.__name__}.{name} is a {what}, which answers at once: leave out `async`")
            elif isinstance(mark, _Sense):
                self.senses[name] = mark.every
            else:
                self.queries.append(name)

    def _add_action(self, body: type, method: str, mark: _Action) -> None:
        function, place = getattr(body, method), f"{body.__name__}.{method}"
        functions = (function, inspect.unwrap(function))
        if any(inspect.isgeneratorfunction(it) or inspect.isasyncgenfunction(it) for it in functions):
            raise TypeError(f"{place} yields: an action that lasts is `async def`, and waits with `await tick()`")
        kind: Literal["atomic", "fixed", "open"]
        if any(map(inspect.iscoroutinefunction, functions)):
            kind = "open" if mark.is_open else "fixed"
        elif mark.is_open:
            raise TypeError(f"{place} is an open action, so it must be `async def`")
        else:
            kind = "atomic"
        name = mark.name or method
        for arity in _arities(function, place):
            if any((it.name, it.arity) == (name, arity) for it in self.abilities):
                raise TypeError(f"{place} is a second action {name}/{arity}")
            self.abilities.append(Ability(name, arity, method, kind, mark.channels))

    def manifest(self) -> tuple[str, list[tuple[str, int, str, tuple[str, ...]]]]:
        return self.name, [(it.name, it.arity, it.kind, it.channels) for it in self.abilities]


def _arities(function: Callable[..., Any], place: str) -> range:
    """A parameter with a default makes the action one of several arities."""
    least = most = 0
    for parameter in list(inspect.signature(function).parameters.values())[1:]:
        is_needed = parameter.default is parameter.empty
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            least, most = least + is_needed, most + 1
        elif is_needed and parameter.kind != parameter.VAR_KEYWORD:
            raise TypeError(
                f"{place} has the parameter `{parameter}`, but an action's arguments are fixed and in order"
            )
    return range(least, most + 1)
