"""A class's manifest, as the tools read it."""

import subprocess

import pytest

from mindwire import action, body_file, tick


class Smith:
    @action("legs", "Left Hand", name="Carry Off")
    async def carry(self, thing, place=None):
        await tick()

    @action("mouth", open=True)
    async def hum(self): ...

    @action
    def nod(self): ...


def test_it_has_a_line_for_each_action_and_arity():
    assert body_file(Smith).splitlines() == [
        "action 'Carry Off'/1 fixed legs 'Left Hand'",
        "action 'Carry Off'/2 fixed legs 'Left Hand'",
        "action hum/0 open mouth",
        "action nod/0 atomic",
    ]
    with pytest.raises(TypeError, match="a kind of body is a class"):
        body_file(Smith())


def test_check_and_stories_read_it(programs, tmp_path):
    def mindwire(*arguments):
        done = subprocess.run([programs["mindwire"], *arguments], cwd=tmp_path, text=True, capture_output=True)
        return done.returncode, done.stdout + done.stderr

    (tmp_path / "smith.body").write_text(body_file(Smith))
    (tmp_path / "smith.asl").write_text("+see(Thing) <- 'Carry Off'(Thing).")
    story = "mind smith.asl\nbody smith.body\nsense +see(anvil)\nexpect start 'Carry Off'(anvil)\n"
    (tmp_path / "smith.story").write_text(story)
    for arguments in [["check", "--strict", "smith.asl"], ["test", "smith.story"]]:
        status, printed = mindwire(*arguments)
        assert status == 0, printed
    (tmp_path / "smith.asl").write_text("+see(_) <- nood.")
    status, printed = mindwire("check", "smith.asl")
    assert status == 1
    assert "nod/0" in printed
