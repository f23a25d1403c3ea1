"""Containers, and the mind servers in them, as a test sees them."""

import json
import re
import subprocess
import time
import urllib.error
import urllib.request
from datetime import datetime

# Seconds. It is reached only when a test fails.
PATIENCE = 120
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*command, check=True, timeout=5 * PATIENCE, **options):
    done = subprocess.run(command, text=True, capture_output=True, timeout=timeout, **options)
    assert done.returncode == 0 or not check, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def until(condition, what):
    """Gives the condition's first true value."""
    deadline, pause = time.monotonic() + PATIENCE, 0.1
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(pause)
        # Asking Docker is not cheap.
        pause = min(1.5 * pause, 1)
    return value


class Container:
    def __init__(self, name):
        self.name = name

    def docker(self, *verb):
        run("docker", *verb, self.name)

    def execute(self, *command, check=True):
        return run("docker", "exec", self.name, *command, check=check)

    def inspect(self):
        return json.loads(run("docker", "inspect", self.name).stdout)[0]

    def log(self):
        logged = run("docker", "logs", self.name)
        return logged.stdout + logged.stderr

    def count(self, pattern):
        return len(re.findall(pattern, self.log()))

    def until_logged(self, pattern, times=1):
        until(lambda: self.count(pattern) >= times, f"{self.name} logs `{pattern}` {times} times")

    def last_logged(self, pattern):
        """When one of our programs last logged it, in seconds since 1970."""
        return datetime.fromisoformat(re.findall(rf"(?m)^(\S+Z) .*{pattern}", self.log())[-1]).timestamp()

    def until_healthy(self):
        until(lambda: self.inspect()["State"]["Health"]["Status"] == "healthy", f"{self.name} is healthy")

    def exit_code(self):
        return int(run("docker", "wait", self.name).stdout)

    def kill(self):
        self.docker("kill", "--signal", "KILL")
        assert self.exit_code() == 137

    def stop(self):
        self.docker("stop", "--timeout", str(PATIENCE // 2))
        assert self.exit_code() == 0

    def address(self):
        networks = self.inspect()["NetworkSettings"]["Networks"]
        (address,) = [network["IPAddress"] for name, network in networks.items() if not name.endswith("_database")]
        assert address, f"{self.name} is not running"
        return address

    def server(self):
        return Server(f"{self.address()}:50051")


class Server:
    """A mind server or a viewer, or the proxy under one of its names."""

    def __init__(self, address, host=None, token=None):
        self.address = address
        self.headers = {"Host": host or address} | ({"Authorization": f"Bearer {token}"} if token else {})

    def request(self, path, body=None):
        """Gives the status and the text. The status is 0 if nobody answers."""
        data = None if body is None else json.dumps(body).encode()
        headers = self.headers | {"Content-Type": "application/json"}
        try:
            with DIRECT.open(urllib.request.Request(f"http://{self.address}{path}", data, headers), timeout=60) as got:
                return got.status, got.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()
        except OSError as error:
            return 0, str(error)

    def until_serving(self, path="/healthz"):
        until(lambda: self.request(path)[0] == 200, f"{self.address} serves {path}")

    def call(self, method, **fields):
        status, text = self.request(f"/inspect/{method}", fields)
        assert status == 200, text
        return json.loads(text)

    def worlds(self):
        """Those whose body is attached, by id."""
        return {world["id"]: world for world in self.call("ListWorlds").get("worlds", []) if world.get("attached")}

    def first_agent(self, world):
        agents = until(lambda: self.call("ListAgents", world=world).get("agents"), f"{world} has agents")
        return {"world": world, "agent": agents[0]["name"]}

    def tell(self, agent, belief):
        """An operator's input. Gives the status and the text."""
        return self.request("/inspect/Operate", agent | {"addBelief": belief})

    def believes(self, agent, belief):
        return belief in [
            held["belief"] for held in self.call("ListBeliefs", **agent, search=belief).get("beliefs", [])
        ]

    def metric(self, series):
        status, text = self.request("/metrics")
        assert status == 200, text
        return float(re.search(rf"(?m)^mindwire_{re.escape(series)} (\S+)", text)[1])

    def until_checkpoint(self):
        """Waits for a checkpoint that is begun after this call."""
        series = 'checkpoints_total{outcome="succeeded"}'
        wanted = self.metric(series) + 2
        until(lambda: self.metric(series) >= wanted, "checkpoints are written")
