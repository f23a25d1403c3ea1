"""nginx and Traefik, with the settings of docs/operations.md and without them."""

import re
import ssl
import time
from contextlib import closing
from socket import create_connection

import pytest
from harness import PATIENCE, ROOT, until
from porter import Game
from websockets.sync.client import connect

from mindwire import Error, Term

NAME = "minds.localhost"
ADVICE = "the likely cause is a proxy's limit"
# Each limit on time is far shorter than nginx's default, so that a test need not wait a minute for it.
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path cgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    client_body_timeout 1s; send_timeout 1s; grpc_read_timeout 1s; grpc_send_timeout 1s;
    proxy_read_timeout 1s; proxy_send_timeout 1s;
    SERVER
}"""


class Proxy:
    def __init__(self, site, programs, kind, *edits):
        """Each edit is a pattern in the printed settings, and what replaces it."""
        self.site, self.programs, self.port, behind = site, programs, site.port(), site.port()
        self.url, self.ca = f"https://{NAME}:{self.port}", site.folder / "chain.pem"
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out chain.pem"
        names = f"-subj /CN={NAME} -addext subjectAltName=DNS:{NAME} -addext basicConstraints=CA:FALSE"
        site.run(*make.split(), *names.split())
        minds = site.folder / "minds"
        minds.mkdir()
        for program in [*(ROOT / "scenarios/dog-world").glob("*.asl"), ROOT / "tests/clients/minds/porter.asl"]:
            (minds / program.name).write_text(program.read_text())
        flags = ["--minds", minds, "--listen", behind, "--store", "none"]
        site.start(programs / "mind-server", *flags, port=behind, is_ours=True)

        page = (ROOT / "docs/operations.md").read_text().split("## Behind a proxy")[1]
        here = [(r":?\b443\b", f"127.0.0.1:{self.port}"), (":50051", f":{behind}"), ("minds.example.com", NAME)]
        for pattern, replacement in [*edits, *here, ("/etc/mindwire", str(site.folder))]:
            page, count = re.subn(pattern, replacement, page)
            assert count, pattern
        nginx, traefik, routes = re.findall(r"(?s)```\w+\n(.*?)```", page)[:3]
        if kind == "nginx":
            settings = site.write("nginx.conf", NGINX.replace("SERVER", nginx))
            site.start("nginx", "-e", "stderr", "-p", site.folder, "-c", settings, port=self.port, is_ours=True)
            return
        site.write("routes.yml", routes)
        settings = site.write("traefik.yml", traefik + "global: {checkNewVersion: false, sendAnonymousUsage: false}")
        site.start("traefik", f"--configFile={settings}", port=self.port, is_ours=True)
        until(self.is_ready, "Traefik to read its routes")

    def secure(self):
        trust = ssl.create_default_context(cafile=self.ca)
        return trust.wrap_socket(create_connection(("127.0.0.1", self.port)), server_hostname=NAME)

    def is_ready(self):
        try:
            with self.secure() as line:
                line.sendall(f"GET /healthz HTTP/1.1\r\nHost: {NAME}\r\n\r\n".encode())
                return b" 200 " in line.recv(100)
        except ssl.SSLError:
            return False

    def world(self, *flags):
        flags = ["--mind", self.url, "--ca-cert", self.ca, "--headless", *flags]
        return self.site.start(self.programs / "sim-world", *flags, is_ours=True)

    def game(self):
        return closing(Game(self.url, "plain", ca_cert=self.ca))


def knock(game):
    game.porter.event(Term("ignored", "x" * 300_000))
    game.tick()


@pytest.mark.parametrize("kind", ["nginx", "traefik"])
def test_the_printed_settings_cut_neither_a_large_nor_a_paused_game(site, programs, kind, caplog):
    proxy = Proxy(site, programs, kind)
    world = proxy.world("--ticks", "50")
    with proxy.game() as game, connect(f"ws://{NAME}/v1/attach", sock=proxy.secure()) as socket:
        # AttachRequest { hello { protocol_version: 1, world_id: "web" } }
        socket.send(b"\x0a\x07\x08\x01\x12\x03web")
        assert socket.recv(PATIENCE)[0] == 0x0A, "not a Welcome"
        for _ in range(10):
            knock(game)
        # The proxy's clock is the real one.
        time.sleep(2)
        knock(game)
        # AttachRequest { frame { number: 1 } }
        socket.send(b"\x12\x02\x08\x01")
        assert socket.recv(PATIENCE)[0] == 0x12, "not a MindFrame"
    assert "mind server" not in caplog.text
    assert (world.wait(PATIENCE), "WARN" in world.log()) == (0, False)


@pytest.mark.parametrize(
    ("kind", "edit"),
    [("nginx", ("client_max_body_size 0", "client_max_body_size 8k")), ("traefik", ("Timeout: 0", "Timeout: 500ms"))],
)
def test_a_body_that_is_cut_again_and_again_names_the_likely_cause(site, programs, kind, edit, caplog):
    proxy = Proxy(site, programs, kind, edit)
    world = proxy.world("--speed", "20")
    with proxy.game() as game:
        game.until(lambda: ADVICE in caplog.text)
    until(lambda: ADVICE in world.log(), "the advice")


@pytest.mark.parametrize(
    ("kind", "edit"), [("nginx", ("grpc_pass .*", "return 404;")), ("traefik", ("&& Header.*", "&& Path(`/no`)"))]
)
def test_a_proxys_404_is_told(site, programs, kind, edit):
    only_health = (r"(rule: Host\S+)\n", r"\1 && Path(`/healthz`)\n")
    proxy = Proxy(site, programs, kind, edit, only_health)
    world = proxy.world()
    assert (world.wait(PATIENCE), "it answered HTTP 404 Not Found" in world.log()) == (1, True)
    with proxy.game() as game, pytest.raises(Error, match=r"is not a mind server's URL.*404"):
        game.tick()


def test_a_proxy_without_http2_is_told(site, programs):
    proxy = Proxy(site, programs, "nginx", (" ssl http2", ""))
    world = site.start(programs / "sim-world", "--mind", f"http://{NAME}:{proxy.port}", "--headless", is_ours=True)
    assert until(lambda: "does not speak HTTP/2" in world.log(), "the advice")
