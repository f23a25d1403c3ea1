"""Godot's own check of the addon's and the game's scripts."""

from pathlib import Path

# Godot passes over addons unless its rules for directories are emptied.
STRICT = """[debug]
gdscript/warnings/directory_rules={}
gdscript/warnings/untyped_declaration=2
gdscript/warnings/unused_variable=2
gdscript/warnings/unused_parameter=2
gdscript/warnings/unreachable_code=2
gdscript/warnings/shadowed_variable=2
gdscript/warnings/shadowed_variable_base_class=2
gdscript/warnings/shadowed_global_identifier=2
"""


def test_every_script_compiles_with_every_declaration_typed(game):
    game.write("override.cfg", STRICT)
    game.write("addons/untyped.gd", "var canary\n")
    script = Path(__file__).with_name("type_check.gd")
    output = game.run("--script", script, "--", "res://addons", "res://game", expect=['"canary"', "untyped.gd"])
    assert output.count("compiled ") == len(list(game.folder.glob("[ag]*/**/*.gd")))
