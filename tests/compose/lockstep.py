"""A world that runs in lockstep until it is stopped, so that no fault can come too late to strike it."""

import json

from containers import run, until

LOST = "lost the mind server"
RECOVERED = "recovered exactly"
# Times real time. Unchecked, a world would take a whole core, and the run with no fault as much again.
SPEED = "16"
# So many more lines of trace show that a world runs on.
LINES = 60
# The kinds of line that sim-world and `mindwire run` both trace.
BODILY = ("start", "succeeded", "failed", "cancelled")


def actions(trace, before):
    lines = map(json.loads, trace.splitlines())
    return [line for line in lines if line["kind"] in BODILY and line["tick"] < before]


class Lockstep:
    def __init__(self, stack, service, seed=1):
        """Call this before the service is up."""
        self.stack, self.service, self.seed = stack, service, seed
        self.id = stack.scenario if service == "world" else f"{stack.scenario}-{service}"
        self.trace = stack.folder / f"{service}.jsonl"
        self.trace.touch()
        self.trace.chmod(0o666)
        stack.variables |= {"MINDWIRE_CHECKPOINT_EVERY": "500ms", "MINDWIRE_RESUME": "false"}
        stack.set(service, MINDWIRE_HEADLESS="true", MINDWIRE_TRACE="/trace.jsonl", MINDWIRE_SEED=str(seed))
        stack.set(service, MINDWIRE_SPEED=SPEED)
        stack.services[service]["volumes"] = [f"{self.trace}:/trace.jsonl"]

    @property
    def container(self):
        return self.stack[self.service]

    def runs_on(self):
        def lines():
            return self.trace.read_bytes().count(b"\n")

        wanted = lines() + LINES
        until(lambda: lines() >= wanted, f"{self.id} runs on")

    def recovers(self, times=1):
        self.container.until_logged(f"{RECOVERED}|resynced", times)
        assert self.container.count("resynced") == 0
        self.runs_on()

    def assert_as_with_no_fault(self, recoveries):
        """Stops the world. `recoveries` is how often it must have lost its server, or None for at least once."""
        container = self.container
        container.stop()
        assert container.count("resynced") == 0
        if recoveries is None:
            assert container.count(RECOVERED) >= 1
        else:
            assert (container.count(LOST), container.count(RECOVERED)) == (recoveries, recoveries)

        trace = self.trace.read_text()
        # The stop cancels what runs at the last tick.
        last = json.loads(trace.splitlines()[-1])["tick"]
        flags = ["--headless", "--seed", str(self.seed), "--ticks", str(last), "--trace", "/dev/stdout"]
        command = ["mindwire", "run", self.stack.scenario, *flags]
        calm = run("docker", "run", "--rm", "--network=none", "--log-driver=none", self.stack.image, *command).stdout
        expected = actions(calm[: calm.rindex("}\n") + 1], last)
        assert len(expected) > LINES
        for got, wanted in zip(actions(trace, last), expected, strict=True):
            assert got == wanted
