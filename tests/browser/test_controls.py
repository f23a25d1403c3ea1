"""Pause, step, speed, clicks and the camera."""

import math

import pytest
from playwright.sync_api import expect


def test_a_paused_world_moves_by_one_tick_for_each_step_and_then_plays_on(dogs):
    tick = dogs.ask("scene.tick")
    dogs.press("Step")
    dogs.page.keyboard.press(".")
    dogs.until(f"scene.tick > {tick} && world.cast.settled")
    expect(dogs.page.locator("#tick")).to_have_text(str(tick + 2))
    dogs.page.keyboard.press(" ")
    dogs.until(f"scene.tick > {tick + 10}")


def test_every_page_shows_the_speed_that_one_of_them_sets(start, visit):
    _, address = start("mindwire", "run", "--viewer", "0")
    first, second = visit(address), visit(address)
    first.press("Slower")
    expect(second.page.locator("#speed")).to_have_text("0.5\N{MULTIPLICATION SIGN}")
    for speed in [1, 2, 4]:
        second.page.keyboard.press("]")
        second.until(f"app.pace.speed === {speed}")
    expect(first.page.locator("#speed")).to_have_text("4\N{MULTIPLICATION SIGN}")


def test_a_click_drops_food_where_it_points(dogs):
    spot, before = dogs.lonely_spot(), dogs.ask("scene.objects.map((object) => object.id)")
    dogs.click(spot)
    food = dogs.until(f"scene.objects.find((object) => !{before}.includes(object.id))")
    assert food["look"]["name"] == "food"
    assert math.dist(food["at"], spot) < 0.3


@pytest.mark.parametrize("how", ["button", "shift"])
def test_a_click_adds_a_dog_that_has_a_mind(dogs, how):
    spot, before = dogs.lonely_spot(), dogs.ask("scene.agents.map((agent) => agent.id)")
    dogs.press("add dog") if how == "button" else dogs.page.keyboard.down("Shift")
    dogs.click(spot)
    dog = dogs.until(f"scene.agents.find((agent) => !{before}.includes(agent.id))")
    assert math.dist(dog["at"], spot) < 0.3
    expect(dogs.page.locator(".card")).to_have_count(len(before) + 1)
    dogs.press("Pause")
    dogs.until(f"named({dog['name']!r}).agent.actions.length && named({dog['name']!r}).agent.emotions.length")


def test_a_refused_control_is_explained(dogs):
    dogs.ask("app.link.send({ type: 'drop', kind: 'piano', at: [1, 1] })")
    expect(dogs.page.get_by_role("alert")).to_have_text("this world does not offer `piano`")


def test_a_drag_pans_and_drops_nothing(dogs):
    spot, objects = dogs.lonely_spot(), dogs.ask("scene.objects.length")
    x, y = dogs.on_screen(spot)
    dogs.page.mouse.move(x, y)
    dogs.page.mouse.down()
    dogs.page.mouse.move(x + 40, y + 30, steps=4)
    dogs.page.mouse.up()
    assert dogs.on_screen(spot) == pytest.approx((x + 40, y + 30), abs=1)
    # The world takes controls in order, so a drop would show before this dog.
    agents = dogs.ask("scene.agents.length")
    dogs.press("add dog")
    dogs.click(spot)
    dogs.until(f"scene.agents.length > {agents}")
    assert dogs.ask("scene.objects.length") == objects


def test_the_wheel_zooms_round_the_pointer(dogs):
    scale, pointer = dogs.ask("camera.scale"), dogs.on_screen([10, 8])
    dogs.page.mouse.move(*pointer)
    dogs.page.mouse.wheel(0, -500)
    dogs.until(f"camera.scale > {1.5 * scale}")
    assert dogs.on_screen([10, 8]) == pytest.approx(pointer, abs=4)


def test_keys_pan_zoom_and_fit(dogs):
    (x, y), scale = dogs.ask("[camera.centre, camera.scale]")
    for key in ["+", "ArrowRight", "ArrowDown"]:
        dogs.page.keyboard.press(key)
    assert dogs.ask(f"camera.scale > {scale} && camera.centre[0] > {x} && camera.centre[1] > {y}")
    dogs.page.keyboard.press("0")
    assert dogs.ask("[camera.centre, camera.scale]") == [[x, y], scale]


def test_on_a_phone_everything_fits_a_tap_drops_and_a_pinch_zooms(watch):
    phone = watch("dog-world", viewport={"width": 380, "height": 720}, has_touch=True, device_scale_factor=2)
    phone.pause()
    for button in phone.page.locator("nav button").all():
        expect(button).to_be_in_viewport(ratio=1)
    objects, scale = phone.ask("[scene.objects.length, camera.scale]")
    phone.page.touchscreen.tap(*phone.on_screen(phone.lonely_spot()))
    phone.until(f"scene.objects.length === {objects + 1}")

    fingers = phone.page.context.new_cdp_session(phone.page)
    for event, apart in [("touchStart", 30), ("touchMove", 60), ("touchMove", 90)]:
        points = [{"x": 190 + side * apart, "y": 200} for side in (-1, 1)]
        fingers.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": points})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.until(f"Math.abs(camera.scale / {scale} - 3) < 0.1")


def test_the_camera_follows_the_selected_dog(dogs):
    dogs.select("rex")
    dogs.press("Follow")
    dogs.until("Math.abs(camera.centre[0] - named('rex').at[0]) < 0.01")
    dogs.page.keyboard.press("ArrowLeft")
    expect(dogs.page.get_by_role("button", name="Follow")).to_have_attribute("aria-pressed", "false")
