"""Whatever an action's code does, the mind gets exactly one final report."""

import asyncio
import math

import pytest

from mindwire import Failed, Term, World, action, query, sense, tick, wait
from mindwire._body import Kind


class Stuntman:
    def __init__(self):
        self.did = []

    @action("legs")
    async def walk(self, name, seconds=1):
        self.did.append(f"{name} begins")
        try:
            await wait(seconds)
        finally:
            self.did.append(f"{name} ends")

    @action("legs")
    async def sit(self):
        try:
            await wait(math.inf)
        finally:
            await wait(0.2)
            self.did.append("stood up")

    @action
    async def shrug(self):
        try:
            await wait(math.inf)
        except asyncio.CancelledError:
            return

    @action
    async def persist(self):
        try:
            while True:
                try:
                    await tick()
                except asyncio.CancelledError:
                    self.did.append("swallowed")
        finally:
            self.did.append("unwound")

    @action(open=True)
    async def glow(self):
        self.did.append("glows")

    @action
    async def trip(self):
        await tick()
        raise KeyError("banana")

    @action
    def fumble(self):
        next(iter([]))

    @action(name="fail")
    def give_up(self):
        raise Failed(self.reason)

    @action
    async def vanish(self):
        try:
            self.leave()
            await tick()
        finally:
            self.did.append("gone")

    @action
    async def interrupt(self):
        raise KeyboardInterrupt


MIND = """
+!do(Action) <- Action.
@[priority(1)] +!hurry <- walk(a, 0.1).
"""


class Stage:
    def __init__(self):
        self.body, self.trace = Stuntman(), []
        self.world = World("set", [Stuntman], minds={"stan.asl": MIND}, trace=self.trace.append)
        self.agent = self.world.spawn("stan", "stan", self.body)

    def do(self, *actions):
        for one in actions:
            self.agent.add_goal(f"do({one})")
        return self.run(1, 0)

    def cancel(self):
        self.agent.drop_goals("do(_)")
        return self.run(1, 0)

    def run(self, ticks, seconds=0.1):
        """Gives the actions that end."""
        for _ in range(ticks):
            self.world.lockstep(seconds)
        ended = [line for line in self.trace if "action" in line and line["kind"] != "start"]
        self.trace.clear()
        return [f"{it['id']} {it['kind']}" + (f" r({it['reason']})" if "reason" in it else "") for it in ended]


@pytest.fixture
def stage():
    stage = Stage()
    yield stage
    assert stage.run(100) == []


def test_waiting_is_in_world_time(stage):
    assert stage.do("walk(a)") + stage.run(9) == []
    assert stage.agent.actions == (Term("walk", "a"),)
    assert stage.run(1) == ["1 succeeded"]


def test_cleanup_may_wait_and_holds_its_channels(stage):
    assert stage.do("sit") == []
    stage.agent.add_goal("hurry")
    assert stage.run(2) == []
    assert stage.run(2) == ["1 cancelled", "2 succeeded"]
    assert stage.body.did == ["stood up", "a begins", "a ends"]


def test_a_swallowed_cancel_is_no_success(stage):
    assert stage.do("shrug") + stage.cancel() == ["1 cancelled"]


def test_code_that_goes_on_after_a_cancel_is_stopped_before_the_mind_loses_patience(stage, caplog):
    assert stage.do("persist") + stage.cancel() == []
    assert stage.run(49) == ["1 cancelled"]
    assert stage.body.did == ["swallowed", "unwound"]
    assert "stan went on with persist" in caplog.text


def test_an_open_action_outlasts_its_code(stage):
    assert stage.do("glow") + stage.run(5) == []
    assert stage.cancel() == ["1 cancelled"]
    assert stage.body.did == ["glows"]


def test_an_exception_fails_the_action_and_is_logged(stage, caplog):
    assert stage.do("trip", "fumble") == ["2 failed r(error)"]
    assert stage.run(1) == ["1 failed r(error)"]
    assert "stan raised an exception in trip" in caplog.text
    assert "KeyError: 'banana'" in caplog.text


@pytest.mark.parametrize(
    ("reason", "sent"),
    [("gone", "gone"), ("by(rex)", "by(rex)"), (Term("at", 1), "at(1)"), ("Too far!", '"Too far!"'), (None, '"None"')],
)
def test_reasons(stage, reason, sent):
    stage.body.reason = reason
    assert stage.do("fail") == [f"1 failed r({sent})"]


def test_an_action_may_despawn_its_own_agent(stage):
    stage.body.leave = lambda: stage.world.despawn(stage.agent)
    assert stage.do("walk(a)", "vanish", "glow") == ["1 cancelled", "2 cancelled", "3 cancelled"]
    assert stage.body.did == ["a begins", "a ends", "gone"]


def test_ctrl_c_in_an_action_reaches_the_game(stage):
    with pytest.raises(KeyboardInterrupt):
        stage.do("interrupt", "walk(a, 0)")
    assert stage.run(2) == ["1 failed r(error)", "2 succeeded"]


def test_the_manifest_follows_from_the_declarations():
    class Double(Stuntman):
        async def glow(self, colour): ...

    name, actions = Kind(Double).manifest()
    assert name == "double"
    assert {("walk", 1, "fixed", ("legs",)), ("walk", 2, "fixed", ("legs",))} <= set(actions)
    assert {("glow", 1, "open", ()), ("fail", 0, "atomic", ())} <= set(actions)


async def coroutine(self): ...


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        (lambda: action(lambda self, *args: None), "arguments are fixed"),
        (lambda: action(lambda self: (yield)), "yields"),
        (lambda: action(open=True)(lambda self: None), "must be `async def`"),
        (lambda: action(["legs"]), "channels are names"),
        (lambda: sense(coroutine), "leave out `async`"),
        (lambda: query(property(coroutine)), "only a method"),
    ],
)
def test_a_bad_declaration_is_explained(member, cause):
    with pytest.raises(TypeError, match=cause):
        World("w", [type("Bad", (), {"act": member()})])


def test_only_actions_wait_in_world_time():
    with pytest.raises(RuntimeError, match="only an action"):
        asyncio.run(wait(1))
