import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from porter import TICK, Porter

from mindwire import Refused, Term, Text, World

LAPS = [f"lap({number})" for number in range(1, 5)]


def save_in_the_third_lap(game):
    game.finish("remember(key)")
    laps = game.porter.add_goal("laps(4, 10)")
    game.until(lambda: game.body.steps == 24)
    return laps, game.call("save")


def test_a_new_process_loads_a_save_from_the_middle_of_an_action(play, serve):
    first = play(serve().url)
    laps, save = save_in_the_third_lap(first)
    saved_at = first.world.time
    first.finish(laps)
    assert first.said == LAPS

    second = play(serve().url)
    second.call("load", save)
    assert second.world.time == saved_at
    [laps] = second.porter.goals
    assert second.finish(laps).outcome == "succeeded"
    second.finish("recall")
    assert second.said == [*LAPS[2:], "('key',)"]


def test_a_running_game_loads(served, server, caplog):
    game = served
    laps, save = save_in_the_third_lap(game)
    game.finish("remember(later)")
    later = game.porter.add_goal("do(hum)")
    game.until(lambda: "lap(3)" in game.said and game.body.pose == "walking")
    game.call("load", save)
    assert (game.body.pose, game.porter.actions, later.outcome) == ("standing", (), "dropped")
    assert caplog.text == ""
    # Even a server that dies before the next tick does not undo the load.
    server.restart()
    game.said.clear()
    game.world.despawn(game.porter)
    game.porter = game.world.spawn("pat", "porter", game.body)
    assert [goal.term for goal in game.porter.goals] == [laps.term]
    game.finish(game.porter.goals[0])
    game.finish("recall")
    assert game.said == [*LAPS[2:], "('key',)"]


@pytest.mark.parametrize("loop", ["plain"])
def test_no_atomic_action_is_lost_or_repeated_by_a_save(game):
    goal = game.porter.add_goal("do(say(once))")
    save = game.call("save")
    assert game.said == []
    game.call("load", save)
    assert game.finish(goal).outcome == "succeeded"
    assert game.said == ["once"]


def test_a_save_outlives_an_edit_of_the_program(served, server):
    game = served
    laps, save = save_in_the_third_lap(game)
    server.kill()
    program = server.minds / "porter.asl"
    program.write_text(program.read_text().replace("say(lap(I))", "say(round(I))"))
    server.start()
    game.call("load", save)
    game.said.clear()
    assert game.finish(laps).outcome == "succeeded"
    game.finish("recall")
    assert game.said == ["round(3)", "round(4)", "('key',)"]


@pytest.mark.parametrize("timeout", [0, 0.3])
def test_a_load_that_times_out_has_changed_nothing(served, server, timeout):
    game = served
    laps, save = save_in_the_third_lap(game)
    game.finish("remember(later)")
    with closing(sqlite3.connect(server.store, isolation_level=None)) as store:
        store.execute("BEGIN EXCLUSIVE")
        with pytest.raises(TimeoutError):
            game.call("load", save, timeout=timeout)
    game.finish(laps)
    game.finish("recall")
    assert (game.said, game.body.steps) == ([*LAPS, "('later', 'key')"], 40)


def test_a_bad_save_leaves_the_world_as_it_was(game):
    laps, save = save_in_the_third_lap(game)
    for bad, cause in [
        (b"nonsense", "the save cannot be used"),
        (save[:-1], "cut short"),
        (save[:8] + b"\2" + save[9:], "version 2"),
    ]:
        with pytest.raises(Refused, match=cause) as refusal:
            game.call("load", bad)
        assert refusal.value.kind == "bad_save"
    game.finish(laps)
    assert (game.said, game.body.steps) == (LAPS, 40)


@pytest.mark.parametrize("loop", ["plain"])
def test_a_large_save_travels_in_parts_with_its_token(serve, play):
    server = serve("--body-token", "secret")
    first, second = play(server.url, token="secret"), play(server.url, token="secret")
    facts = [Text(str(number**7 % 1_000_003)) for number in range(40_000)]
    first.finish(Term("remember", facts))
    save = first.call("save")
    assert len(save) > 61_440
    second.call("load", save)
    second.finish("recall")
    assert second.said == [str((tuple(facts),))]


def test_one_task_saves_and_loads_while_another_runs_the_game(server):
    async def main():
        async with World("hotel", [Porter], server.url) as world:
            body = Porter()
            laps = world.spawn("pat", "porter", body).add_goal("laps(4, 10)")

            async def run():
                while not laps.outcome:
                    world.step(TICK)
                    await asyncio.sleep(0.001)

            running = asyncio.create_task(run())
            while body.steps < 24:
                await asyncio.sleep(0)
            save = await world.save_async()
            while body.steps < 34:
                await asyncio.sleep(0)
            await world.load_async(save)
            await running
        return body.said

    assert asyncio.run(main()) == [*LAPS[:3], *LAPS[2:]]


def test_a_save_of_the_released_package_goes_on(game):
    game.call("load", (Path(__file__).parent / "fixtures/laps-1.save").read_bytes())
    [laps] = game.porter.goals
    assert (laps.term, game.world.time) == (Term("laps", 2, 4), 0.3)
    assert game.finish(laps).outcome == "succeeded"
    game.finish("recall")
    assert game.said == ["lap(2)", "('key',)"]
