"""The game as its players get it."""

import json


def test_the_exported_game_plays_with_no_server_and_no_source_folder(game, tmp_path):
    export = game.export()
    assert "game/minds/villager.asl" in export.files()
    assert not game.folder.exists()
    export.run("--", "--trace", tmp_path / "trace.jsonl", "--ticks", 600)
    trace = [json.loads(line) for line in (tmp_path / "trace.jsonl").read_text().splitlines()]
    spawned, starters = ({line["agent"] for line in trace if line["kind"] == kind} for kind in ["spawn", "start"])
    assert len(spawned) >= 4
    assert starters == spawned
    assert any(line["kind"] == "succeeded" and line["action"].startswith("move_to(") for line in trace)
