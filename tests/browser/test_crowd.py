"""The crowd scenario, of which a page is sent only what it has in view."""

import pytest
from playwright.sync_api import expect

DOGS = 3000


@pytest.fixture
def address(start):
    return start("mindwire", "run", "crowd", "--dogs", DOGS, "--viewer", "0")[1]


def go_near(viewer, centre):
    viewer.ask(f"void Object.assign(camera, {{ centre: {centre}, scale: 20, fitted: false }})")
    viewer.until(f"!scene.dots && scene.objects.some(({{ at }}) => Math.abs(at[0] - {centre[0]}) < 30)")


def test_from_afar_dogs_are_dots_and_one_can_be_picked_and_followed(address, visit):
    viewer = visit(address)
    viewer.pause()
    assert viewer.ask("[world.stage.drawn, scene.agents.length]") == [DOGS, 24]
    expect(viewer.page.locator("#more")).to_have_text("and 2,976 more")

    dog, _, x, y = viewer.ask("scene.dots.agents.slice(6000, 6004)")
    viewer.click([x / 10, y / 10])
    name = viewer.until(f"app.selected?.agent.id === {dog} && app.selected.agent.name")
    expect(viewer.page.locator(".card:has(.details) .name")).to_have_text(name)
    expect(viewer.page.frame_locator("#inspector").get_by_role("heading", level=1)).to_have_text(name)

    viewer.press("Follow")
    viewer.ask("camera.zoom(25)")
    viewer.until("!scene.dots && Math.abs(camera.centre[0] - app.selected.at[0]) < 1 && world.stage.drawn > 0")
    viewer.press("Pause")
    viewer.until(f"Math.hypot(app.selected.at[0] - {x / 10}, app.selected.at[1] - {y / 10}) > 1")


def test_each_page_gets_its_own_part_even_of_a_world_that_stands_still(address, visit):
    west, east = visit(address), visit(address)
    west.pause()
    for viewer, centre in [(west, [100, 200]), (east, [600, 300])]:
        go_near(viewer, centre)
    for viewer in [west, east]:
        offsets = viewer.ask("scene.agents.slice(24).map(({ at }) => Math.abs(at[0] - camera.centre[0]))")
        assert 10 < len(offsets) < 100
        assert max(offsets) < 60
        assert viewer.ask("world.stage.scenery.obstacles.length") > 7

    west.page.mouse.move(*west.on_screen([100, 200]))
    west.page.mouse.down()
    west.page.mouse.move(*west.on_screen([100, 190]), steps=3)
    west.page.mouse.up()
    west.until("scene.agents.some(({ at }) => at[1] > camera.view.bottom + 6) && world.cast.settled")
    west.select(west.ask("figures.find(({ at }) => Math.hypot(at[0] - 100, at[1] - 210) < 14).agent.name"))
