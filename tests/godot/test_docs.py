"""docs/godot.md, run as it is printed."""

import re
import textwrap

from engine import ROOT, SETTINGS

PAGE = (ROOT / "docs/godot.md").read_text()
# Clicks once the dog has eaten, and then runs the reference's snippets.
PLAYER = """extends Node

func _ready():
	await get_tree().create_timer(4).timeout
	var click := InputEventMouseButton.new()
	click.pressed = true
	click.button_index = MOUSE_BUTTON_LEFT
	click.position = Vector2(300, 100)
	get_viewport().push_input(click, true)
	var world: MindWorld = $/root/Main/MindWorld
	var mind: Mind = $/root/Main/Dog/Mind
	var ball := $/root/Main/Bowl
	await world.printed
	print(mind.get_character().position)
{snippets}
	get_tree().quit()
"""


def blocks(language):
    return [text for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.M | re.S) if kind == language]


def scene(drawing):
    """The scene file for a drawing of its tree, with dog.gd on Dog."""
    text, above = '[gd_scene format=3]\n[ext_resource type="Script" path="res://dog.gd" id="1"]\n', []
    for lines, name, kind, setting in re.findall(r"^(\W*)(\w+) \((\w+)\) *(.*)", drawing, re.M):
        above[len(lines) // 3 :] = [name]
        parent = f' parent="{"/".join(above[1:-1]) or "."}"' if lines else ""
        text += f'[node name="{name}" type="{kind}"{parent}]\n{setting}\n'
        text += 'script = ExtResource("1")\n' if name == "Dog" else ""
    return text


def test_the_dog_eats_and_comes_and_the_references_snippets_run(project):
    (drawing, printed), (dog, action, *snippets), (mind,) = blocks("text"), blocks("gdscript"), blocks("asl")
    project.write("main.tscn", scene(drawing)).write("dog.gd", dog + action)
    project.write("minds/dog.asl", mind + "+!fetch(Thing) <- dig; .sense(scent(Thing)).")
    project.write("player.gd", PLAYER.format(snippets=textwrap.indent("".join(snippets), "\t")))
    project.write(
        "project.godot", f'{SETTINGS}run/main_scene="res://main.tscn"\n[autoload]\nPlayer="res://player.gd"\n'
    )
    assert project.run("--quit-after", 1000) == f"{printed}(300.0, 100.0)\nFound a bone\nnot_sensed\n"
