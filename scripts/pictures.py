"""Takes the pictures in docs/ from the real program. Run by `scripts/pictures`."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

DOCS = Path(__file__).resolve().parents[1] / "docs"


@dataclass
class Shot:
    """A scenario, and the moment to catch."""

    scenario: str
    # Pixels to the metre. The moment comes only while every character fits in the view.
    scale: float
    # JavaScript that gives the character to select, once the moment has come.
    star: str
    # Metres that any two characters must be apart.
    apart: float = 2.2


SHOTS = [
    Shot("dog-world", 33, "doing('flee') && doing('wag') && doing('eat') && doing('bark', 'rex')"),
    Shot("village", 20.8, "cast.light === 1 && cast.scene.time > 25 && doing('water') && doing('chop')"),
    Shot("tavern", 25, "cast.light === 1 && doing('eat') && doing('talk') && doing('throw')", apart=0),
    Shot("bakery", 24, "doing('sharpen', 'bea')", apart=0),
]

CATCH = """async ([scale, least]) => {
    const { app } = await import("/main.js");
    const { clamp } = await import("/maths.js");
    const frame = () => new Promise(requestAnimationFrame);
    while (!app.world?.cast.scene) await frame();
    const { camera, link, world: { cast, stage } } = app;
    const view = [camera.width / scale, camera.height / scale];
    // The search goes faster without drawing.
    stage.draw = () => {};
    app.dock.follow = () => {};
    link.send({ type: "speed", speed: 16 });
    for (const start = Date.now(); Date.now() - start < 240_000; await frame()) {
        const figures = [...cast.figures.values()];
        const gap = ({ agent: a }, { agent: b }) => Math.hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]);
        const apart = figures.every((a) => figures.every((b) => a === b || gap(a, b) > least));
        const spans = [0, 1].map((axis) => figures.map(({ agent }) => agent.at[axis]).sort((a, b) => a - b));
        const fits = spans.every((span, axis) => span.at(-1) - span[0] < view[axis] - 6);
        const doing = (pose, name) =>
            figures.find(({ wanted, agent }) => wanted.includes(pose) && (name ?? agent.name) === agent.name);
        const star = apart && fits && (%s);
        if (!star) continue;
        cast.retarget = () => {};
        delete stage.draw;
        const inside = (at, half, end) => (2 * half > end ? end / 2 - 0.5 : clamp(at, half - 0.5, end + 0.5 - half));
        const { size } = cast.layout;
        const centre = spans.map((span, n) => inside((span[0] + span.at(-1) - n) / 2, view[n] / 2, size[n]));
        Object.assign(camera, { centre, scale, fitted: false });
        app.select(star.agent.id);
        link.send({ type: "speed", speed: 1 });
        while (!cast.settled || stage.restless) await frame();
        return;
    }
    throw new Error("the moment never came");
}"""

OVERLOOK = """async () => {
    const { app } = await import("/main.js");
    const until = async (holds) => { while (!holds()) await new Promise(requestAnimationFrame); };
    await until(() => app.world?.cast.scene);
    const { camera, link, world: { cast, stage } } = app;
    Object.assign(camera, { scale: 9, fitted: false });
    await until(() => cast.scene.tick > 100);
    link.send({ type: "pause", paused: true });
    await until(() => !cast.swarm && cast.settled && !stage.restless);
}"""


@contextmanager
def running(mindwire: str, scenario: str, *flags: str) -> Iterator[list[str]]:
    """Runs a scenario, and gives the addresses of its viewer and its inspector."""
    command = [mindwire, "run", scenario, "--viewer", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as world:
        try:
            addresses = re.findall(r"http://\S+", "".join(islice(world.stdout or [], 2)))
            if len(addresses) < 2:
                sys.exit(f"{scenario} did not start")
            yield addresses
        finally:
            world.terminate()


def take(browser: Browser, mindwire: str, shot: Shot) -> None:
    """Writes docs/SCENARIO.png."""
    with (
        running(mindwire, shot.scenario) as (viewer, _),
        browser.new_page(viewport={"width": 1280, "height": 760}, device_scale_factor=1.5) as page,
    ):
        page.goto(viewer)
        page.evaluate(CATCH % shot.star, [shot.scale, shot.apart])
        keep(page, shot.scenario)


def take_crowd(browser: Browser, mindwire: str) -> None:
    """Writes docs/crowd.png."""
    with (
        running(mindwire, "crowd", "--dogs", "10000") as (viewer, _),
        browser.new_page(viewport={"width": 1280, "height": 760}, device_scale_factor=1.25) as page,
    ):
        page.goto(viewer)
        page.evaluate(OVERLOOK)
        keep(page, "crowd")


def hold_the_fight(inspector: str) -> str:
    """Holds woodcutter-warrior between two blows, and gives the world's id."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(method: str, **request: object) -> Any:
        with direct.open(f"{inspector}/inspect/{method}", json.dumps(request).encode()) as response:
            return json.load(response)

    def wait_for_world(state: str) -> str:
        for _ in range(2400):
            for world in call("ListWorlds")["worlds"]:
                if world[state]:
                    return str(world["id"])
            time.sleep(0.05)
        sys.exit(f"the world was never {state}")

    world = wait_for_world("agents")
    fight = call("SetBreakpoint", world=world, breakpoint={"phase": "execute", "behavior": "fight"})
    wait_for_world("held")
    call("ClearBreakpoint", world=world, id=fight["breakpoint"]["id"])
    for _ in range(45):
        call("Resume", world=world, step=True)
        wait_for_world("held")
    call("SetBreakpoint", world=world, breakpoint={"file": "lumberjack.asl", "line": 16})
    return world


def take_inspector(browser: Browser, mindwire: str) -> None:
    """Writes docs/inspector.png."""
    with running(mindwire, "woodcutter-warrior", "--lockstep") as (_, inspector):
        world = hold_the_fight(inspector)
        with browser.new_page(viewport={"width": 1440, "height": 790}, device_scale_factor=1.5) as page:
            page.goto(f"{inspector}/#world={world}&agent=ulf")
            page.evaluate("async () => { (await import('/main.js')).app.timeline.spanMs = 20_000; }")
            page.get_by_text("20 s", exact=True).wait_for()
            page.get_by_role("link", name="ulf fight").wait_for()
            keep(page, "inspector")


def keep(page: Page, name: str) -> None:
    """Writes what the page shows to docs/NAME.png."""
    picture = DOCS / f"{name}.png"
    page.screenshot(path=picture)
    subprocess.run(["pngquant", "--force", "--strip", "--nofs", "--speed=1", "--ext=.png", picture], check=True)
    print(f"{picture.name}: {picture.stat().st_size // 1024} KB")


def main(mindwire: str, *names: str) -> None:
    """Takes the pictures of these names, or all."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        for shot in SHOTS:
            if not names or shot.scenario in names:
                take(browser, mindwire, shot)
        if not names or "crowd" in names:
            take_crowd(browser, mindwire)
        if not names or "inspector" in names:
            take_inspector(browser, mindwire)


if __name__ == "__main__":
    main(*sys.argv[1:])
