"""The TextMate grammar, run by the engine of the editor babi, which uses Oniguruma as VS Code does."""

import json
import shutil
from pathlib import Path

import pytest
from babi.highlight import Grammars, highlight_line

ROOT = Path(__file__).parents[2]
EXTENSION = ROOT / "editors/vscode"


@pytest.fixture(scope="module")
def scopes(tmp_path_factory):
    """Gives each piece of a text with its innermost scope, and whether all that began has ended."""
    [grammar] = json.loads((EXTENSION / "package.json").read_text())["contributes"]["grammars"]
    folder = tmp_path_factory.mktemp("grammars")
    shutil.copy(EXTENSION / grammar["path"], folder / f"{grammar['scopeName']}.json")
    compiler = Grammars(str(folder)).compiler_for_scope(grammar["scopeName"])

    def scopes(text):
        state, pieces = compiler.root_state, []
        for number, line in enumerate(text.splitlines()):
            state, regions = highlight_line(compiler, state, line + "\n", first_line=number == 0)
            pieces += [(line[start:end], scope[-1].removesuffix(".agentspeak")) for start, end, scope in regions]
        return pieces, len(state.entries) == 1

    return scopes


BEHAVIOR = """behavior cut(N) : ready {
    needs seen(tree)[30s] & axe.
    until logs(N) & N > 0.5.
    execute { [sticky, min(D)] tree(T, D) -> if (near) { chop(T) }; finish. }
    switch_out to fight { shout }
}
until(dusk).
"""
JOINT = """joint saw(Log) {
    role Lead. role Mate : role(sawyer).
    claims token(saw(Log), 2)[5s].
    weighted.
    execute Sawyer { [score(S)] score(S) -> .together. }
    terminate Mate failure { shout }
}
joint(knee).
"""


@pytest.mark.parametrize(
    ("text", "piece", "scope"),
    [
        ("+!go(Où) <- .print(Où).", "go", "entity.name.function"),
        ("+!go(Où) <- .print(Où).", "Où", "variable.other"),
        ("+!go <- .print(x).", ".print", "support.function"),
        ("+!go <- X = math.abs(1).", "math.abs", "support.function"),
        ("+!go <- !!bag::fill.", "bag::", "entity.name.namespace"),
        ("+!go <- .wait(1.5s).", "1.5s", "constant.numeric"),
        ("+!go <- .wait(8h + 1d).", "8h", "constant.numeric"),
        ("+!go <- .wait(8h + 1d).", "1d", "constant.numeric"),
        (r"+meet('O\'Brien', 'a\\') <- wave.", r"'O\'Brien'", "string.quoted.single"),
        (r"+meet('O\'Brien', 'a\\') <- wave.", r"'a\\'", "string.quoted.single"),
        ("@[expires(5s)] +b.", "expires", "storage.modifier"),
        ("behavior a { execute { [resume] b -> c. } }", "resume", "storage.modifier"),
        ("+!go : not notable.", "not", "keyword.operator.word"),
        ("+!go : not notable.", "notable", "meta.name"),
        ('url("http://a\\"b").', "http://a", "string.quoted.double"),
        ("/* a\nb */ c.", "b ", "comment.block"),
        ("@a[cost([1]), single] +b.", "single", "storage.modifier"),
        ('{ include("a.asl") }', "include", "keyword.control.directive"),
        ("emotion fear { afraid above 0.5. }", "above", "keyword.control"),
        ("+!a : emotion(fear, 1).", "emotion", "meta.name"),
        (BEHAVIOR, "behavior", "storage.type"),
        (BEHAVIOR, "until", "keyword.control.setting"),
        (BEHAVIOR, "until", "meta.name"),
        (BEHAVIOR, "sticky", "storage.modifier"),
        (BEHAVIOR, "finish", "meta.name"),
        (BEHAVIOR, "switch_out", "keyword.control.phase"),
        (BEHAVIOR, "to", "keyword.control"),
        (JOINT, "joint", "storage.type"),
        (JOINT, "joint", "meta.name"),
        (JOINT, "role", "keyword.control.setting"),
        (JOINT, "role", "meta.name"),
        (JOINT, "claims", "keyword.control.setting"),
        (JOINT, "weighted", "keyword.control.setting"),
        (JOINT, "token", "support.function"),
        (JOINT, "Sawyer", "variable.other"),
        (JOINT, "score", "storage.modifier"),
        (JOINT, "score", "meta.name"),
        (JOINT, "failure", "keyword.control"),
        ("emotion anger(Who) { halflife 2min. }", "Who", "variable.other"),
        ("emotion anger(Who) { halflife 2min. }", "halflife", "keyword.control"),
        ("remember enemy(_) for 5s.", "remember", "storage.type"),
        ("+!a <- remember(bob).", "remember", "meta.name"),
        ("effect buy(X) <- +has(X).", "effect", "storage.type"),
        ("effect [cost(P)] buy(X) : price(X, P).", "effect", "storage.type"),
        ("effect [cost(P)] buy(X) : price(X, P).", "cost", "storage.modifier"),
        ("effect(magic).", "effect", "meta.name"),
        ("@[lookahead(cheapest)] +!dine.", "lookahead", "storage.modifier"),
        ("@[lookahead(cheapest)] +!dine.", "cheapest", "storage.modifier"),
    ],
)
def test_a_piece_has_its_scope(scopes, text, piece, scope):
    pieces, has_ended = scopes(text)
    assert (piece, scope) in pieces
    assert has_ended


def test_no_scope_runs_past_the_end_of_a_program(scopes):
    programs = [path for folder in ("scenarios", "mind-tools") for path in (ROOT / folder).rglob("*.asl")]
    assert programs
    assert [path for path in programs if not scopes(path.read_text(encoding="utf-8"))[1]] == []
