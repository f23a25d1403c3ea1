"""Takes the pictures in docs/ from the real program. Run by `scripts/pictures`."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

DOCS = Path(__file__).resolve().parents[1] / "docs"


@dataclass
class Shot:
    """A scenario, and the moment to catch."""

    scenario: str
    # Pixels to the metre. The moment comes only while every character fits in the view.
    scale: float
    # JavaScript that gives the character to select, once the moment has come.
    star: str


SHOTS = [
    Shot("dog-world", 33, "doing('flee') && doing('wag') && doing('eat') && doing('bark', 'rex')"),
    Shot("village", 20.8, "cast.light === 1 && cast.scene.time > 25 && doing('water') && doing('chop')"),
]

CATCH = """async (scale) => {
    const { app } = await import("/main.js");
    const { clamp } = await import("/maths.js");
    const frame = () => new Promise(requestAnimationFrame);
    while (!app.world?.cast.scene) await frame();
    const { camera, link, world: { cast, stage } } = app;
    const view = [camera.width / scale, camera.height / scale];
    // The search goes faster without drawing.
    stage.draw = () => {};
    link.send({ type: "speed", speed: 16 });
    for (const start = Date.now(); Date.now() - start < 240_000; await frame()) {
        const figures = [...cast.figures.values()];
        const gap = ({ agent: a }, { agent: b }) => Math.hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]);
        const apart = figures.every((a) => figures.every((b) => a === b || gap(a, b) > 2.2));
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


def take(browser: Browser, mindwire: str, shot: Shot) -> None:
    """Writes docs/SCENARIO.png."""
    picture = DOCS / f"{shot.scenario}.png"
    command = [mindwire, "run", shot.scenario, "--viewer", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as world:
        try:
            address = re.search(r"http://\S+", world.stdout.readline() if world.stdout else "")
            if not address:
                sys.exit(f"{shot.scenario} did not start")
            with browser.new_page(viewport={"width": 1280, "height": 760}, device_scale_factor=1.5) as page:
                page.goto(address[0])
                page.evaluate(CATCH % shot.star, shot.scale)
                page.screenshot(path=picture)
        finally:
            world.terminate()
    subprocess.run(["pngquant", "--force", "--strip", "--nofs", "--speed=1", "--ext=.png", picture], check=True)
    print(f"{picture.name}: {picture.stat().st_size // 1024} KB")


def main(mindwire: str, *scenarios: str) -> None:
    """Takes the pictures of these scenarios, or all."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        for shot in SHOTS:
            if not scenarios or shot.scenario in scenarios:
                take(browser, mindwire, shot)


if __name__ == "__main__":
    main(*sys.argv[1:])
