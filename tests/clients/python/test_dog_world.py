"""The 3D example, with the 2D world's own dog.asl."""

import json
import subprocess
import sys
from collections import Counter

import pytest
from dog import Dog
from game import Game
from harness import PATIENCE, ROOT
from make_dog import MODEL, make_dog
from panda3d.core import Filename, Loader, NodePath, PNMImage, Point3
from tokens import RADIUS

from mindwire import Term, World

EXAMPLE = ROOT / "clients/python/examples/dog_world"


def test_one_command_runs_it_offscreen_and_the_dogs_eat_bark_and_flee(tmp_path):
    def run(name):
        command = [sys.executable, EXAMPLE, "--offscreen", "--seconds", "20"]
        command += ["--trace", tmp_path / f"{name}.jsonl", "--screenshot", tmp_path / f"{name}.png"]
        environment = {"PYTHONPATH": str(ROOT / "clients/python/src"), "PYTHONHASHSEED": name}
        subprocess.run(command, env=environment, cwd=tmp_path, check=True, timeout=2 * PATIENCE)
        return [json.loads(line) for line in (tmp_path / f"{name}.jsonl").read_text().splitlines()]

    trace = run("1")
    done = Counter(Term.parse(line["action"]).name for line in trace if line["kind"] == "succeeded")
    assert done["eat"] >= 5
    assert done["bark"] >= 3
    assert done["run_from"] >= 1
    assert any(line.get("action") == "wag" for line in trace)
    assert not [line for line in trace if line["kind"] == "fault" or line.get("reason") == "error"]
    assert run("2") == trace

    picture = PNMImage(Filename(tmp_path / "1.png"))
    pixels = [picture.get_xel(x, y) for x in range(0, 1280, 8) for y in range(0, 720, 8)]
    assert sum(green > red > blue for red, green, blue in pixels) > len(pixels) / 3, "the lawn"
    assert sum(blue > green > red + 0.2 for red, green, blue in pixels) > 100, "the pond"


class Scene:
    """The yard with only some of its dogs, and no food."""

    def __init__(self, url, **places):
        self.trace = []
        self.world = World("yard", [Dog], url, trace=self.trace.append)
        self.game = Game(self.world, seed=1)
        self.game.bowls_kept = 0
        self.things = self.game.yard.things
        for thing in list(self.things.values()):
            if thing.name in places:
                x, y, heading = places[thing.name]
                thing.node.set_pos_hpr((x, y, 0), (heading, 0, 0))
            elif thing.kind != "player":
                self.game.yard.remove(thing)
                if thing.kind == "dog":
                    self.game.dogs.remove(thing)
                    self.world.despawn(self.world.agents[thing.name])

    def run(self, seconds):
        for _ in range(round(seconds * 20)):
            self.game.tick(0.05, lockstep=True)
            assert all(self.game.yard.room(dog.position) > RADIUS - 0.05 for dog in self.game.dogs)

    def endings(self, action):
        lines = [line for line in self.trace if line.get("action") == action and line["kind"] != "start"]
        return [line.get("reason", line["kind"]) for line in lines]


@pytest.fixture
def scene(serve):
    scenes = []

    def scene(**places):
        scenes.append(Scene(serve(minds=ROOT / "scenarios/dog-world").url, **places))
        return scenes[-1]

    yield scene
    for scene in scenes:
        scene.world.close()


@pytest.mark.parametrize(
    ("rex", "otto", "seen", "ending"),
    [((1, 2, 0), (1, 5.2, 180), [], "hidden"), ((-3, 2, 0), (-3, 5.2, 180), ["see(otto,dog)"], "succeeded")],
)
def test_the_hedge_stops_a_ray_but_no_smell(scene, rex, otto, seen, ending):
    yard = scene(rex=rex, otto=otto)
    assert yard.things["rex"].smell() == [Term("smell", "otto", "dog")]
    assert list(map(str, yard.things["rex"].sight())) == seen
    yard.run(1)
    assert yard.endings("bark(otto)")[0] == ending


def test_actions_turn_motion_paths_on_and_the_neutral_pose_returns(scene):
    yard = scene(luna=(0, 0, 0), otto=(2, 0, 0))
    figure = yard.things["luna"].figure
    poses = lambda name: [tuple(joint.get_hpr()) for joint in figure.node.find_all_matches(f"**/{name}")]  # noqa: E731
    neutral = poses("=motions")
    legs, tails = set(), set()
    for _ in range(10):
        yard.run(0.05)
        legs.add(poses("leg")[0])
        tails.add(poses("tail")[0])
    assert set(figure.motions) == {"walk", "wag"}
    assert min(len(legs), len(tails)) > 3
    yard.world.agents["luna"].drop_goals("live")
    yard.world.agents["luna"].drop_goals("greet")
    yard.run(0.5)
    assert [line["kind"] for line in yard.trace if line["agent"] == "luna" and "action" in line][2:] == [
        "cancelled"
    ] * 2
    assert poses("=motions") == neutral


def test_a_dog_walks_round_the_hedge_to_the_players_food(scene):
    yard = scene(biscuit=(2.4, 2.2, 0))
    assert yard.game.drop_food(Point3(6.8, -3.2, 0)) is None, "in the pond"
    bowl = yard.game.drop_food(Point3(2.2, 5.4, 0))
    yard.run(10)
    assert yard.endings(f"eat({bowl.name})") == ["succeeded"] * 3
    assert bowl.name not in yard.things


def test_the_player_barks_and_a_timid_dog_flees_while_a_fierce_one_answers(scene):
    yard = scene(pip=(-4, -1, 0), rex=(2, -1, 0))
    yard.game.bark(Point3(-1, -1, 0))
    yard.game.bark(Point3(-1, -1, 0))
    yard.run(2)
    assert yard.endings("run_from(player)") == ["succeeded"]
    assert yard.things["pip"].distance(yard.game.player) > 6
    assert yard.endings("bark(player)")[0] == "succeeded"


def test_the_model_file_is_what_make_dog_builds():
    def describe(model):
        parts = model.find_all_matches("**")
        return [
            (part.name, part.get_tag("motions"), str(part.get_transform()), str(part.get_state())) for part in parts
        ]

    loaded = NodePath(Loader.get_global_ptr().load_sync(Filename(MODEL))).find("**/body")
    assert describe(loaded) == describe(make_dog().find("**/body")), "run make_dog.py"
