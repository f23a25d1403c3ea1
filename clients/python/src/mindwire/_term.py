"""Values of the agent language, as Python values. Pickles in games' saves name this module."""

from dataclasses import dataclass
from typing import TypeAlias

from ._errors import TermError
from ._native import Term, bindings, is_variable

__all__ = ["Term", "Text", "Value", "Var", "match"]


class Text(str):
    """A string of the agent language: `"woof"`. A plain `str` is an atom: `woof`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Text({super().__repr__()})"


@dataclass(frozen=True, slots=True)
class Var:
    """A variable, for patterns. Each `_` stands for itself alone."""

    name: str = "_"

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and is_variable(self.name)):
            raise TermError(f"{self.name!r} is no variable's name, which begins with a capital or `_`")


Value: TypeAlias = Term | str | int | float | Var | tuple["Value", ...]


class _Bindings(dict[str, Value]):
    def __bool__(self) -> bool:
        return True


def match(pattern: Term | str, value: object) -> dict[str, Value] | None:
    """Gives the variables' values if `value` fits, or else None. Even an empty result is true.

    `match("smell(Food, _)", term)` may give `{"Food": "bone"}`. Annotations do not count.
    """
    found = bindings(pattern, value)
    return None if found is None else _Bindings(found)
