"""The editor's part of the addon. editor/tour.gd goes through it in one run of the editor, and says what it finds."""

import json
import re
import socket
from pathlib import Path

import pytest
from engine import ADDON, ROOT, SETTINGS

HERE = Path(__file__).parent
EDITOR = """
[editor]
run/main_run_args="--headless --no-header"
[editor_plugins]
enabled=PackedStringArray("res://addons/tour/plugin.cfg")
"""
PROGRAM = """emotion fear { start 0.1. afraid above 0.5. }
behavior rest {
    until dawn.
    execute { [sticky] tired(X) -> !nap(X, 30s); timeout. } // zzz
}
/* two
lines */ @[atomic] +priority : not 'Old Oak' <- if (emotion(fear, _)) { .print("// hi") }.
remember joint(_) for 5s.
joint saw { role A. role B. execute A { [score(S)] role(S) -> remember(S). } }
effect [cost(C)] cost(C, effect). effect walk. @[lookahead(cheapest)] +lookahead.
"""
STORY = "rex: expect start bark(X) # loud\npossess\nrelease\nrex: park\nrex: unpark\n"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def output(new_project):
    project = new_project().add(HERE / "cases/bodies", "bodies").add(HERE / "cases/minds", "minds")
    project.add(HERE / "editor", "addons/tour").write("project.godot", SETTINGS + EDITOR)
    project.write("samples/sample.asl", PROGRAM).write("sample.story", STORY)
    return project.editor("--editor", "--lsp-port", free_port(), "--dap-port", free_port())


def found(output, title):
    return json.loads(re.search(f"^{title}: (.*)", output, re.MULTILINE)[1])


def of_kind(tokens, wanted):
    return [token for token, kind in tokens if kind == wanted]


def test_a_program_opens_with_keywords_only_in_their_places(output):
    tokens = found(output, "program")
    keywords = "emotion start above behavior until execute sticky atomic not remember joint role role execute score"
    keywords += " effect cost effect lookahead cheapest"
    assert of_kind(tokens, "keyword") == keywords.split()
    assert of_kind(tokens, "goal") == ["fear", "rest", "!nap", "saw"]
    assert of_kind(tokens, "comment") == ["// zzz", "/* two", "lines */"]
    assert of_kind(tokens, "string") == ["'Old Oak'", '"// hi"']
    assert of_kind(tokens, "number") == ["0.1", "0.5", "30s", "5s"]
    assert of_kind(tokens, "internal") == [".print"]


def test_an_edit_changes_the_colours_of_later_lines(output):
    assert of_kind(found(output, "commented"), "keyword")[:3] == ["atomic", "not", "remember"]


def test_a_story_opens_highlighted(output):
    tokens = found(output, "story")
    assert of_kind(tokens, "keyword") == ["expect", "start", "possess", "release", "park", "unpark"]
    assert of_kind(tokens, "comment") == ["# loud"]


def test_the_highlighter_has_every_keyword_of_the_grammar():
    grammar = (ROOT / "editors/vscode/syntaxes/agentspeak.tmLanguage.json").read_text()
    keywords = {word for group in re.findall(r"\(\?:([a-z_|]+)\)\(\?!\[", grammar) for word in group.split("|")}
    assert len(keywords) > 40
    assert keywords <= set(re.findall(r"\w+", (ADDON / "editor/program_highlighter.gd").read_text()))


def test_a_saved_mistake_is_shown_with_its_file_and_line(output):
    assert re.search(r"^res://samples/sample.asl:2:\d+ - .*pritn", output, re.MULTILINE)


def test_the_game_opens_no_port_until_the_tab_is_shown(output):
    assert (found(output, "ports unseen"), found(output, "ports seen")) == (0, 1)


def test_the_tab_says_what_a_character_does_and_why(output):
    explanation = found(output, "explanation")
    for words in ["pat does hum", "cheer", "idle is in execute", "glad does not hold", "actor.asl:", "+!idle"]:
        assert words in explanation
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#world=game&agent=pat", found(output, "page"))


def test_the_tab_follows_the_remote_tree(output):
    assert found(output, "followed").startswith("sam")
