"""The page's drawings, against the lists that the world is given."""

import math
import re

import pytest
from viewer import ROOT

SOURCE = (ROOT / "sim-world/src/viewer/looks.rs").read_text()
LOOKS = {name: re.findall(r'"(\w+)"', names) for name, names in re.findall(r"const (\w+): [^=]+=([^;]+);", SOURCE)}

# `picture` gives what a drawing looks like, as text.
STUDIO = """
    const files = ["art/pen", "art/bodies", "art/objects", "art/scenery", "figure", "sight"];
    const art = Object.assign({}, ...(await Promise.all(files.map((file) => import(`/${file}.js`)))));
    const look = (name) => ({ name, colour: null });
    const picture = (draw) => {
        const canvas = Object.assign(document.createElement("canvas"), { width: 200, height: 200 });
        const pen = new art.Pen(canvas.getContext("2d"));
        pen.at({ x: 100, y: 150, scale: 0.45 }, () => draw(pen));
        return canvas.toDataURL();
    };
    const body = (name, agent = {}, change = () => {}) => {
        const figure = art.model({ id: 1, look: look(name), ...agent });
        change(figure);
        return picture((pen) => art.drawFigure(pen, figure));
    };
    const posing = (pose) => ({ actions: [{ text: pose, pose, progress: null }] });
    const item = (name, ...states) => ({ name, look: look(name), states });
    const thing = (...words) => picture((pen) => art.drawLying(pen, item(...words)));
"""


@pytest.fixture
def studio(dogs):
    return lambda expression: dogs.page.evaluate(f"async () => {{ {STUDIO} return {expression}; }}")


def assert_all_differ(names, pictures):
    twins = [name for name, picture in zip(names, pictures, strict=True) if pictures.count(picture) > 1]
    assert twins == []


def test_the_page_and_the_world_know_the_same_names(studio):
    known = studio("""({
        BODIES: [...art.BODIES.keys()], OBJECTS: Object.keys(art.OBJECTS), SCENERY: Object.keys(art.SCENERY),
        POSES: art.POSES,
    })""")
    assert {sort: sorted(names) for sort, names in known.items()} == {sort: sorted(LOOKS[sort]) for sort in known}


def test_the_manual_lists_every_name():
    manual = (ROOT / "docs/viewer.md").read_text()
    assert [name for names in LOOKS.values() for name in names if f"`{name}`" not in manual] == []


def test_every_look_and_state_has_a_drawing_of_its_own(studio):
    bodies = [name for name in LOOKS["BODIES"] if name != "dog"] + ["constructor"]
    assert_all_differ(bodies, studio(f"{bodies}.map((name) => body(name))"))
    objects = [*LOOKS["OBJECTS"], "constructor"]
    assert_all_differ(objects, studio(f"{objects}.map((name) => thing(name))"))
    shows = f"(state) => {objects}.some((name) => thing(name, state) !== thing(name))"
    assert studio(f"{LOOKS['STATES']}.filter({shows})") == LOOKS["STATES"]


def test_all_scenery_is_drawn_in_any_shape_and_size(studio):
    shapes = [
        {"type": "circle", "centre": [0, 0], "radius": 0.01},
        {"type": "circle", "centre": [0, 0], "radius": 1.5},
        {"type": "rect", "min": [-0.1, -40], "max": [0.1, 40]},
        {"type": "rect", "min": [-30, -20], "max": [30, 20]},
    ]
    blank = studio(f"""{[*LOOKS["SCENERY"], "constructor"]}.filter((name) => {shapes}.some((shape) =>
        ["places", "obstacles"].some((sort) => {{
            const plan = art.planScenery({{ places: [], obstacles: [], [sort]: [{{ look: look(name), shape }}] }});
            const pieces = [...plan.floors, ...plan.standing.slice(0, 5)];
            const draw = (pen, {{ at, draw }}) => pen.at({{ x: 100 * at[0], y: 100 * at[1] }}, () => draw(pen, 0));
            return picture((pen) => pieces.forEach((piece) => draw(pen, piece))) === picture(() => {{}});
        }})))""")
    assert blank == []


def test_legs_walk_tails_wag_and_every_pose_shows(studio):
    for name in ["dog", "person"]:
        steps = studio(
            f"[0, 1.5].map((gait) => body({name!r}, {{}}, (it) => Object.assign(it, {{ stride: 1, gait }})))"
        )
        assert steps[0] != steps[1]
    shown = f"""{LOOKS["POSES"]}.filter((pose) =>
        ["dog", "person"].some((name) => body(name, posing(pose)) !== body(name)))"""
    assert studio(shown) == [pose for pose in LOOKS["POSES"] if pose != "walk"]
    assert studio("body('person', posing('juggle')) === body('person', posing('work'))")


@pytest.mark.parametrize("name", ["dog", "person"])
def test_each_emotion_has_its_face_once_its_threshold_holds(studio, name):
    emotions = ["boredom", "fear", "anger", "joy", "sadness", "hunger", "fatigue"]
    feeling = (
        "(name, holds) => ({ emotions: [{ name, level: 0.5, thresholds: [{ above: true, level: 0.5, holds }] }] })"
    )
    assert_all_differ(emotions, studio(f"{emotions}.map((it) => body({name!r}, ({feeling})(it, true)))"))
    below = f"art.model({{ id: 1, look: look({name!r}), ...({feeling})('fear', false) }}).expression"
    assert studio(below) == "calm"
    about = f"art.model({{ id: 1, look: look({name!r}), ...({feeling})('anger(bob)', true) }}).expression"
    assert studio(about) == "angry"


def test_each_hand_and_the_bag_show_what_is_in_them(studio):
    loads = [
        "{ hands: [null, null], bag: [] }",
        "{ hands: [item('axe'), null], bag: [] }",
        "{ hands: [item('axe', 'blunt'), null], bag: [] }",
        "{ hands: [item('axe'), item('sword')], bag: [] }",
        "{ hands: [item('axe'), item('spoon')], bag: [] }",
        "{ hands: [null, null], bag: [item('axe')] }",
    ]
    assert_all_differ(loads, studio(f"[{', '.join(loads)}].map((load) => body('person', load))"))


def test_a_sight_cone_ends_at_what_blocks_it(studio):
    def reach(shape, blocks="true"):
        obstacles = f"[{{ shape: {shape}, blocks_sight: {blocks} }}]"
        rim = studio(f"art.sightCone([0, 0], 0, {{ sight: 10, sight_angle: 2 }}, {obstacles})")
        return [math.hypot(*point) for point in (rim[0], rim[len(rim) // 2], rim[-1])]

    rock, wall = {"type": "circle", "centre": [5, 0], "radius": 1}, {"type": "rect", "min": [3, -1], "max": [4, 9]}
    assert reach(rock) == pytest.approx([10, 4, 10])
    assert reach(rock, blocks="false") == pytest.approx([10, 10, 10])
    assert reach({**rock, "centre": [-5, 0]}) == pytest.approx([10, 10, 10])
    assert reach(wall) == pytest.approx([10, 3, 3 / math.cos(1)])
