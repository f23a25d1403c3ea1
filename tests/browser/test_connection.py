"""Worlds and minds that come and go, and pages that should not or do not listen."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect
from viewer import ROOT, WORLDS


def test_the_page_waits_for_the_world_and_shows_whichever_comes_back(start, visit):
    world, address = start("mindwire", "run", "--viewer", "0")
    viewer = visit(address)
    status = viewer.page.locator("#status")
    world.terminate()
    world.wait()
    expect(status).to_contain_text("not answering")
    start("mindwire", "run", WORLDS / "workshop", "--viewer", address)
    expect(viewer.page.get_by_role("heading")).to_have_text("workshop")
    expect(viewer.page.locator(".card .name")).to_have_text(["smith", "oddity"])
    expect(status).to_be_hidden()


def test_the_page_says_when_the_minds_are_away(start, visit):
    serve = ["mind-server", "--minds", ROOT / "scenarios/dog-world", "--listen"]
    minds, mind_address = start(*serve, "127.0.0.1:0")
    viewer = visit(start("sim-world", "dog-world", "--mind", f"http://{mind_address}", "--viewer", "0")[1])
    viewer.until("scene.tick > 0")
    minds.kill()
    expect(viewer.page.locator("#status")).to_contain_text(mind_address)
    tick = viewer.ask("scene.tick")
    start(*serve, mind_address)
    viewer.until(f"scene.tick > {tick + 5}")
    expect(viewer.page.locator("#status")).to_be_hidden()


def test_a_page_that_has_stopped_drawing_holds_nobody_up_and_then_catches_up(start, visit):
    _, address = start("mindwire", "run", "--viewer", "0")
    stuck, lively = visit(address), visit(address)
    stuck.ask("void (app.frame = () => {})")
    lively.until(f"scene.tick > {stuck.ask('scene.tick') + 20}")
    tick = lively.ask("scene.tick")
    assert stuck.ask("scene.tick") < tick
    stuck.ask("delete app.frame")
    stuck.until(f"scene.tick >= {tick}")


class Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def test_only_the_viewers_own_page_can_open_its_socket(start, browser):
    _, address = start("mindwire", "run", "--viewer", "0")
    dial = f"""new Promise((resolve) => {{
        const socket = new WebSocket("ws://{address}/socket");
        socket.onopen = socket.onerror = (event) => resolve(event.type);
    }})"""
    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other, browser.new_page() as page:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
        assert page.evaluate(dial) == "error"
        page.goto(f"http://{address}/")
        assert page.evaluate(dial) == "open"
