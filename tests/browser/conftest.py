"""Starts worlds on free loopback ports, and opens them in headless Chromium."""

import os
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from viewer import PATIENCE, Viewer

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def programs():
    folder = os.environ.get("MINDWIRE_PROGRAMS")
    assert folder, "no programs: run scripts/check browser, or set MINDWIRE_PROGRAMS"
    return {name: Path(folder, name) for name in ("mindwire", "mind-server", "sim-world")}


@pytest.fixture
def start(programs):
    """Starts a program, and gives its process and the first address that it prints."""
    processes = []

    def start(program, *arguments):
        process = subprocess.Popen([programs[program], *map(str, arguments)], stdout=subprocess.PIPE)
        processes.append(process)
        assert select.select([process.stdout], [], [], PATIENCE)[0], f"{program} printed nothing"
        line = process.stdout.readline().decode()
        address = re.search(r"127\.0\.0\.1:\d+", line)
        assert address, f"{program} printed {line!r}"
        return process, address[0]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "no Chromium: run scripts/check browser, or set CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a viewer. The test fails if the page throws, logs an error, or asks any other server for anything."""
    contexts, faults = [], []

    def visit(address, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1100, "height": 700}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: is_fault(message) and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(f"http://{address}/") or faults.append(request.url))
        page.goto(f"http://{address}/")
        viewer = Viewer(page)
        viewer.until("scene && app.world.stage.drawn > 0")
        return viewer

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def is_fault(message):
    # The browser logs each call to a world that is away.
    return message.type == "error" and not message.text.startswith("WebSocket connection to")


@pytest.fixture
def watch(start, visit):
    """Runs a scenario with `mindwire run`, and opens its viewer."""
    return lambda scenario, **options: visit(start("mindwire", "run", scenario, "--viewer", "0")[1], **options)


@pytest.fixture
def dogs(watch):
    """Dog World, paused."""
    viewer = watch("dog-world")
    viewer.pause()
    return viewer
