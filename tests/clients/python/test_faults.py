"""Servers that die, rivals, and games that freeze or are interrupted."""

import logging
import signal
import subprocess
import sys

import pytest
from harness import PATIENCE
from porter import TICK, Porter

from mindwire import Refused, Term

LAPS = [f"lap({number})" for number in range(1, 7)]
waiting = pytest.mark.parametrize("loop", ["plain", "asyncio"])
real_time = pytest.mark.parametrize("loop", ["real time"])


def run_laps(game, *faults):
    """Each fault comes in the middle of a lap of its own."""
    goal = game.porter.add_goal("laps(6, 10)")
    for lap, fault in enumerate(faults, 1):
        game.until(lambda lap=lap: f"lap({lap})" in game.said and game.body.steps % 10 == 4)
        fault()
    assert game.finish(goal).outcome == "succeeded"


@pytest.mark.parametrize("checkpoints", ["10ms", "1h"])
def test_with_a_store_a_killed_server_costs_nothing(serve, play, loop, checkpoints, caplog):
    caplog.set_level(logging.INFO)
    server = serve("--checkpoint-every", checkpoints)
    calm, troubled = play(server.url), play(server.url)
    run_laps(calm)
    run_laps(troubled, server.restart, lambda: (server.stop(), server.start()))
    assert troubled.said == LAPS
    assert troubled.body.steps == 60
    assert "recovered exactly" in caplog.text
    if loop != "real time":
        assert troubled.trace == calm.trace


def test_without_a_store_the_world_resyncs(serve, play, caplog):
    server = serve(store=False)
    game = play(server.url)
    game.body.sees = ["thing(1)", "thing(2)"]
    game.world.perceive(["thing(3)"])
    walk, dropped = game.porter.add_goal("do(walk(1000000))"), game.porter.add_goal("do(hum)")
    game.until(lambda: len(game.porter.actions) == 2)
    server.restart()
    dropped.drop()
    game.porter.event("knock(door)")
    game.until(lambda: dropped.outcome)
    game.finish("count_things")
    assert "things(3)" in game.said
    assert (walk.outcome, dropped.outcome) == (None, "dropped")
    walks = [line for line in game.trace if line.get("action") == "walk(1000000)"]
    assert [(line["kind"], line.get("reason")) for line in walks] == [
        ("start", None),
        ("failed", "body_lost"),
        ("start", None),
    ]
    assert "resynced" in caplog.text


@real_time
def test_real_time_goes_on_without_a_server(served, server, caplog):
    game = served
    game.finish("remember(key)")
    game.porter.add_goal("do(walk(1000000))")
    game.until(lambda: game.body.steps)
    server.stop()
    game.until(lambda: not game.world.is_attached)
    steps = game.body.steps
    game.tick(20)
    assert game.body.steps == steps + 20
    for number in range(60):
        game.body.sees = [Term("thing", number)]
        game.tick()
    assert "lost the mind server" in caplog.text
    server.start()
    game.finish("count_things")
    game.finish("recall")
    assert game.said == ["things(1)", "('key',)"]


@real_time
def test_real_time_does_not_wait_for_a_frozen_server(served, server):
    game = served
    game.finish("do(walk(1))")
    server.process.send_signal(signal.SIGSTOP)
    game.tick(20)
    for sees in [["see(ghost)"], []]:
        game.body.sees = sees
        game.porter.event(Term("knock", len(sees)))
        game.tick()
    server.process.send_signal(signal.SIGCONT)
    game.until(lambda: "heard(0)" in game.said)
    assert game.said.index("heard(1)") < game.said.index("heard(0)")


@waiting
def test_a_tick_that_timed_out_is_finished_by_the_next_call(served, server):
    game = served
    server.kill()
    for _ in range(2):
        with pytest.raises(TimeoutError, match=f"{server.url} has not answered within 0.05 s"):
            game.call("lockstep", TICK, timeout=0.05)
    server.start()
    game.tick()
    assert game.world.time == TICK


def test_a_later_game_takes_over(play, server):
    older, newer = play(server.url), play(server.url)
    older.finish("do(walk(1))")
    newer.finish("do(walk(1))")
    for _ in range(2):
        with pytest.raises(Refused) as refusal:
            older.finish("tour")
        assert refusal.value.kind == "superseded"
    assert newer.finish("tour").outcome == "succeeded"


@pytest.mark.parametrize("url", ["url", "websocket_url"])
def test_a_restarted_game_goes_on_with_the_stored_minds(play, server, url):
    first = play(getattr(server, url))
    first.finish("remember(key)")
    first.porter.add_goal("laps(6, 10)")
    first.until(lambda: "lap(2)" in first.said and first.body.pose == "walking")
    first.close()
    server.restart()
    resumed = play(server.url, resume=True)
    recall, laps = resumed.porter.add_goal("recall"), resumed.porter.add_goal("laps(6, 10)")
    assert [resumed.finish(goal).outcome for goal in [recall, laps]] == ["succeeded"] * 2
    assert sorted(resumed.said) == ["('key',)", *LAPS[2:]]
    fresh = play(server.url, body=Porter())
    fresh.finish("recall")
    assert fresh.said == ["()"]


GAME = """
import asyncio, signal, sys
from porter import Porter
from mindwire import World

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell ignores it for a job in the background.
url, loop = sys.argv[1:]
world, body = World("hotel", [Porter], url), Porter()
world.spawn("pat", "porter", body).add_goal("do(walk(1000000000))")

def ticked():
    if body.steps % 100 == 3:
        print("walking", flush=True)

async def main():
    async with world:
        while True:
            await world.lockstep_async(0.05)
            ticked()

try:
    if loop == "asyncio":
        asyncio.run(main())
    elif loop == "plain":
        with world:
            while True:
                world.lockstep(0.05)
                ticked()
    else:
        world.lockstep(0.05)
finally:
    print(body.pose)
"""


def start_game(url, loop):
    command = [sys.executable, "-c", GAME, url, loop]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env={"PYTHONPATH": ":".join(sys.path)}
    )


@waiting
@pytest.mark.parametrize("fault", [signal.SIGSTOP, signal.SIGKILL])
def test_ctrl_c_ends_a_game_whose_server_is_silent(server, loop, fault):
    with start_game(server.url, loop) as game:
        try:
            assert game.stdout.readline() == "walking\n"
            server.process.send_signal(fault)
            game.send_signal(signal.SIGINT)
            output, errors = game.communicate(timeout=PATIENCE)
        finally:
            game.kill()
    assert output.split()[-1] == "standing"
    assert errors.rstrip().endswith("KeyboardInterrupt")


@waiting
def test_a_game_carries_on_after_a_freeze_that_outlasts_its_connection(server, loop):
    with start_game(server.url, loop) as game:
        try:
            assert game.stdout.readline() == "walking\n"
            game.send_signal(signal.SIGSTOP)
            server.restart()
            game.send_signal(signal.SIGCONT)
            assert [game.stdout.readline() for _ in range(3)] == ["walking\n"] * 3
        finally:
            game.kill()
        assert "resynced" not in game.stderr.read()


def test_a_game_may_exit_without_closing(server):
    with start_game(server.url, "once") as game:
        assert game.communicate(timeout=PATIENCE) == ("walking\n", "")
        assert game.returncode == 0
