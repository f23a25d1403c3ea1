"""From a published viewer to the inspector, in a browser. The `image` suite runs this file, on its own."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import cluster
from containers import PATIENCE, until
from playwright.sync_api import expect, sync_playwright

TENTATIVE = 0x40


@contextmanager
def browser_page():
    # Chromium drops what it is loading when an address appears, and new interfaces take a moment to get theirs.
    addresses = Path("/proc/net/if_inet6")

    def are_settled():
        rows = [line.split() for line in addresses.read_text().splitlines()] if addresses.exists() else []
        return not any(int(row[4], 16) & TENTATIVE for row in rows if row[5].startswith("veth"))

    until(are_settled, "the containers' interfaces have their addresses")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.set_default_timeout(PATIENCE * 1000)
        yield page


def test_a_click_opens_the_agent_in_the_inspector_of_its_server(stack):
    stack.variables["REPLICAS"] = "2"
    stack.up("world", "proxy")
    cluster.until_in_service(stack, stack.all("replica"))
    stack.up("--no-deps", "north", "south")
    with browser_page() as page:
        for world, port in ("world", "VIEWER_PORT"), ("north", "NORTH_PORT"), ("south", "SOUTH_PORT"):
            stack[world].until_logged("attached world")
            page.goto(f"http://localhost:{stack.variables[port]}")
            page.locator(".card > button", has_text="biscuit").click()
            inspector = page.frame_locator("#inspector")
            expect(inspector.get_by_role("heading", level=1)).to_have_text("biscuit", timeout=PATIENCE * 1000)
            # The name comes with the link, and this only from a server that has the world.
            expect(inspector.get_by_text("hunger").first).to_be_attached(timeout=PATIENCE * 1000)
            page.screenshot(path=stack.folder / f"{world}.png")
    assert [len(replica.server().worlds()) for replica in stack.all("replica")] == [1, 1]
