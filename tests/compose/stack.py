"""One project made from the users' docker-compose.yml, under a name and on ports of its own."""

import json
import os
import secrets
import socket
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from containers import Container, Server, run

ROOT = Path(__file__).resolve().parents[2]
WORLDS = ("north", "south", "east")
PROGRAMS = ("mind", "world", "replica", *WORLDS)
PORTS = ("MIND_PORT", "VIEWER_PORT", "PROXY_PORT", "NORTH_PORT", "SOUTH_PORT", "EAST_PORT")
# What the compose file reads beside the ports and MINDWIRE_*. A developer's own values must not reach a test.
VARIABLES = ("SCENARIO", "SCENARIOS", "REPLICAS", "POSTGRES_PASSWORD")


def free_ports(names):
    with ExitStack() as held:
        return {
            name: str(held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]) for name in names
        }


class Stack:
    def __init__(self, folder, image):
        """With no image, compose builds the Dockerfile."""
        self.project = f"mindwire-test-{secrets.token_hex(4)}"
        self.folder = folder
        self.image = image
        own = ("MINDWIRE_", "COMPOSE_", *VARIABLES)
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self.variables |= free_ports(PORTS)
        # Laid over the users' file.
        self.services = defaultdict(dict)
        if image:
            # Docker's health checks cost more than the programs do, and nothing here waits for them.
            self.services |= {name: {"image": image, "healthcheck": {"disable": True}} for name in PROGRAMS}
            self.services["postgres"] = {"healthcheck": {"disable": True}}
        self.volumes = {}

    def set(self, service, **environment):
        self.services[service].setdefault("environment", {}).update(environment)

    def compose(self, *arguments, **options):
        override = self.folder / "override.json"
        override.write_text(json.dumps({"services": self.services, "volumes": self.volumes}))
        files = ["--file", ROOT / "docker-compose.yml", "--file", override, "--env-file", os.devnull]
        return run("docker-compose", "--project-name", self.project, *files, *arguments, env=self.variables, **options)

    def up(self, *arguments):
        self.compose("up", "--detach", "--no-build", *arguments)

    def all(self, service):
        labels = [f"project={self.project}", f"service={service}", "oneoff=False"]
        filters = [f"--filter=label=com.docker.compose.{label}" for label in labels]
        names = run("docker", "ps", "--all", "--format={{.Names}}", *filters).stdout.split()
        return [Container(name) for name in sorted(names)]

    def __getitem__(self, service):
        (container,) = self.all(service)
        return container

    @property
    def scenario(self):
        return self.variables.get("SCENARIO", "dog-world")

    def published(self, port, **options):
        return Server(f"127.0.0.1:{self.variables[port]}", **options)

    def remove(self):
        """Prints the logs, which pytest shows if the test has failed, and leaves nothing behind."""
        try:
            print(self.compose("--profile", "cluster", "logs", "--no-color", "--tail", "40").stdout)
            label = f"--filter=label=com.docker.compose.project={self.project}"
            for paused in run("docker", "ps", "--quiet", label, "--filter=status=paused").stdout.split():
                run("docker", "unpause", paused)
        finally:
            everything = ["--volumes", "--remove-orphans", *([] if self.image else ["--rmi", "local"])]
            self.compose("--profile", "cluster", "down", "--timeout", "0", *everything)
        for kind in (["ps", "--all"], ["network", "ls"], ["volume", "ls"]):
            assert run("docker", *kind, "--quiet", label).stdout == ""
