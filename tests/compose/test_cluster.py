"""Replicas behind the proxy."""

import socket
import time

import cluster
from containers import PATIENCE, until
from lockstep import LOST, RECOVERED
from stack import WORLDS
from websockets.sync.client import connect


def test_a_killed_replicas_world_moves_to_another_and_its_inspector_follows(stack, record_property):
    stack.variables["SCENARIO"] = "village"
    worlds = cluster.start(stack)
    north, holders = worlds[0], [cluster.holder(stack, world) for world in worlds]
    assert len({replica.name for replica in holders}) == 3
    for name, world in zip(WORLDS, worlds, strict=True):
        # More often than there are replicas, so that luck cannot pass for routing.
        assert [list(cluster.inspector(stack, name).worlds()) for _ in range(4)] == [[world.id]] * 4

    holders[0].server().until_checkpoint()
    holders[0].kill()
    north.recovers()
    heir = cluster.holder(stack, north)
    assert heir.count(f"attached.*{north.id}.*how=exact") == 1
    assert all(north.id in cluster.inspector(stack, "north").worlds() for _ in range(4))
    waited = north.container.last_logged(RECOVERED) - north.container.last_logged(LOST)
    record_property("from a replica's death until its world goes on at another", waited)
    for world in worlds:
        world.assert_as_with_no_fault(recoveries=1 if world is north else 0)


def test_a_frozen_replicas_world_moves_and_stays_moved_when_it_thaws(stack, record_property):
    stack.variables["REPLICAS"] = "2"
    (world,) = cluster.start(stack, ["north"])
    frozen = cluster.holder(stack, world)
    frozen.docker("pause")
    began = time.time()
    world.recovers()
    record_property("from a replica's freezing until its world goes on", world.container.last_logged(RECOVERED) - began)

    # It wakes with an older state of the world, which must not get into the store.
    frozen.docker("unpause")
    cluster.until_in_service(stack, [frozen])
    until(lambda: world.id not in frozen.server().worlds(), "the thawed replica lets the world go")
    heir = cluster.holder(stack, world)
    heir.server().until_checkpoint()
    heir.kill()
    world.recovers(2)
    assert cluster.holder(stack, world).name == frozen.name
    world.assert_as_with_no_fault(recoveries=2)


def test_a_rolling_restart_moves_every_world_and_loses_nothing(stack, record_property):
    worlds = cluster.start(stack)
    pauses = []
    for replica in stack.all("replica"):
        leaving = {world: world.container.count(RECOVERED) for world in worlds if world.id in replica.server().worlds()}
        assert leaving
        replica.stop()
        for world, recoveries in leaving.items():
            world.recovers(recoveries + 1)
            pauses.append(world.container.last_logged(RECOVERED) - world.container.last_logged(LOST))
        replica.docker("start")
        cluster.until_in_service(stack, [replica])
    record_property("a world's longest pause in a rolling restart", max(pauses))
    for world in worlds:
        world.assert_as_with_no_fault(recoveries=None)


def test_a_new_replica_is_found_and_the_proxy_may_restart(stack):
    stack.variables["REPLICAS"] = "1"
    (world,) = cluster.start(stack, ["north"])
    first = stack["replica"]
    stack.variables["REPLICAS"] = "2"
    stack.up("--no-deps", "--no-recreate", "replica")
    cluster.until_in_service(stack, stack.all("replica"))
    first.stop()
    world.recovers()

    stack["proxy"].kill()
    world.container.until_logged(LOST, 2)
    stack["proxy"].docker("start")
    world.recovers(2)
    assert world.id in cluster.inspector(stack, "north").worlds()
    world.assert_as_with_no_fault(recoveries=2)


def test_a_websocket_body_passes_the_proxy(stack):
    stack.up("proxy")
    cluster.until_in_service(stack, stack.all("replica"))
    port = int(stack.variables["PROXY_PORT"])
    with connect(f"ws://web.localhost:{port}/v1/attach", sock=socket.create_connection(("127.0.0.1", port))) as body:
        # AttachRequest { hello { protocol_version: 1, world_id: "web" } }
        body.send(b"\x0a\x07\x08\x01\x12\x03web")
        assert body.recv(PATIENCE)[0] == 0x0A, "not a Welcome"
        # AttachRequest { frame { number: 1 } }
        body.send(b"\x12\x02\x08\x01")
        assert body.recv(PATIENCE)[0] == 0x12, "not a MindFrame"
        assert all("web" in cluster.inspector(stack, "web").worlds() for _ in range(4))
