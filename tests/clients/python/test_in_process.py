"""What only minds in the process have."""

import json
import os
import shutil
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from harness import MINDS, until
from porter import Game

from mindwire import World

QUIET = """
import os
from mindwire import World

def held():
    return len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd")), os.listdir()

before = held()
world = World("w", minds={"pup.asl": "!nap. +!nap <- .wait(1s); !nap."})
world.spawn("rex", "pup")
world.lockstep(2)
world.load(world.save())
world.step(2)
assert held() == before
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_thread_port_or_file_is_opened_unasked(tmp_path):
    subprocess.run([sys.executable, "-c", QUIET], cwd=tmp_path, check=True)


def test_a_saved_program_is_taken_up_and_a_mistake_is_told(tmp_path, caplog):
    program = shutil.copytree(MINDS, tmp_path / "minds") / "porter.asl"
    game, source = Game(program.parent, "plain", reload=True), program.read_text()
    game.finish("remember(key)")
    program.write_text(source + "+!oops <- .")
    until(lambda: game.tick() or "keeps its old program" in caplog.text)
    assert f"porter.asl:{source.count(os.linesep) + 1}" in caplog.text
    program.write_text(source + "+knock : memory(X) <- say(X).")
    until(lambda: game.porter.event("knock") or game.tick() or game.said)
    assert game.said == ["key"]
    game.close()


def test_a_recording_replays(programs, tmp_path):
    game = Game(MINDS, "plain", record=tmp_path / "day.rec")
    game.finish("tour")
    game.close()
    done = subprocess.run([programs["mindwire"], "replay", tmp_path / "day.rec"], capture_output=True)
    assert done.returncode == 0, done.stderr


def test_the_inspector_shows_changes_and_holds_them():
    game = Game(MINDS, "plain")
    game.finish("remember(key)")
    url = game.world.open_inspector()

    def ask(method, **question):
        body, headers = json.dumps({"world": "hotel", **question}).encode(), {"content-type": "application/json"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return direct.open(urllib.request.Request(f"{url}/inspect/{method}", body, headers)).read().decode()

    assert "memory(key)" in ask("ListBeliefs", agent="pat")
    game.call("load", game.call("save"))
    game.tick()
    ask("Operate", agent="pat", addGoal="recall")
    game.until(lambda: game.said)

    ask("Resume", step=True)
    with pytest.raises(TimeoutError):
        game.call("lockstep", 0.05, timeout=0)
    ask("Resume")
    assert game.finish("recall").outcome == "succeeded"
    game.close()
    with pytest.raises(urllib.error.URLError):
        ask("GetWorld")


def test_a_budget_of_steps_spreads_the_thinking_over_ticks():
    def ticks_for(**options):
        with World("w", minds={"sum.asl": "+!count <- for (.range(N, 1, 100)) { -+at(N) }."}, **options) as world:
            goals = [world.spawn(f"a{number}", "sum").add_goal("count") for number in range(20)]
            while not all(goal.outcome for goal in goals):
                world.step(1)
            return world.time

    assert ticks_for() == 1
    assert 4 <= ticks_for(frame_steps=1000) <= 20
