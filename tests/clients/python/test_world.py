"""A game on each loop, with its minds in the process and on a real server."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from harness import MINDS, PATIENCE, TOUR
from porter import TICK, Porter

from mindwire import Error, Message, Phase, Refused, Term, TermError, Text, World, action, sense
from mindwire.v1 import inspect_pb2, inspect_pb2_grpc

plain = pytest.mark.parametrize("loop", ["plain"])


def test_success_failure_cancel_and_query(game, caplog):
    assert game.finish("tour").outcome == "succeeded"
    assert game.said == TOUR
    assert ("cancelled", "walk(1000000)") in [line[1:] for line in game.actions()]
    assert game.body.steps > 3
    assert game.body.pose == "standing"
    assert caplog.text == ""


@plain
def test_in_lockstep_atomic_actions_and_queries_take_no_time(game):
    game.finish("tour")
    ticks = {action: tick for tick, kind, action in game.actions() if kind != "start"}
    assert ticks["walk(3)"] == ticks["say(walked)"] == 4
    assert ticks["walk(1000000)"] == ticks["say(found(brass))"] == 9
    assert game.world.time == pytest.approx(9 * TICK)


def test_senses_are_sent_as_differences(game):
    game.body.sees = ["see(cat)", "see(dog)"]
    game.until(lambda: len(game.said) == 2)
    game.body.sees = ["see(owl)", "see(dog)"]
    game.world.perceive(["see(moon)"])
    game.porter.event("knock(door)")
    game.world.event(Term("knock", "gong"))
    game.until(lambda: len(game.said) == 7)
    game.finish("do(walk(3))")
    said = "sees(cat) sees(dog) misses(cat) sees(owl) sees(moon) heard(door) heard(gong)"
    assert sorted(game.said) == sorted(said.split())


@plain
def test_a_percept_holds_while_any_sense_has_it(play, server):
    class Sniffer(Porter):
        smells = ("see(cat)",)

        @sense
        def smell(self):
            return self.smells

    game = play(server.url, body=Sniffer())
    game.body.sees = ["see(cat)"]
    game.tick()
    game.body.sees, game.body.smells = [], None
    game.tick()
    game.body.sees, game.body.smells = ["see(cat)"], []
    game.tick()
    game.body.sees, game.body.smells = [], ["see(cat)"]
    game.tick()
    assert game.said == ["sees(cat)"]
    game.body.smells = []
    game.tick()
    assert game.said == ["sees(cat)", "misses(cat)"]


@plain
def test_a_query_with_no_method_is_answered_from_percepts(serve, play, tmp_path):
    (tmp_path / "porter.asl").write_text("+!look <- .sense(thing(_), All); say(All).")
    game = play(serve(minds=tmp_path).url)
    game.body.sees = ["thing(b)", "other(c)", "thing(a)"]
    game.finish("look")
    assert game.said == [str((Term("thing", "b"), Term("thing", "a")))]


def test_goals_have_outcomes(game):
    failed = game.finish("do(open(door))")
    assert (failed.outcome, failed.reason) == ("failed", "locked")
    walk, hum = game.porter.add_goal("do(walk(1000000))"), game.porter.add_goal("do(hum)")
    game.until(lambda: len(game.porter.actions) == 2)
    urgent = game.porter.add_goal("do(walk(1))")
    urgent.prioritise(5)
    assert game.finish(urgent).outcome == "succeeded"
    assert (walk.outcome, walk.reason) == ("failed", "preempted")
    assert game.porter.goals == (hum,)
    hum.drop()
    assert game.finish(hum).outcome == "dropped"
    twins = [game.porter.add_goal("do(hum)") for _ in range(2)]
    game.tick()
    game.porter.drop_goals("do(_)")
    assert [game.finish(goal).outcome for goal in twins] == ["dropped"] * 2


def test_messages_and_emotions(game):
    game.porter.send(Term("ping", Text("hi")), sender="guest")
    received = []
    game.until(lambda: received.extend(game.world.receive()) or received)
    assert received == [Message("pat", "guest", "tell", Term("pong", Text("hi")))]
    before = game.porter.emotions["cheer"].level
    game.tick(20)
    cheer = game.porter.emotions["cheer"]
    assert cheer.level == pytest.approx(before + 0.01)
    assert [(it.belief, it.level, it.holds) for it in cheer.thresholds] == [("glad", 0.9, False)]


@plain
def test_phases_personality_beliefs_and_prints(serve, play, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    program = "emotion cheer { start 0.5. }  behavior stroll { execute { true -> hum. } }  !stroll."
    (tmp_path / "porter.asl").write_text(program + "+!greet : guest(G) <- .print(hello, G).")
    game = play(serve(minds=tmp_path).url)
    other = game.world.spawn("sam", "porter", Porter(), personality={"cheer.start": 0.25}, beliefs=["guest(ann)"])
    game.finish(other.add_goal("greet"))
    assert other.emotions["cheer"].level == 0.25
    assert other.phase == Phase("stroll", "execute")
    assert "[sam] helloann" in caplog.text
    assert any(line["kind"] == "phase" and line["agent"] == "sam" for line in game.trace)


def test_a_refused_spawn_is_logged_once(game, caplog):
    body = Porter()
    stray = game.world.spawn("stray", "nobody", body)
    goal = stray.add_goal("tour")
    for number in range(20):
        body.sees = [Term("see", number)]
        game.tick()
    assert (game.finish(goal).outcome, goal.reason) == ("failed", "spawn_refused")
    game.world.despawn(stray)
    game.finish("do(walk(1))")
    assert len(caplog.records) == 1
    assert "nobody" in caplog.text


def test_despawning_ends_actions_and_goals(game, caplog):
    walk = game.porter.add_goal("do(walk(1000000))")
    game.until(lambda: game.body.steps)
    game.porter.event("knock(door)")
    game.world.despawn(game.porter)
    assert (walk.outcome, game.body.pose) == ("dropped", "standing")
    with pytest.raises(Error, match="pat is no longer in the world"):
        game.porter.add_goal("tour")
    game.porter = game.world.spawn("pat", "porter", game.body)
    game.finish("tour")
    assert game.said == TOUR
    assert caplog.text == ""


def test_all_of_the_game_runs_on_its_thread(play, server, caplog):
    threads = set()

    class Watched(Porter):
        def __getattribute__(self, name):
            threads.add(threading.current_thread())
            return super().__getattribute__(name)

    play(server.url, body=Watched()).finish("tour")
    assert threads == {threading.current_thread()}


@plain
def test_misuse_is_explained(game, caplog):
    world = game.world
    for mistake, error, cause in [
        (lambda: world.spawn("pat", "porter"), ValueError, "already an agent named pat"),
        (lambda: world.spawn("x", "porter", Porter), TypeError, r"write Porter\(\.\.\.\)"),
        (lambda: world.spawn("x", "porter", object()), TypeError, "not among the classes"),
        (lambda: world.perceive("see(cat)"), TermError, "a list of terms"),
        (lambda: game.porter.event("knock(Rex)"), TermError, "has a variable"),
        (lambda: world.step(-1), ValueError, "from 0 up"),
        (lambda: World("w", [], "ftp://127.0.0.1:1"), ValueError, "the scheme must be http"),
        (lambda: World("w", minds="nowhere"), Error, "cannot read the folder `nowhere`"),
        (lambda: World("w", minds={"a.asl": "+!a <- ."}), Error, "a.asl:1"),
        (lambda: World("w", minds={"a": "a."}), Error, "such as `dog.asl`"),
        (lambda: World("w", minds="minds", resume=True), ValueError, "no store"),
        (lambda: World("w", reload=True), ValueError, "a server has flags"),
        (lambda: world.forget(game.porter), TypeError, "name, not Agent"),
        (lambda: World("w", Porter), TypeError, "a list of classes"),
    ]:
        with pytest.raises(error, match=cause):
            mistake()
    game.body.say = lambda words: world.step(TICK)
    assert game.finish("do(say(a))").reason == "error"
    assert "from its own actions" in caplog.text
    world.close()
    with pytest.raises(Error, match="closed"):
        world.step(TICK)


def test_in_asyncio_actions_await_futures_and_tasks_await_goals():
    class Oracle(Porter):
        @action("hands")
        async def open(self, door):
            self.asked = asyncio.get_running_loop().create_future()
            self.said.append(await self.asked)

    async def director(porter, body):
        for answer in [None, "sesame"]:
            body.asked, goal = None, porter.add_goal("do(open(cave))")
            while body.asked is None:
                await asyncio.sleep(0)
            body.asked.set_result(answer) if answer else goal.drop()
            body.said.append((await goal, body.asked.cancelled()))

    async def main():
        async with World("cave", [Oracle], minds=MINDS) as world:
            body = Oracle()
            directing = asyncio.create_task(director(world.spawn("ali", "porter", body), body))
            while not directing.done():
                await world.lockstep_async(TICK)
            await directing
        return body.said

    assert asyncio.run(main()) == [("dropped", True), "sesame", ("succeeded", False)]


def test_frames_travel_in_parts_both_ways(served):
    game = served
    words = Text("x" * 5_000_000)
    game.porter.send(Term("ping", words))
    received = []
    game.until(lambda: received.extend(game.world.receive()) or received)
    assert received[0].content.args == (words,)


def test_an_oversize_frame_names_the_limit(serve, play):
    game = play(serve("--max-frame-bytes", 100_000).url)
    game.porter.event(Term("knock", Text("x" * 100_000)))
    with pytest.raises(Refused, match=r"limit of 100000 bytes \(--max-frame-bytes\)") as refusal:
        game.finish("tour")
    assert refusal.value.kind == "too_large"


def test_tokens(serve, play):
    server = serve("--body-token", "secret")
    game = play(server.url, token="secret")
    game.finish("do(walk(1))")
    for token in ["guess", None]:
        with pytest.raises(Refused, match="token") as refusal:
            play(server.url, token=token).finish("tour")
        assert refusal.value.kind == "unauthenticated"
    game.finish("tour")
    assert game.said == TOUR


def test_tls(serve, play, certificate):
    authority, server_certificate, key = certificate
    server = serve("--tls-cert", server_certificate, "--tls-key", key)
    assert play(server.url, ca_cert=authority).finish("tour").outcome == "succeeded"
    with pytest.raises(Error, match=r"TLS with the mind server at https://.* is not trusted"):
        play(server.url).finish("tour")


@plain
def test_a_script_can_ask_the_inspector(served, server):
    game = served
    game.tick()
    with grpc.insecure_channel(server.address) as channel:
        inspector = inspect_pb2_grpc.InspectServiceStub(channel)
        agents = inspector.ListAgents(inspect_pb2.ListAgentsRequest(world="hotel")).agents
    assert [agent.name for agent in agents] == ["pat"]


def test_an_action_may_close_its_world(game):
    game.body.say = lambda words: game.world.close()
    assert game.finish("do(say(bye))").outcome == "dropped"
    with pytest.raises(Error, match="closed"):
        game.tick()


def test_the_trace_keeps_the_order_of_what_happened():
    trace = []
    with World("w", [Porter], minds=MINDS, trace=trace.append) as world:
        world.despawn(world.spawn("gone", "porter"))
        goals = [world.spawn(name, "porter", Porter()).add_goal("do(walk(1))") for name in "abc"]
        while not goals[0].outcome:
            world.lockstep(TICK)
    assert [line["kind"] for line in trace if line["agent"] == "gone"] == ["spawn", "despawn"]
    assert [line["agent"] for line in trace if line["kind"] == "succeeded"] == list("abc")


def test_asyncio_ticks_need_none_of_the_games_threads(server):
    async def main():
        loop, busy = asyncio.get_running_loop(), threading.Event()
        loop.set_default_executor(ThreadPoolExecutor(1))
        work = loop.run_in_executor(None, busy.wait, PATIENCE)
        async with World("w", url=server.url) as world:
            await world.lockstep_async(TICK)
        assert not work.done()
        busy.set()

    asyncio.run(main())
