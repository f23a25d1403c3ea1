"""PostgreSQL goes away under running worlds."""

import cluster
import pytest
from lockstep import LOST

FAILING = "cannot checkpoint"
WORKING = "checkpoints are written again"


@pytest.mark.parametrize(("fault", "cure"), [("stop", "start"), ("pause", "unpause")])
def test_worlds_run_on_without_the_database(stack, fault, cure):
    stack.variables["REPLICAS"] = "2"
    (world,) = cluster.start(stack, ["north"])
    replica, inspector = cluster.holder(stack, world), cluster.inspector(stack, "north")
    agent = inspector.first_agent(world.id)
    inspector.until_checkpoint()

    stack["postgres"].docker(fault)
    replica.until_logged(FAILING)
    world.runs_on()
    status, reason = inspector.tell(agent, "unheard")
    assert status == 503
    assert "store" in reason
    assert inspector.request("/healthz")[0] == 200

    stack["postgres"].docker(cure)
    replica.until_logged(WORKING)
    assert inspector.tell(agent, "heard")[0] == 200
    world.runs_on()
    assert world.container.count(LOST) == 0

    # What has been stored since is enough for another replica.
    replica.kill()
    world.recovers()
    assert inspector.believes(agent, "heard")
    assert not inspector.believes(agent, "unheard")
    world.assert_as_with_no_fault(recoveries=1)


def test_a_world_waits_when_its_replica_dies_with_the_database(stack):
    stack.variables["REPLICAS"] = "2"
    (world,) = cluster.start(stack, ["north"])
    replica = cluster.holder(stack, world)
    replica.server().until_checkpoint()
    stack["postgres"].kill()
    replica.until_logged(FAILING)
    world.runs_on()
    replica.kill()
    world.container.until_logged("waiting for the mind server.*store")
    stack["postgres"].docker("start")
    world.recovers()
    assert cluster.holder(stack, world).count("caught up") == 1
    world.assert_as_with_no_fault(recoveries=1)
