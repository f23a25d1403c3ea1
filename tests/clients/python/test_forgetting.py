"""Dormant minds, which a load has brought and no spawn has taken."""

import pytest

from mindwire import World

MINDS = {"pup.asl": "+!learn <- +wise. +!boast : wise."}


@pytest.fixture
def save():
    with World("w", minds=MINDS) as world:
        for name in ["rex", "pip"]:
            world.spawn(name, "pup").add_goal("learn")
        world.lockstep(0.1)
        return world.save()


def the_wise(world):
    goals = {name: world.spawn(name, "pup").add_goal("boast") for name in ["rex", "pip"]}
    world.lockstep(0.1)
    return [name for name, goal in goals.items() if goal.outcome == "succeeded"]


@pytest.mark.parametrize("ticks", [0, 2])
@pytest.mark.parametrize(("forget", "wise"), [(lambda world: world.forget("rex"), ["pip"]), (World.forget_all, [])])
def test_a_forgotten_mind_starts_afresh(save, ticks, forget, wise):
    with World("w", minds=MINDS) as world:
        world.load(save)
        for _ in range(ticks):
            world.lockstep(0.1)
        forget(world)
        assert the_wise(world) == wise


def test_a_forget_does_not_reach_the_minds_of_a_later_load(save):
    with World("w", minds=MINDS) as world:
        world.forget("rex"), world.forget_all()
        world.load(save)
        assert the_wise(world) == ["rex", "pip"]
