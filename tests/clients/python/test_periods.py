"""Senses with a period."""

import pytest
from porter import TICK

from mindwire import Term, World, sense


class Watcher:
    def __init__(self, world):
        self.world, self.looks, self.listens = world, [], 0

    @sense(every=0.25)
    def sight(self):
        self.looks.append(round(self.world.time / TICK))
        return [Term("looked", len(self.looks))]

    @sense()
    def hearing(self):
        self.listens += 1
        return [Term("listened", self.listens)]


def test_a_sense_with_a_period_takes_turns_and_keeps_its_percepts():
    with World("hotel", [Watcher], minds={"idle.asl": ""}) as world:
        watchers = [Watcher(world) for _ in range(10)]
        agents = [world.spawn(f"w{number}", "idle", body) for number, body in enumerate(watchers)]
        for count in range(1, 22):
            world.lockstep(TICK)
            assert agents[0].ask("looked(A) & listened(B)") == [{"A": len(watchers[0].looks), "B": count}]
    assert {watcher.looks[1] for watcher in watchers} == {2, 3, 4, 5, 6}
    for watcher in watchers:
        assert watcher.looks == [1, *range(watcher.looks[1], 22, 5)]


@pytest.mark.parametrize("every", [0, -1, float("nan"), float("inf"), "1s", True])
def test_a_period_is_a_positive_number(every):
    with pytest.raises((TypeError, ValueError), match="every is a number of seconds"):
        sense(every=every)


def test_a_period_has_a_name():
    with pytest.raises(TypeError, match=r"write @sense\(every=0\.25\)"):
        sense(0.25)
