"""The Dockerfile itself, built by `docker compose up`. The `image` suite runs this file."""

import pytest
from containers import run, until


@pytest.fixture
def image():
    return None


def test_compose_up_needs_no_preparation(stack):
    stack.compose("up", "--detach", timeout=3600)
    mind, world = stack["mind"], stack["world"]
    mind.until_healthy()
    for container in mind, world:
        status = dict(line.split(":", 1) for line in container.execute("cat", "/proc/1/status").stdout.splitlines())
        assert status["Uid"].split() == status["Gid"].split() == ["10001"] * 4
        bindings = container.inspect()["HostConfig"]["PortBindings"].values()
        assert [binding["HostIp"] for port in bindings for binding in port] == ["127.0.0.1"]
    stack.published("VIEWER_PORT").until_serving("/")
    inspector = stack.published("MIND_PORT")
    until(lambda: int(inspector.worlds().get("dog-world", {}).get("tick", 0)) > 10, "Dog World runs")
    # The programs take SIGTERM themselves, and end well.
    world.stop()
    mind.stop()

    # On its own, the image lets nobody in by default.
    bare = run("docker", "run", "--rm", "--network=none", mind.inspect()["Image"], check=False)
    assert bare.returncode == 1
    assert "MINDWIRE_BODY_TOKEN" in bare.stderr
