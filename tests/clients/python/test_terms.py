import enum
import pickle
import random
import re
from fractions import Fraction

import pytest

from mindwire import Term, TermError, Text, Var, World, match

PICKLE_1 = bytes.fromhex(
    "80049560000000000000005d94288c0e6d696e64776972652e5f7465726d948c0a5465726d2e70617273659493948c09617428312c2278"
    "2229948594529468018c04546578749493948c04776f6f66948594819468018c035661729493942981945d948c0158946162652e"
)


def test_python_values_become_terms():
    class Colour(str, enum.Enum):  # noqa: UP042, as Python 3.10 has no StrEnum.
        RED = "red"

    term = Term("f", "oak", "Old Oak", 9.0, -0.5, Text('a "b"\n'), [1, ("x",)], True, Fraction(1, 4), Colour.RED, Var())
    assert str(term) == r"""f(oak,'Old Oak',9,-0.5,"a \"b\"\n",[1,[x]],true,0.25,red,_)"""
    assert type(term.args[2]) is int
    assert str(Term("~tall", Term("oak"), annotations=["sure"])) == "~tall(oak)[sure]"


def test_parsing():
    assert Term.parse(" tree( oak , [1e3, 500ms, 2s, 1min], X ) ") == Term(
        "tree", "oak", [1000, 500, 2000, 60000], Var("X")
    )
    assert Term.parse("grüße('Ä b', \"x\")").args == ("Ä b", Text("x"))


def test_durations_and_exact_numbers():
    assert Term.parse("f(1.1s, 8h, 1d, 1e30, -18446744073709551616)").args == (1100, 28800000, 86400000, 1e30, -(2**64))


def test_names_are_quoted_as_a_program_needs_them():
    assert str(Term("f", "O'Brien", "not", "true", "a.b", "a::b", "~")) == r"f('O\'Brien','not',true,'a.b','a::b','~')"


def test_equality():
    assert Term("a") == "a"
    assert {Term("a"), Term("f", 1)} == {"a", Term("f", 1.0)}
    assert Term("f", "a") != Term("f", Text("a"))
    assert Term("f", ["a"]) != Term("f", "a")
    assert Term("f", 1) != Term("f", 1, annotations=["x"])


def test_matching():
    assert match("smell(Food, _)", Term.parse("smell(bone, food)[sure]")) == {"Food": "bone"}
    assert match("pair(X, X)", Term("pair", 1, 1)) == {"X": 1}
    assert match("daylight", "daylight")
    assert match("[_, _]", [1, 2])
    for pattern, value in [("pair(X, X)", "pair(1, 2)"), ("f(a)", 'f("a")'), ("f(_)", "f(1, 2)"), ("f([_])", "f(a)")]:
        assert match(pattern, Term.parse(value)) is None
    match Term.parse("at(3, 4)"):
        case Term("at", [x, y]):
            pass
    assert (x, y) == (3, 4)


def nested(levels):
    term = Term("a")
    for _ in range(levels - 1):
        term = Term("f", term)
    return term


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Term(""), "no name"),
        (lambda: Term("f", ""), "Text"),
        (lambda: Term("f", None), "None cannot be part"),
        (lambda: Term("f", {1}), "cannot be part"),
        (lambda: Term("f", float("nan")), "finite"),
        (lambda: Term("f", 10**400), "finite"),
        (lambda: Term("f", 2**53 + 1), "lose digits"),
        (lambda: Term("f", Fraction(2**53 + 1)), "lose digits"),
        (lambda: Term.parse("f(568105584918935295)"), "use a name such as `'568105584918935295'`.* character 3"),
        (lambda: Term.parse("f(-9007199254740993.0)"), "lose digits"),
        (lambda: Term.parse("f(1e999h)"), "finite"),
        (lambda: Term("f", "\ud800"), "Unicode"),
        (lambda: Term("f", annotations="sure"), "in a list"),
        (lambda: Var("x"), "capital"),
        (lambda: nested(65), "at most 64 levels"),
        (lambda: Term("f", [nested(63)]), "at most 64 levels"),
        (lambda: Term.parse("f(" * 5000), "more than 64 levels"),
        (lambda: Term.parse("f(a b)"), "expected `,` or `\\)` but found `b` at character 5"),
        (lambda: Term.parse("f('a"), "never closed"),
        (lambda: Term.parse(r"f('\q')"), "unknown escape"),
        (lambda: Term.parse("f(1e999)"), "finite"),
        (lambda: Term.parse("3"), "expected a name"),
        (lambda: Term.parse(""), "found the end"),
    ],
)
def test_a_bad_term_is_rejected_where_it_is_made(make, cause):
    with pytest.raises(TermError, match=cause):
        make()


def random_value(rng, depth=0):
    word = "".join(rng.choices([*"anZ_9 '\"\\\n\ré(~.", "::", "not", "true"], k=rng.randint(1, 4)))
    parts = lambda: [random_value(rng, depth + 1) for _ in range(rng.randint(0, 3 - depth))]  # noqa: E731
    makers = [
        lambda: word,
        lambda: Text(word),
        lambda: rng.choice([0, -7, 0.1, 1e-9, 1e300, 2**53, 2**53 + 2, 2**60]),
        parts,
        lambda: Term(word, *parts(), annotations=parts()),
    ]
    return rng.choice(makers)()


def test_terms_survive_source_text_pickling_and_the_minds():
    rng = random.Random(1)
    terms = [nested(62), *(Term("t", random_value(rng)) for _ in range(500))]
    for term in [nested(64), Term.parse("f(X, _, g(Y, X), _)"), *terms]:
        assert Term.parse(str(term)) == term
        assert pickle.loads(pickle.dumps(term)) == term
    # Minds sort annotations.
    terms = [term for term in terms if not re.search(r"[\w')]\[", str(term))]
    with World("w", minds={"echo.asl": "+!say(X) <- .send(player, tell, said(X))."}) as world:
        echo = world.spawn("echo", "echo")
        for term in terms:
            echo.add_goal(Term("say", term))
            world.lockstep(0.1)
        assert [message.content.args[0] for message in world.receive()] == terms


def test_variables_keep_their_names_in_and_out_of_terms():
    inner = Term.parse("g(Y, X, _)")
    outer = Term("f", Var("X"), inner, Var())
    assert (str(outer), outer.args) == ("f(X,g(Y,X,_),_)", (Var("X"), inner, Var()))
    assert match(outer, Term.parse("f(1, g(2, 1, 3), 4)")) == {"X": 1, "Y": 2}
    assert match(outer, Term.parse("f(1, g(2, 5, 3), 4)")) is None


def test_a_pickle_of_the_released_package_opens():
    assert pickle.loads(PICKLE_1) == [Term("at", 1, Text("x")), Text("woof"), Var("X")]
