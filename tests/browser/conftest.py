"""Starts worlds on free loopback ports, and opens them in headless Chromium."""

import os
import re
import select
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from inspector import Hosted, Inspector
from playwright.sync_api import expect, sync_playwright
from viewer import PATIENCE, Viewer

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def programs():
    folder = os.environ.get("MINDWIRE_PROGRAMS")
    assert folder, "no programs: run scripts/check browser, or set MINDWIRE_PROGRAMS"
    return {name: Path(folder, name) for name in ("mindwire", "mind-server", "sim-world")}


@pytest.fixture
def servers():
    """The addresses that this test's programs have printed."""
    return []


@pytest.fixture
def start(programs, servers):
    """Starts a program, and gives its process and the first address that it prints."""
    processes = []

    def start(program, *arguments, listens=True):
        # With no buffer, `select` sees each line that is yet to be read.
        process = subprocess.Popen([programs[program], *map(str, arguments)], stdout=subprocess.PIPE, bufsize=0)
        processes.append(process)
        return process, next_address(process) if listens else None

    def next_address(process):
        line = ""
        while not (address := re.search(r"127\.0\.0\.1:\d+", line)):
            assert select.select([process.stdout], [], [], PATIENCE)[0], f"{process.args} printed no address"
            line = process.stdout.readline().decode()
            assert line, f"{process.args} has ended"
        if line.startswith("viewer:"):
            next_address(process)
        servers.append(address[0])
        return address[0]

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
def open_page(browser, servers):
    """Opens a page. The test fails if it throws, logs an error, or asks anything of a server that is not the test's."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: is_fault(message) and faults.append(message.text))
        page.on("request", lambda request: urlsplit(request.url).netloc in servers or faults.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def is_fault(message):
    # The browser logs each call that is refused, or finds its server away.
    is_call = message.text.startswith("Failed to load resource") and "/inspect/" in message.location["url"]
    return message.type == "error" and not is_call and not message.text.startswith("WebSocket connection to")


@pytest.fixture
def visit(open_page):
    """Opens a viewer."""

    def visit(address, **options):
        viewer = Viewer(open_page(f"http://{address}/", **{"viewport": {"width": 1100, "height": 700}, **options}))
        viewer.until("scene && app.world.stage.drawn > 0")
        return viewer

    return visit


@pytest.fixture
def inspect(open_page):
    """Opens an inspector on a laptop's screen, at a `world` and an `agent` if they are given."""

    def inspect(address, **place):
        page = open_page(f"http://{address}/#{urlencode(place)}", viewport={"width": 1366, "height": 700})
        return Inspector(page)

    return inspect


@pytest.fixture
def host(start):
    """Runs a folder's minds in a server, and its world beside it as `w`, in lockstep and with no viewer."""

    def host(folder, *server_flags, world="w", speed=1):
        server, address = start("mind-server", "--minds", folder, "--listen", "0", *server_flags)
        flags = ["--mind", f"http://{address}", "--world-id", world, "--headless", "--speed", speed]
        return Hosted(address, server, start("sim-world", folder, *flags, listens=False)[0])

    return host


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
