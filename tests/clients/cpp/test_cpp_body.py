"""The C++ body against a real mind server. scripts/check builds it, and names it in $MINDWIRE_PORTER."""

import os
import re
import subprocess
import urllib.request

import pytest
from harness import PATIENCE, TOUR, until

SEES_DOOR = "sees(door)"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def actions_started(server):
    with DIRECT.open(f"{server.url}/metrics") as response:
        return int(re.findall(r"(?m)^mindwire_actions_started_total (\d+)", response.read().decode())[0])


class Porter:
    def __init__(self, folder, url, goal, environment):
        self.out, self.err = folder / "out", folder / "err"
        with self.out.open("w") as out, self.err.open("w") as err:
            command = [os.environ["MINDWIRE_PORTER"], url, *goal]
            self.process = subprocess.Popen(command, stdout=out, stderr=err, env={**os.environ, **environment})

    def lines(self):
        return self.out.read_text().splitlines()

    def said(self):
        return [line.removeprefix("done say(")[:-1] for line in self.lines() if line.startswith("done say(")]

    def finish(self):
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def porter(listeners, tmp_path_factory):
    def porter(url, *goal, **environment):
        listeners.append(Porter(tmp_path_factory.mktemp("porter"), url, goal, environment))
        return listeners[-1]

    return porter


def test_actions_succeed_fail_and_are_cancelled_and_a_query_is_answered(server, porter):
    body = porter(server.url, "tour")
    assert body.finish() == 0
    assert [words for words in body.said() if words != SEES_DOOR] == TOUR
    assert body.said().count(SEES_DOOR) == 1
    others = [line for line in body.lines() if " say(" not in line]
    assert others == ["done walk(3)", "failed open(door)", "cancelled walk(1e+06)", "the goal is achieved"]
    assert body.err.read_text() == ""


@pytest.mark.parametrize("store", [True, False])
def test_it_dials_again_and_resyncs_when_the_server_is_restarted(serve, porter, store):
    server = serve(store=store)
    body = porter(server.url, "laps", "3", "50")
    until(lambda: "lap(1)" in body.said(), "the first lap")
    # A `say` whose report is still on its way would be lost with the server, and the goal with it.
    until(lambda: actions_started(server) >= 4, "the second walk")
    server.stop() if store else server.kill()
    server.start()
    assert body.finish() == 0
    laps = [words for words in body.said() if words.startswith("lap(")]
    assert "waiting for the mind server" in body.err.read_text()
    assert "problem" not in body.err.read_text()
    if store:
        assert (laps, body.said().count(SEES_DOOR)) == (["lap(1)", "lap(2)", "lap(3)"], 1)
    else:
        assert (laps[0], laps[-3:], body.said().count(SEES_DOOR)) == ("lap(1)", ["lap(1)", "lap(2)", "lap(3)"], 2)


def test_it_waits_for_a_server_that_starts_later(server, porter):
    server.kill()
    body = porter(server.address, "tour")
    until(lambda: "waiting for the mind server" in body.err.read_text(), "the first dial")
    server.start()
    assert body.finish() == 0


def test_the_older_of_two_bodies_is_told_and_stops(server, porter):
    older = porter(server.url, "laps", "1000000", "1")
    until(older.said, "the older body")
    assert porter(server.url, "tour").finish() == 0
    assert older.finish() == 1
    assert "another body has attached" in older.err.read_text()


def test_tls_and_a_token(serve, porter, certificate):
    authority, public, key = certificate
    server = serve("--body-token", "open-sesame-open-sesame", "--tls-cert", public, "--tls-key", key)
    trust = {"GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": str(authority)}
    stranger = porter(server.url, "tour", MINDWIRE_TOKEN="wrong", **trust)
    assert (stranger.finish(), stranger.lines()) == (1, [])
    assert "token" in stranger.err.read_text()
    assert porter(server.url, "tour", MINDWIRE_TOKEN="open-sesame-open-sesame", **trust).finish() == 0


def test_it_keeps_every_rule(conform, porter):
    mind = conform()
    porter(mind.url, "tour")
    status, report = mind.verdict()
    assert status == 0, report
