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
    # JavaScript that finds the character to select, once the moment has come.
    star: str


SHOTS = [
    Shot("dog-world", "doing('flee') && doing('wag') && doing('bark')"),
]

CATCH = """async () => {
    const { app } = await import("/main.js");
    const frame = () => new Promise(requestAnimationFrame);
    const doing = (pose) => [...app.world.cast.figures.values()].find((figure) => figure.wanted.includes(pose));
    for (const start = Date.now(); Date.now() - start < 300_000; await frame()) {
        const scene = app.world?.cast.scene;
        const star = scene && (%s);
        if (!star) continue;
        app.link.send({ type: "pause", paused: true });
        app.select(star.agent.id);
        while (!app.world.cast.settled) await frame();
        return app.link.send({ type: "speed", speed: 1 });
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
                page.evaluate(CATCH % shot.star)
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
