"""Takes the pictures in docs/ from the real program. Run by `scripts/pictures`."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

DOCS = Path(__file__).resolve().parents[1] / "docs"


@dataclass
class Shot:
    """A scenario, the part of it to show, and the moment to catch."""

    scenario: str
    centre: list[float]
    # Pixels to the metre.
    scale: float
    # JavaScript that gives the character to select, once the moment has come.
    star: str


SHOTS = [
    Shot("dog-world", [19.6, 8.4], 43, "shown.length > 3 && apart && doing('flee') && doing('wag') && doing('bark')"),
]

CATCH = """async ({ centre, scale }) => {
    const { app } = await import("/main.js");
    const { within } = await import("/maths.js");
    const frame = () => new Promise(requestAnimationFrame);
    while (!app.world?.cast.scene) await frame();
    const { camera, link, world: { cast } } = app;
    Object.assign(camera, { centre, scale, fitted: false });
    link.send({ type: "speed", speed: 4 });
    for (const start = Date.now(); Date.now() - start < 400_000; await frame()) {
        const shown = [...cast.figures.values()].filter(({ at }) => within(camera.view, [at[0], at[1] - 0.7], -1.8));
        const gap = (a, b) => Math.hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]);
        const apart = shown.every((a) => shown.every((b) => a === b || gap(a, b) > 2));
        const doing = (pose) => shown.find((figure) => figure.wanted.includes(pose) && figure.pose(pose) > 0.5);
        const star = %s;
        if (!star) {
            if (app.pace.paused) link.send({ type: "pause", paused: false });
            continue;
        }
        // The world may have moved on by the time that it pauses, so only a moment that lasted is taken.
        if (app.pace.paused && cast.settled) {
            app.select(star.agent.id);
            link.send({ type: "speed", speed: 1 });
            while (app.pace.speed !== 1 || app.world.stage.restless) await frame();
            return;
        }
        link.send({ type: "pause", paused: true });
        while (!cast.settled) await frame();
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
                page.evaluate(CATCH % shot.star, asdict(shot))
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
