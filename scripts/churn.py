#!/usr/bin/env python3
"""Gives a mind server a million ever-new objects, then a million agents that come and go, and checks its memory."""

import argparse
import os
import queue
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import grpc
from soak import ENVIRONMENT, release_build, resident_kib

from mindwire.v1 import messages_pb2 as wire

# `needs` turns on the memory of objects, and each agent leaves with an action, a query, a timer and a goal open.
MIND = """
emotion fear { rate 0.1. scared above 0.9. }
+is_a(X, pebble) <- +seen(X); -seen(X).
+!live <- .df_register(keeper); .start(wag); .at("now +1 h", { +!live }); .sense(tree(_)).
behavior fell { needs axe. execute { true -> wag. } }
"""
BODY = wire.Manifest(kind="dog", actions=[wire.ActionSpec(name="wag", kind=wire.ACTION_KIND_OPEN, channels=["tail"])])
EACH_FRAME = 500
# Resident memory may grow by this much after the first quarter of the run: less than 3 bytes an item.
GROWTH_KIB = 2048


def spawn(agent: int) -> wire.Spawn:
    return wire.Spawn(agent=agent, name=f"a_dog_with_a_long_name_{agent}", mind="dog", body="dog")


def objects(frame: wire.BodyFrame, new: range, old: range) -> None:
    if not old:
        frame.spawns.append(spawn(1))
    for numbers, removed in ((old, True), (new, False)):
        for number in numbers:
            args = [wire.Term(name=f"an_object_with_a_long_name_{number}"), wire.Term(name="pebble")]
            # Half of them are the whole world's.
            frame.percepts.add(agent=number % 2, term=wire.Term(name="is_a", args=args), removed=removed)


def agents(frame: wire.BodyFrame, new: range, old: range) -> None:
    frame.despawns.extend(agent - EACH_FRAME for agent in old if agent > EACH_FRAME)
    frame.spawns.extend(spawn(agent) for agent in new)
    for agent in new:
        frame.goals.add(agent=agent, add=wire.AddGoal(id=agent, goal=wire.Term(name="live")))


Workload = Callable[[wire.BodyFrame, range, range], None]


def play(address: str, workload: Workload, count: int) -> Iterator[wire.MindFrame]:
    """Plays a world in lockstep, a second of its time to a frame."""
    outbox: queue.SimpleQueue[wire.AttachRequest | None] = queue.SimpleQueue()
    outbox.put(wire.AttachRequest(hello=wire.Hello(protocol_version=1, world_id="churn", bodies=[BODY])))
    with grpc.insecure_channel(address) as channel:
        attach = channel.stream_stream(
            "/mindwire.v1.MindService/Attach", wire.AttachRequest.SerializeToString, wire.AttachResponse.FromString
        )
        answers = attach(iter(outbox.get, None))
        next(answers)
        old = range(0)
        for number, first in enumerate(range(1, count + 1, EACH_FRAME), 1):
            frame, new = wire.BodyFrame(number=number, time_ms=number * 1000), range(first, first + EACH_FRAME)
            workload(frame, new, old)
            outbox.put(wire.AttachRequest(frame=frame))
            yield next(answers).frame
            old = new
        outbox.put(None)


def churn(program: str, workload: Workload, count: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "dog.asl").write_text(MIND, encoding="utf-8")
        command = [program, "--minds", folder, "--listen", "0", "--store", "none", "--no-reload"]
        environment = {**ENVIRONMENT, "MINDWIRE_LOG": "error"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                address = (server.stdout.readline() if server.stdout else "").strip().rpartition("//")[2]
                memory, problems, frames = [], [], count // EACH_FRAME
                for answer in play(address, workload, count):
                    problems += [problem.message for problem in answer.problems[:1]]
                    if answer.number % max(frames // 20, 1) == 0:
                        memory.append(resident_kib(server.pid))
            finally:
                server.terminate()
    settled = memory[len(memory) // 4 :]
    print(f"{count} {workload.__name__}: {settled[0]} to {max(settled)} KiB, {len(problems)} frames with problems")
    for problem in problems[:3]:
        print(f"  {problem}")
    return not problems and max(settled) - settled[0] <= GROWTH_KIB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=os.environ.get("MIND_SERVER"), help="default: a release build, made now")
    parser.add_argument("--count", type=int, default=1_000_000)
    args = parser.parse_args()
    program = args.program or release_build("mind-server")
    passed = [churn(program, workload, args.count) for workload in (objects, agents)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
