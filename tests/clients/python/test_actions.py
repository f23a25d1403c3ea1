"""Whatever an action's code does, the mind gets exactly one final report. The test plays the mind, with no server."""

import asyncio
import math

import pytest

from mindwire import Failed, Term, World, action, query, sense, tick, wait
from mindwire._layer import Layer
from mindwire._wire import decode, encode
from mindwire.v1 import messages_pb2 as pb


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


class Stage:
    def __init__(self):
        self.layer, self.body = Layer([Stuntman], None), Stuntman()
        self.agent = self.layer.spawn("stan", "any", self.body, {}, [])
        self.layer.take_frame()

    def command(self, *orders):
        """An order is (id, action) to start, an id to cancel, or `flush`."""
        answer = pb.MindFrame()
        for order in orders:
            if isinstance(order, tuple):
                answer.commands.add(agent=1, start=pb.StartAction(id=order[0], action=encode(Term.parse(order[1]))))
            else:
                answer.commands.add(agent=1, **({"flush": pb.Flush()} if order == "flush" else {"cancel": order}))
        self.layer.hear(answer, 0)
        self.layer.obey()
        return self.endings()

    def run(self, ticks):
        for _ in range(ticks):
            self.layer.advance(0.1)
        return self.endings()

    def endings(self):
        reports = [report for report in self.layer.take_frame().reports if report.status != pb.ACTION_STATUS_STARTED]
        return [
            f"{it.action} {pb.ActionStatus.Name(it.status).removeprefix('ACTION_STATUS_').lower()}"
            + (f" {Term('r', decode(it.reason))}" if it.HasField("reason") else "")
            for it in reports
        ]


@pytest.fixture
def stage():
    stage = Stage()
    yield stage
    assert stage.run(100) == []


def test_waiting_is_in_world_time(stage):
    assert stage.command((1, "walk(a)")) == []
    assert stage.run(9) == []
    assert stage.agent.actions == (Term("walk", "a"),)
    assert stage.run(1) == ["1 succeeded"]
    assert stage.command(1) == []


def test_commands_run_in_order(stage):
    assert stage.command((1, "walk(a)"), 1, (2, "walk(b)"), 2, 2) == ["1 cancelled", "2 cancelled"]
    assert stage.body.did == ["a begins", "a ends", "b begins", "b ends"]


def test_cleanup_may_wait_and_holds_its_channels(stage):
    assert stage.command((1, "sit"), 1, (2, "walk(a, 0.1)")) == []
    assert stage.run(3) == ["1 cancelled", "2 succeeded"]
    assert stage.body.did == ["stood up", "a begins", "a ends"]


def test_a_cancel_before_the_first_step(stage):
    assert stage.command((1, "walk(a)"), (2, "walk(b)"), (3, "walk(c)"), 2) == ["2 cancelled"]
    assert stage.command("flush") == ["1 cancelled", "3 cancelled"]
    assert stage.body.did == ["a begins", "a ends"]


def test_a_swallowed_cancel_is_no_success(stage):
    assert stage.command((1, "shrug"), 1) == ["1 cancelled"]


def test_code_that_goes_on_after_a_cancel_is_stopped_before_the_mind_loses_patience(stage, caplog):
    assert stage.command((1, "persist"), 1) == []
    assert stage.run(49) == ["1 cancelled"]
    assert stage.body.did == ["swallowed", "unwound"]
    assert "stan went on with persist" in caplog.text


def test_an_open_action_outlasts_its_code(stage):
    assert stage.command((1, "glow")) + stage.run(5) == []
    assert stage.command(1) == ["1 cancelled"]
    assert stage.body.did == ["glows"]


def test_an_exception_fails_the_action_and_is_logged(stage, caplog):
    assert stage.command((1, "trip"), (2, "fumble"), (3, "fly")) == ["2 failed r(error)", "3 failed r(unknown_action)"]
    assert stage.run(1) == ["1 failed r(error)"]
    assert "stan raised an exception in trip" in caplog.text
    assert "KeyError: 'banana'" in caplog.text


@pytest.mark.parametrize(
    ("reason", "sent"),
    [("gone", "gone"), ("by(rex)", "by(rex)"), (Term("at", 1), "at(1)"), ("Too far!", '"Too far!"'), (None, '"None"')],
)
def test_reasons(stage, reason, sent):
    stage.body.reason = reason
    assert stage.command((1, "fail")) == [f"1 failed r({sent})"]


def test_an_action_may_despawn_its_own_agent(stage):
    stage.body.leave = lambda: stage.layer.despawn(stage.agent)
    assert stage.command((1, "walk(a)"), (2, "vanish"), (3, "glow")) == []
    assert stage.body.did == ["a begins", "a ends", "gone"]


def test_ctrl_c_in_an_action_reaches_the_game(stage):
    with pytest.raises(KeyboardInterrupt):
        stage.command((1, "interrupt"), (2, "walk(a, 0)"))
    assert stage.command() + stage.run(1) == ["1 failed r(error)", "2 succeeded"]


def test_the_manifest_follows_from_the_declarations():
    class Double(Stuntman):
        async def glow(self, colour): ...

    manifest = Layer([Double], None).kinds[Double].manifest()
    actions = {(it.name, it.arity): (it.kind, list(it.channels)) for it in manifest.actions}
    assert manifest.kind == "double"
    assert actions["walk", 1] == actions["walk", 2] == (pb.ACTION_KIND_FIXED, ["legs"])
    assert actions["glow", 1] == (pb.ACTION_KIND_OPEN, [])
    assert actions["fail", 0] == (pb.ACTION_KIND_ATOMIC, [])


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
