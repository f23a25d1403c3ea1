"""Terms as protobuf messages, and envelopes as parts."""

from collections.abc import Iterator

from ._term import Term, Text, Value, Var, value_of
from .v1 import messages_pb2 as pb

# What a part's envelope needs beside its data and token.
_PART_OVERHEAD = 32


def encode(value: Value) -> pb.Term:
    term = pb.Term()
    _fill(term, value, [])
    return term


def _fill(term: pb.Term, value: Value, variables: list[str]) -> None:
    args: tuple[Value, ...] = ()
    if isinstance(value, Term):
        term.name, args = value.name, value.args
        for annotation in value.annotations:
            _fill(term.annotations.add(), annotation, variables)
    elif isinstance(value, Text):
        term.text = str(value)
    elif isinstance(value, str):
        term.name = value
    elif isinstance(value, tuple):
        term.list, args = True, value
    elif isinstance(value, Var):
        if value.name == "_" or value.name not in variables:
            term.variable = len(variables)
            variables.append(value.name)
        else:
            term.variable = variables.index(value.name)
    else:
        term.number = value
    for arg in args:
        _fill(term.args.add(), arg, variables)


def decode(term: pb.Term) -> Value:
    """A term that is missing, or of a sort from a newer protocol, is the atom `unknown`."""
    match term.WhichOneof("value"):
        case "name" if term.args or term.annotations:
            return Term(term.name, *map(decode, term.args), annotations=map(decode, term.annotations))
        case "name":
            return term.name
        case "number":
            return value_of(term.number)
        case "text":
            return Text(term.text)
        case "list":
            return tuple(map(decode, term.args))
        case "variable":
            return Var(f"_{term.variable}")
    return "unknown"


def decode_term(term: pb.Term) -> Term:
    value = decode(term)
    return value if isinstance(value, Term) else Term(term.name or "unknown")


def cut(envelope: bytes, limit: int, token: str = "") -> Iterator[bytes]:
    """The envelope itself if it is within the limit, or else its parts."""
    if len(envelope) <= limit:
        yield envelope
        return
    size = max(1, limit - _PART_OVERHEAD - len(token.encode()))
    for start in range(0, len(envelope), size):
        part = pb.Part(total_bytes=len(envelope), data=envelope[start : start + size], token="" if start else token)
        yield pb.AttachRequest(part=part).SerializeToString()


def joined(envelopes: Iterator[bytes]) -> Iterator[pb.AttachResponse]:
    """Whole envelopes, from some that may be parts."""
    pieces = bytearray()
    for envelope in envelopes:
        response = pb.AttachResponse.FromString(envelope)
        if not response.HasField("part"):
            yield response
            continue
        pieces += response.part.data
        if len(pieces) >= response.part.total_bytes:
            yield pb.AttachResponse.FromString(bytes(pieces))
            pieces.clear()
