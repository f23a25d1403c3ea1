"""What Dog World shows."""

import pytest
from playwright.sync_api import expect


def test_dogs_bark_flee_eat_and_wag_and_their_faces_show_it(watch):
    dogs = watch("dog-world")
    dogs.ask("app.link.send({ type: 'speed', speed: 4 })")
    wanted = ["bark angry", "flee afraid", "wag happy", "eat"]
    dogs.until(f"""(() => {{
        const seen = (window.seen ??= new Set());
        for (const figure of figures) {{
            for (const [pose, weight] of figure.poses) {{
                if (weight > 0.5) seen.add(pose).add(`${{pose}} ${{figure.expression}}`);
            }}
        }}
        return {wanted}.every((sight) => seen.has(sight));
    }})()""")


def test_a_dog_glides_and_its_legs_move_between_two_ticks(watch):
    dogs = watch("dog-world")
    dogs.ask("app.link.send({ type: 'speed', speed: 0.1 })")
    dogs.until("""figures.some((figure) => {
        const before = figure.noted;
        figure.noted = { tick: scene.tick, x: figure.at[0], gait: figure.gait };
        return before?.tick === scene.tick && before.x !== figure.at[0] && before.gait < figure.gait;
    })""")


def test_selecting_a_dog_shows_what_it_does_and_its_bars_with_their_thresholds(dogs):
    dogs.select("rex")
    rex, details = dogs.ask("named('rex').agent"), dogs.page.locator(".details")
    expect(details.locator(".action")).to_have_text([action["text"] for action in rex["actions"]])
    assert {emotion["name"] for emotion in rex["emotions"]} == {"hunger", "aggression", "fear"}
    for emotion, gauge in zip(rex["emotions"], details.locator(".gauge").all(), strict=True):
        expect(gauge.locator(".emotion")).to_have_text(emotion["name"])
        assert float(gauge.locator(".level").inner_text()) == pytest.approx(emotion["level"], abs=0.006)
        holding = [threshold["belief"] for threshold in emotion["thresholds"] if threshold["holds"]]
        expect(gauge.locator(".belief.holds b")).to_have_text(holding)
        bar = gauge.locator(".bar").bounding_box()
        marks = [(mark.bounding_box()["x"] + 1 - bar["x"]) / bar["width"] for mark in gauge.locator(".mark").all()]
        assert marks == pytest.approx([threshold["level"] for threshold in emotion["thresholds"]], abs=0.01)
    dogs.page.keyboard.press("Escape")
    expect(details).to_have_count(0)


@pytest.mark.parametrize("layer", ["Senses", "Bars", "Names"])
def test_each_layer_comes_and_goes(dogs, layer):
    for _ in range(2):
        dogs.until("!world.stage.restless && (window.before = app.canvas.toDataURL()) !== ''")
        dogs.press(layer)
        dogs.until("app.canvas.toDataURL() !== window.before")


def test_name_tags_make_way_for_each_other_and_for_faces(dogs):
    overlaps = dogs.ask("""(async () => {
        const [{ Tags }, { overlap }] = await Promise.all([import("/tags.js"), import("/maths.js")]);
        const body = (left, top) => ({ left, top, right: left + 50, bottom: top + 40 });
        const bodies = [body(200, 200), body(255, 205), body(225, 250)];
        const tags = bodies.map((body, id) => ({ id, body, width: 70, height: 22 }));
        const boxes = new Tags().place(tags, [], { left: 0, top: 0, right: 500, bottom: 500 }, 0);
        return boxes.map((box) => [...bodies, ...boxes].filter((other) => other !== box && overlap(box, other)).length);
    })()""")
    assert overlaps == [0, 0, 0]
