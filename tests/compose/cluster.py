"""The `cluster` profile."""

import csv

from containers import Server, until
from lockstep import Lockstep
from stack import WORLDS


def start(stack, names=WORLDS):
    """Starts the replicas and the proxy, and then worlds in lockstep, which it gives once they run."""
    worlds = [Lockstep(stack, name, seed) for seed, name in enumerate(names, 1)]
    stack.up("proxy")
    until_in_service(stack, stack.all("replica"))
    stack.up("--no-deps", *names)
    for world in worlds:
        world.runs_on()
    return worlds


def until_in_service(stack, replicas):
    """Waits until the proxy's own checks of these replicas have passed."""
    status = Server(f"{stack['proxy'].address()}:8404")
    status.until_serving("/")

    def in_service():
        rows = csv.DictReader(status.request("/;csv")[1].splitlines())
        return {row["addr"] for row in rows if row["status"] == "UP" and row["check_status"].endswith("L7OK")}

    for replica in replicas:
        replica.server().until_serving()
    wanted = {replica.server().address for replica in replicas}
    until(lambda: wanted <= in_service(), "the proxy uses the replicas")


def holder(stack, world):
    """The one running replica to which the world's body is attached."""
    running = [replica for replica in stack.all("replica") if replica.inspect()["State"]["Status"] == "running"]
    (replica,) = [replica for replica in running if world.id in replica.server().worlds()]
    return replica


def inspector(stack, name):
    """The proxy, under the name by which the world's viewer links to it."""
    return stack.published("PROXY_PORT", host=f"{name}.localhost:{stack.variables['PROXY_PORT']}")


def sql(stack, statement):
    return stack["postgres"].execute("psql", "--username=mindwire", "-tAc", statement).stdout.strip()


def until_database(stack):
    postgres = stack["postgres"]
    until(lambda: postgres.execute("pg_isready", "--host=127.0.0.1", check=False).returncode == 0, "PostgreSQL is up")
