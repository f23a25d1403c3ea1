"""In real time, a foreseen action starts in the tick of the last one's success, though no answer has come."""

import os
import signal
from itertools import pairwise

import pytest

from mindwire import World, action, sense, tick

# An answer takes up to this many ticks, and a walk a number that falls on each of them in turn.
DELAY, WALK = 3, 7
MIND = """
+!pace <- walk(on); !pace.
+!greet <- walk(on); wave; wave; !greet.
+!cross <- walk(kerb); !go_on.
+!go_on : clear <- walk(road).
+!go_on <- walk(home).
"""


class Walker:
    def __init__(self):
        self.sees, self.sees_at_the_end = ["clear"], ["clear"]
        self.now, self.starts = 0, []

    @action("legs")
    async def walk(self, way):
        self.starts.append((self.now, f"walk({way})"))
        for _ in range(WALK):
            await tick()
        self.sees = self.sees_at_the_end

    @action
    def wave(self):
        self.starts.append((self.now, "wave"))

    @sense
    def sight(self):
        return self.sees


@pytest.fixture
def run(serve, tmp_path):
    """Plays a goal. Gives each start as (tick, action), and what the agent foresaw."""
    (tmp_path / "walker.asl").write_text(MIND)
    server = serve(minds=tmp_path)

    def run(goal, body, **options):
        foreseen = set()
        with World("street", [Walker], server.url, **options) as world:
            ann = world.spawn("ann", "walker", body)
            ann.add_goal(goal)
            for _ in range(20):
                # Answers come in order, so all have come when this one has.
                ann.ask("true")
                server.process.send_signal(signal.SIGSTOP)
                os.waitpid(server.process.pid, os.WUNTRACED)
                for _ in range(DELAY):
                    body.now += 1
                    world.step(1 / 60)
                    foreseen.add(str(ann.next_action))
                server.process.send_signal(signal.SIGCONT)
        return body.starts, foreseen - {"None"}

    return run


def idle_ticks(starts):
    walks = [tick for tick, action in starts if action.startswith("walk")]
    assert len(walks) > 3
    return {later - earlier - WALK for earlier, later in pairwise(walks)}


def test_walks_join_up(run):
    starts, foreseen = run("pace", Walker())
    assert (idle_ticks(starts), foreseen) == ({0}, {"walk(on)"})


def test_they_do_so_through_atomic_actions(run):
    starts, foreseen = run("greet", Walker())
    assert (idle_ticks(starts), foreseen) == ({0}, {"wave"})
    assert [action for _, action in starts[:7]] == ["walk(on)", "wave", "wave"] * 2 + ["walk(on)"]


def test_it_can_be_turned_off(run):
    starts, foreseen = run("pace", Walker(), anticipate=False)
    assert min(idle_ticks(starts)) > 0
    assert not foreseen


@pytest.mark.parametrize(
    ("sees", "then", "is_at_once"), [(["clear", "bird"], "walk(road)", True), ([], "walk(home)", False)]
)
def test_a_guess_runs_unless_the_success_changes_what_it_depends_on(run, sees, then, is_at_once):
    body = Walker()
    body.sees_at_the_end = sees
    [(first, _), (second, action)], foreseen = run("cross", body)
    assert (foreseen, action, second == first + WALK) == ({"walk(road)"}, then, is_at_once)
