"""The mind server's plain HTTP, as a script and Prometheus use it."""

import json
import time
import urllib.request
from collections import Counter

import pytest
from viewer import PATIENCE, WORLDS

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask(address, path, body=None, **headers):
    try:
        response = DIRECT.open(urllib.request.Request(f"http://{address}{path}", body, headers), timeout=PATIENCE)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode()


def call(address, method, **request):
    status, _, text = ask(address, f"/inspect/{method}", json.dumps(request).encode())
    return status, json.loads(text)


def scrape(address):
    _, headers, text = ask(address, "/metrics")
    assert headers.get_content_type() == "application/openmetrics-text"
    assert text.endswith("# EOF\n")
    samples = (line.removeprefix("mindwire_").rsplit(" ", 1) for line in text.splitlines() if line[0] != "#")
    return {series: float(value) for series, value in samples}


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def test_metrics_count_what_worlds_did_and_name_none_of_them(start, tmp_path):
    (tmp_path / "world.toml").write_text("""
        version = 1
        size = [8, 8]
        bodies.dog.actions = ["say", "move_to", "wander"]
        agents = [{ body = "dog", count = 2, goals = "play" }]
        percepts = [{ term = "sunny", sense = "common" }]
    """)
    (tmp_path / "dog.asl").write_text("""
        +!play <- say(one); say(two); .start(wander); .wait(100); .stop(wander); move_to(nowhere).
        -!play <- !count(30000).
        +!count(N) <- if (N > 0) { !count(N - 1) }.
    """)
    _, address = start("mind-server", "--minds", tmp_path, "--listen", "0")
    at_first = scrape(address)
    assert set(at_first.values()) == {0}

    ends = Counter()
    for world in ["a", "b", "c"]:
        trace = tmp_path / "trace.jsonl"
        flags = ["--mind", f"http://{address}", "--world-id", world, "--headless", "--ticks", "40", "--trace", trace]
        assert start("sim-world", tmp_path, *flags, listens=False)[0].wait() == 0
        ends.update(json.loads(line)["kind"] for line in trace.read_text().splitlines())
    until(lambda: scrape(address)["worlds"] == 0)
    after = scrape(address)
    assert after.keys() == at_first.keys()
    for outcome, count in {"succeeded": 12, "failed": 6, "cancelled": 6}.items():
        assert after[f'actions_total{{outcome="{outcome}"}}'] == ends[outcome] == count
    assert after["actions_started_total"] == 24
    assert after['events_total{kind="goal"}'] == 6
    assert after['events_total{kind="percept"}'] >= 3
    assert after['attachments_total{how="new"}'] == 3
    assert after["budgets_exhausted_total"] >= 6 * 3
    assert after["frame_seconds_count"] >= 3 * 41
    assert after["frame_seconds_sum"] > 0
    assert after["agents"] == 0

    start("sim-world", tmp_path, "--mind", f"http://{address}", "--headless", "--speed", "1", listens=False)
    until(lambda: [scrape(address)[series] for series in ["worlds", "agents"]] == [1, 2])


def test_a_script_asks_in_json_and_is_told_what_is_wrong(host):
    address = host(WORLDS / "office").address
    until(lambda: call(address, "GetAgent", world="w", agent="ann")[0] == 200)
    assert call(address, "ListAgents", world="w")[1]["agents"][0]["name"] == "ann"
    assert json.loads(ask(address, "/inspect/ListWorlds", b"")[2])["worlds"][0]["held"] is False
    for (method, body), (status, code, cause) in {
        ("GetAgent", b'{"world": "w", "agent": "bob"}'): (404, 5, "no agent `bob`"),
        ("GetAgent", b'{"wrld": "w"}'): (400, 3, "wrld"),
        ("GetAgent", b'{"world": 3}'): (400, 3, "line 1 column 11"),
        ("GetAgent", b"{} {}"): (400, 3, "trailing"),
        ("GetAgent", b"\xff"): (400, 3, "GetAgentRequest"),
        ("GetMind", b"{}"): (404, 5, "only ListWorlds, GetWorld"),
    }.items():
        got, _, text = ask(address, f"/inspect/{method}", body)
        assert (got, json.loads(text)["code"]) == (status, code)
        assert cause in json.loads(text)["message"]


def test_only_the_servers_own_names_may_frame_the_page(start):
    flags = ["--listen", "0", "--allow-host", "viewer.test,*"]
    _, address = start("mind-server", "--minds", WORLDS / "office", *flags)
    policy = ask(address, "/", Host="mind.test:80")[1]["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    names = ["localhost", "*.localhost", "127.0.0.1", "viewer.test", "mind.test"]
    assert policy.split("frame-ancestors ")[1].split() == [f"http://{name}:*" for name in names]
    assert ask(address, "/../Cargo.toml")[0] == 404


@pytest.mark.parametrize("flag", ["--inspector-url=javascript:alert(1)", "--allow-host=world:7700"])
def test_the_viewers_flags_are_checked(start, flag, capfd):
    assert start("sim-world", "--mind", "http://127.0.0.1:0", flag, listens=False)[0].wait() == 2
    assert "such as" in capfd.readouterr().err


def test_the_viewer_takes_its_names_and_its_inspector_from_the_flags(start, visit):
    minds, other = (start("mind-server", "--minds", WORLDS / "office", "--listen", "0")[1] for _ in range(2))
    flags = ["--viewer", "0", "--world-id", "a&b", "--allow-host", "world", "--inspector-url", f"http://{other}"]
    _, address = start("sim-world", WORLDS / "office", "--mind", f"http://{minds}", *flags)
    assert [ask(address, "/", Host=name)[0] for name in ["world:7700", "other"]] == [200, 403]
    viewer = visit(address)
    viewer.select("ann")
    assert viewer.page.locator("#undock").get_attribute("href") == f"http://{other}/#world=a%26b&agent=ann"
