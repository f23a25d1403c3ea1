"""People, crowds, and worlds that users write."""

import shutil

import pytest
from playwright.sync_api import expect
from viewer import ROOT, WORLDS

MARKUP = "<img src=x><b>bold</b>"


@pytest.mark.parametrize("scenario", sorted(file.parent.name for file in ROOT.glob("scenarios/*/world.toml")))
def test_every_built_in_scenario_plays_with_looks_that_the_page_knows(watch, scenario):
    viewer = watch(scenario)
    viewer.ask("app.link.send({ type: 'speed', speed: 8 })")
    viewer.until("scene.time > 5")
    unknown = viewer.ask("""(async () => {
        const { BODIES } = await import("/art/bodies.js");
        const { OBJECTS } = await import("/art/objects.js");
        const { SCENERY } = await import("/art/scenery.js");
        const { places, obstacles } = world.cast.layout;
        const carried = scene.agents.flatMap(({ hands, bag }) => [...hands, ...(bag ?? [])]).filter(Boolean);
        return [
            ...scene.agents.filter(({ look }) => !BODIES.has(look.name)),
            ...[...scene.objects, ...carried].filter(({ look }) => !OBJECTS[look.name]),
            ...[...places, ...obstacles].filter(({ look }) => !SCENERY[look.name]),
        ].map(({ look }) => look.name);
    })()""")
    assert unknown == []


def test_a_person_shows_hands_bag_behavior_and_phase(watch):
    viewer = watch(WORLDS / "workshop")
    viewer.select("smith")
    details = viewer.page.locator(".details")
    expect(details.locator(".holding .thing")).to_have_text(["axe1 (blunt)", "empty"])
    expect(details.locator(".bag .thing")).to_have_text(["gizmo1"])
    expect(details.locator(".behavior code")).to_have_text("hone")
    expect(details.locator(".phase.current")).to_have_text("execute")
    expect(details.locator(".phase")).to_have_count(9)


def test_markup_in_a_world_stays_text(watch, tmp_path):
    viewer = watch(shutil.copytree(WORLDS / "workshop", tmp_path / "<i>name"))
    viewer.select("smith")
    expect(viewer.page.get_by_role("heading")).to_have_text("<i>name")
    expect(viewer.page.locator("#about")).to_have_text(MARKUP)
    viewer.until(f"named('oddity').agent.speech === {MARKUP!r}")
    viewer.ask(f"app.link.send({{ type: 'drop', kind: {MARKUP!r}, at: [1, 1] }})")
    expect(viewer.page.get_by_role("alert")).to_contain_text(MARKUP)
    # A world's own names are too plain to hold markup, but those of a mind are not.
    viewer.pause()
    viewer.ask(f"""(() => {{
        const [text, smith] = [{MARKUP!r}, named("smith").agent];
        Object.assign(smith, {{ name: text, kind: text, behavior: text, phase: text }});
        smith.actions = [{{ text, pose: text, progress: null }}];
        smith.emotions = [{{ name: text, level: 0, thresholds: [{{ belief: text, level: 1, until: 1 }}] }}];
        smith.bag = [{{ name: text, look: {{ name: text, colour: text }}, states: [text] }}];
        app.select(smith.id);
    }})()""")
    for part in [".name", ".doing", ".kind", ".behavior", ".action", ".emotion", ".belief", ".bag"]:
        expect(viewer.page.locator(part).first).to_contain_text(MARKUP)
    expect(viewer.page.locator("img, i, b:not(.belief > b)")).to_have_count(0)


def test_night_falls_and_day_returns(watch):
    viewer = watch(WORLDS / "workshop")
    green = "app.canvas.getContext('2d').getImageData(camera.width * 0.9, camera.height / 2, 1, 1).data[1]"
    viewer.until(f"world.cast.light < 0.2 && {green} < 140")
    expect(viewer.page.locator("#time")).to_contain_text("Night")
    viewer.until(f"world.cast.light > 0.9 && {green} > 180")


def test_of_a_crowd_only_those_in_view_are_drawn_and_only_some_are_listed(watch):
    viewer = watch(WORLDS / "crowd")
    assert viewer.ask("world.stage.drawn") == 400
    expect(viewer.page.locator(".card")).to_have_count(24)
    expect(viewer.page.locator("#more")).to_have_text("and 376 more")
    for _ in range(5):
        viewer.press("Zoom in")
    viewer.until("world.stage.drawn > 0 && world.stage.drawn < 100")
    viewer.ask("app.select(figures.at(-1).agent.id)")
    expect(viewer.page.locator(".card:has(.details) .name")).to_have_text("dog400")
