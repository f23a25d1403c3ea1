"""The driver of the shared cases, on the Python package. Each other binding has one that does the same."""

import sys
from contextlib import suppress
from pathlib import Path

from mindwire import Failed, Refused, World, action, query, sense, tick

TICK = 0.05


class Porter:
    def __init__(self):
        self.sees = []

    @action("legs")
    async def walk(self, ticks):
        for _ in range(ticks):
            await tick()

    @action("hands")
    async def open(self, door):
        await tick()
        raise Failed("locked")

    @action("mouth", open=True)
    async def hum(self): ...

    @action
    def say(self, words): ...

    @sense
    def sight(self):
        return self.sees

    @query
    def key(self, pattern):
        return ["key(brass)", "key(iron)"]


def show(line):
    print(line.pop("tick"), line.pop("agent"), line.pop("kind"), *(f"{name}={value}" for name, value in line.items()))


def show_face(agent):
    """Each emotion's level, and then the thresholds that hold."""
    levels = [f"{name}={emotion.level:.3f}" for name, emotion in agent.emotions.items()]
    held = [it.belief for emotion in agent.emotions.values() for it in emotion.thresholds if it.holds]
    print("face", *levels, *held)


def show_solutions(solutions):
    """How many there are, and then a line for each, with its variables in the order of their names."""
    print("found", len(solutions))
    for solution in solutions:
        print("found", *(f"{name}={value}" for name, value in sorted(solution.items())))


def run(world, ticks):
    for _ in ticks:
        world.lockstep(TICK)
        for message in world.receive():
            print("message", message.sender, message.receiver, message.content)


def obey(world, body, command, rest):
    pat = world.agents.get("pat")
    match command:
        case "spawn":
            world.spawn("pat", rest or "porter", body)
        case "despawn":
            world.despawn(pat)
        case "goal":
            pat.add_goal(rest)
        case "drop":
            pat.drop_goals(rest)
        case "see":
            body.sees.append(rest)
        case "blind":
            body.sees.clear()
        case "world":
            world.perceive([rest] if rest else [])
        case "face":
            show_face(pat)
        case "event":
            pat.event(rest)
        case "send":
            pat.send(rest)
        case "ticks":
            run(world, range(int(rest)))
        case "save":
            Path(rest).write_bytes(world.save())
        case "load":
            world.load(Path(rest).read_bytes())
        case "possess":
            pat.possess()
        case "release":
            pat.release()
        case "park":
            Path(rest).write_bytes(world.park(pat))
        case "unpark":
            world.unpark(Path(rest).read_bytes(), body)
        case "ask":
            show_solutions(pat.ask(rest))
        case "forever":
            with suppress(Refused):
                run(world, iter(int, 1))
            print("refused")
            sys.stdout = None


def main(place):
    with World("hotel", [Porter], **{"url" if "://" in place else "minds": place}, trace=show) as world:
        body = Porter()
        for line in sys.stdin:
            command, _, rest = line.strip().partition(" ")
            obey(world, body, command, rest)


if __name__ == "__main__":
    main(sys.argv[1])
