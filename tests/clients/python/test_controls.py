"""Possessing, parking and asking."""

import asyncio

import pytest
from harness import PATIENCE
from porter import TICK, Porter

from mindwire import Error, Failed, Refused, Term, Text, Var, World, action, tick

waiting = pytest.mark.parametrize("loop", ["plain", "asyncio"])


class Actor(Porter):
    """A porter that runs a test's code: `cue` in its actions, and `on_sense` in its sense."""

    cue = on_sense = staticmethod(lambda: None)

    @action
    def flip(self):
        self.cue()

    @action("legs")
    async def stroll(self):
        try:
            await tick()
            self.cue()
            await tick()
            self.said.append("strolled")
        finally:
            self.said.append("stood")

    @action("legs")
    async def arrive(self):
        await tick()
        self.cue()

    def sight(self):
        self.on_sense()
        return self.sees


def ask(game, condition, **options):
    if game.loop == "asyncio":
        return game.event_loop.run_until_complete(game.porter.ask_async(condition, **options))
    return game.porter.ask(condition, **options)


def test_a_possessed_body_stops_at_once_and_goes_on_after_the_release(game):
    laps = game.porter.add_goal("laps(2, 40)")
    game.until(lambda: game.body.steps == 2)
    game.porter.possess()
    assert (game.porter.is_possessed, game.body.pose, game.porter.actions) == (True, "standing", ())
    game.body.sees = ["thing(1)"]
    game.until(lambda: ask(game, "thing(1)"))
    game.tick(5)
    assert game.body.steps == 2
    game.porter.release()
    assert not game.porter.is_possessed
    assert game.finish(laps).outcome == "succeeded"
    assert (game.said, game.body.steps) == (["lap(1)", "lap(2)"], 82)


def test_all_work_before_the_first_tick(game):
    game.body.sees = ["thing(1)"]
    game.porter.possess()
    assert ask(game, "thing(N)") == [{"N": 1}]
    game.porter.add_goal("do(say(hello))")
    game.porter = game.world.unpark(game.call("park", game.porter), game.body)
    assert (game.world.time, game.said, game.porter.is_possessed) == (0, [], False)
    game.until(lambda: game.said)
    assert game.said == ["hello"]


def test_a_parked_agent_is_gone_and_comes_back_where_it_was(game):
    game.finish("remember(key)")
    laps, gone = game.porter.add_goal("laps(2, 5)"), game.porter
    game.until(lambda: game.body.steps == 7)
    parked = game.call("park", gone)
    assert (laps.outcome, game.body.pose, dict(game.world.agents)) == ("dropped", "standing", {})
    for call in [gone.possess, lambda: gone.ask("true"), lambda: game.world.park(gone)]:
        with pytest.raises(Error, match="pat is no longer in the world"):
            call()
    game.tick(3)
    game.porter = game.world.unpark(bytearray(parked), body := Porter())
    assert game.world.agents == {"pat": game.porter}
    assert game.finish("laps(2, 5)").outcome == "succeeded"
    assert (game.said, body.said, body.steps) == (["lap(1)"], ["lap(2)"], 5)
    assert ask(game, "memory(Fact)") == [{"Fact": "key"}]


def test_an_agent_with_no_body_moves_to_another_world():
    minds = {"ghost.asl": ""}
    with World("crypt", minds=minds) as crypt, World("attic", minds=minds) as attic:
        ghost = crypt.spawn("gus", "ghost", beliefs=["haunts(crypt)"])
        with pytest.raises(ValueError, match="gus is an agent of another world"):
            attic.park(ghost)
        assert attic.unpark(crypt.park(ghost), None).ask("haunts(Place)") == [{"Place": "crypt"}]


def test_mistakes_in_parking_are_told(game):
    with pytest.raises(TypeError, match="park takes an Agent, not str"):
        game.call("park", "pat")
    with pytest.raises(Error, match="sam cannot be parked: it has no mind"):
        game.call("park", game.world.spawn("sam", "nobody"))
    save, parked = game.call("save"), game.call("park", game.porter)
    for bad in [b"", save, parked[:-1]]:
        with pytest.raises(Refused, match=r"no parked agent.*bad_save"):
            game.world.unpark(bad, game.body)
    with pytest.raises(TypeError, match="a parked agent is bytes, not str"):
        game.world.unpark("pat", game.body)
    game.porter = game.world.unpark(parked, game.body)
    with pytest.raises(ValueError, match="there is already an agent named pat"):
        game.world.unpark(parked, Porter())
    assert list(game.world.agents) == ["pat"]
    assert game.finish("do(walk(1))").outcome == "succeeded"


def test_solutions_are_values(game):
    game.finish('remember(note("hi", [1, 0.5], hat(red)))')
    found = [{"Words": Text("hi"), "Sizes": (1, 0.5), "Hat": Term("hat", "red")}]
    assert ask(game, "memory(note(Words, Sizes, Hat))") == found
    assert ask(game, Term("memory", Term("note", Var("Words"), Var("Sizes"), Var("Hat")))) == found
    assert (ask(game, "memory(_) & not see(_)"), ask(game, "see(_)")) == ([{}], [])


def test_mistakes_in_asking_are_told(game):
    for condition in ["memory(", "", ".nonsense(X)", ".range(X, 1, 1000000000) & X < 0"]:
        with pytest.raises(Error, match=r"cannot ask pat `.*`: \w"):
            ask(game, condition)
    with pytest.raises(TypeError, match="a condition is a str or a Term, not int"):
        ask(game, 3)
    with pytest.raises(Error, match="cannot ask sam"):
        game.world.spawn("sam", "nobody").ask("true")
    assert game.finish("do(walk(1))").outcome == "succeeded"
    game.world.close()
    with pytest.raises(Error, match="closed"):
        ask(game, "true")


@waiting
def test_asking_at_any_point_changes_no_run(play, place):
    def run(is_asking):
        game, answers = play(place, body=Actor()), []
        if is_asking:
            game.body.cue = game.body.on_sense = lambda: answers.append(game.porter.ask("memory(Fact)"))
        for goal in ["remember(key)", "tour", "do(flip)", "do(stroll)"]:
            game.finish(goal)
            game.body.cue()
        return game.trace, answers[-1:]

    assert run(is_asking=True) == (run(is_asking=False)[0], [[{"Fact": "key"}]])


def test_an_action_can_await_an_answer(play, place):
    class Asker(Porter):
        @action
        async def wonder(self):
            self.said.append(await game.porter.ask_async("X = 1"))

    game = play(place, body=Asker())
    game.finish("do(wonder)")
    assert game.said == [[{"X": 1}]]


@pytest.mark.parametrize("control", ["park", "possess"])
@pytest.mark.parametrize(("deed", "said"), [("flip", []), ("stroll", ["stood", "strolled", "stood"])])
def test_from_within_an_action_an_atomic_one_is_done_and_a_lasting_one_starts_again(play, place, control, deed, said):
    game, taken = play(place, body=Actor()), []

    def cue():
        game.body.cue = lambda: taken.append("again") if deed == "flip" else None
        taken.append(game.world.park(game.porter) if control == "park" else game.porter.possess())

    game.body.cue = cue
    game.porter.add_goal(f"do({deed})")
    game.until(lambda: taken)
    assert game.said == said[:1]
    game.tick(3)
    if control == "park":
        game.porter = game.world.unpark(taken[0], game.body)
    game.porter.release()
    game.until(lambda: any(line.get("state") == "success" for line in game.trace))
    assert (game.said, len(taken)) == (said, 1)


@pytest.mark.parametrize("outcome", ["succeeded", "failed"])
def test_an_action_whose_last_deed_is_to_possess_has_ended(play, place, outcome):
    game, arrivals = play(place, body=Actor()), []

    def cue():
        arrivals.append(game.porter.possess())
        if outcome == "failed":
            raise Failed("locked")

    game.body.cue = cue
    goal = game.porter.add_goal("do(arrive)")
    game.until(lambda: arrivals)
    game.tick(3)
    game.porter.release()
    assert (game.finish(goal).outcome, len(arrivals)) == (outcome, 1)
    assert [line["kind"] for line in game.trace if line.get("action") == "arrive"] == ["start", outcome]


@pytest.mark.parametrize("between", ["ask", "save", "park"])
def test_a_call_with_no_tick_takes_nothing_from_an_unparked_agent(between):
    minds = {"monk.asl": "+!pray <- .wait(1s); .send(player, tell, amen). -bell <- .send(player, tell, hush)."}
    with World("abbey", minds=minds) as abbey, World("field", minds=minds) as field:
        abbey.perceive(["bell"])
        monk = abbey.spawn("tuck", "monk")
        monk.add_goal("pray")
        abbey.lockstep(TICK)
        monk, other = field.unpark(abbey.park(monk), None), field.spawn("odo", "monk")
        {"ask": lambda: monk.ask("true"), "save": field.save, "park": lambda: field.park(other)}[between]()
        field.perceive(["bell"])
        goal = monk.add_goal("pray")
        for _ in range(5):
            field.lockstep(1)
        assert (goal.outcome, [message.content for message in field.receive()]) == ("succeeded", ["amen"])


def test_a_refused_unpark_gives_its_reason():
    with World("crypt", minds={"ghost.asl": ""}) as crypt, World("barn", minds={"rat.asl": ""}) as barn:
        gus = barn.unpark(crypt.park(crypt.spawn("gus", "ghost")), None)
        for call in [lambda: gus.ask("true"), lambda: barn.park(gus)]:
            with pytest.raises(Error, match=r"it has no mind: .*ghost"):
                call()


def test_a_possessed_agent_has_no_next_action():
    with World("inn", [Actor], minds={"guest.asl": "!go. +!go <- walk(1000); flip."}) as world:
        pat = world.spawn("pat", "guest", Actor())
        for _ in range(3):
            world.step(TICK)
        assert pat.next_action is not None
        pat.possess()
        assert pat.next_action is None
        pat.release()
        assert pat.next_action is None


def test_a_sense_can_park_its_own_agent(play, place):
    game, parked = play(place, body=Actor()), []
    game.porter.add_goal("laps(1, 40)")
    game.until(lambda: game.body.steps)
    game.body.on_sense = lambda: parked.append(game.world.park(game.porter))
    game.tick(3)
    assert (len(parked), game.body.pose) == (1, "standing")
    game.porter = game.world.unpark(parked[0], body := Actor())
    game.until(lambda: body.said)
    assert body.said == ["lap(1)"]


def test_a_sense_that_parks_its_agent_during_the_same_park_gets_the_same_mind(play, place):
    game, parked = play(place, body=Actor()), []
    game.body.on_sense = lambda: parked.append(game.world.park(game.porter))
    assert [game.call("park", game.porter)] == parked


@waiting
def test_a_park_keeps_no_other_agent_waiting(play, place):
    game, sam = play(place, body=Actor()), Actor()
    other = game.world.spawn("sam", "porter", sam)
    sam.cue = lambda: game.world.park(other)
    sam.on_sense = lambda: other.ask("true")
    game.porter.add_goal("laps(3, 0)")
    other.add_goal("do(flip)")
    game.tick()
    assert (game.said, list(game.world.agents)) == (["lap(1)", "lap(2)", "lap(3)"], ["pat"])


def test_after_a_timeout_the_next_park_gives_the_mind(served, server):
    served.finish("remember(key)")
    served.porter.add_goal("do(walk(1000000))")
    served.until(lambda: served.body.steps)
    server.stop()
    with pytest.raises(TimeoutError, match=r"has not answered within 0\.3 s: \w"):
        ask(served, "true", timeout=0.3)
    with pytest.raises(TimeoutError):
        served.call("park", served.porter, timeout=0.05)
    assert (served.body.pose, dict(served.world.agents)) == ("standing", {})
    server.start()
    served.tick(3)
    served.porter = served.world.unpark(served.call("park", served.porter), served.body)
    assert ask(served, "memory(Fact)") == [{"Fact": "key"}]


def test_possession_outlasts_a_load_and_a_resync(serve, play):
    server = serve(store=False)
    game = play(server.url)
    laps = game.porter.add_goal("laps(1, 40)")
    game.until(lambda: game.body.steps)
    save = game.call("save")
    game.porter.possess()
    steps = game.body.steps
    for fault in [lambda: game.call("load", save), server.restart]:
        fault()
        assert ask(game, "true") == [{}]
        game.tick(5)
        assert game.body.steps == steps
    game.porter.release()
    assert game.finish(laps).outcome == "succeeded"


def test_tasks_take_turns_with_the_ticks(server):
    async def main():
        async with World("hotel", [Porter], server.url) as world:
            pat = world.spawn("pat", "porter", Porter(), beliefs=["memory(key)"])
            ticking = asyncio.create_task(world.lockstep_async(TICK, PATIENCE))
            await asyncio.sleep(0)
            with pytest.raises(RuntimeError, match="use the call that ends in _async"):
                pat.ask("true")
            _, found, parked = await asyncio.gather(ticking, pat.ask_async("memory(Fact)"), world.park_async(pat))
            return found, world.unpark(parked, Porter()).name

    assert asyncio.run(main()) == ([{"Fact": "key"}], "pat")
