"""The body of minds/porter.asl, and a game that runs it on any of the package's loops."""

import asyncio
import time

from harness import PATIENCE

from mindwire import Failed, Term, World, action, query, sense, tick

TICK = 0.05


class Porter:
    def __init__(self):
        self.said, self.sees = [], []
        self.steps = 0
        self.pose = "standing"

    @action("legs")
    async def walk(self, ticks):
        self.pose = "walking"
        try:
            for _ in range(ticks):
                await tick()
                self.steps += 1
        finally:
            self.pose = "standing"

    @action("hands")
    async def open(self, door):
        await tick()
        raise Failed("locked")

    @action("mouth", open=True)
    async def hum(self):
        while True:
            await tick()

    @action
    def say(self, words):
        self.said.append(str(words))

    @sense
    def sight(self):
        return self.sees

    @query
    def key(self, pattern):
        return ["key(brass)", Term("key", "iron")]


class Game:
    """A world with one porter. `loop` is `plain`, `asyncio` or `real time`."""

    def __init__(self, place, loop, body=None, **options):
        self.loop, self.body, self.trace = loop, body or Porter(), []
        self.pause = 0.002 if isinstance(place, str) else 0
        self.event_loop = asyncio.new_event_loop()
        options["url" if isinstance(place, str) else "minds"] = place
        self.world = World("hotel", [type(self.body)], trace=self.trace.append, **options)
        self.porter = self.world.spawn("pat", "porter", self.body)
        self.said = self.body.said

    def call(self, name, *arguments, **options):
        """Calls one of the world's methods that wait, in this game's way."""
        options.setdefault("timeout", PATIENCE)
        if self.loop == "asyncio":
            return self.event_loop.run_until_complete(getattr(self.world, f"{name}_async")(*arguments, **options))
        return getattr(self.world, name)(*arguments, **options)

    def tick(self, count=1):
        for _ in range(count):
            if self.loop == "real time":
                self.world.step(TICK)
                time.sleep(self.pause)
            else:
                self.call("lockstep", TICK)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up, after saying {self.said}"
            self.tick()

    def finish(self, goal):
        """Runs until a goal, which may be a new one's text, has ended."""
        goal = self.porter.add_goal(goal) if isinstance(goal, str | Term) else goal
        self.until(lambda: goal.outcome)
        return goal

    def actions(self):
        """What the body did, as (tick, kind, action)."""
        return [(line["tick"], line["kind"], line["action"]) for line in self.trace if "action" in line]

    def close(self):
        self.world.close()
        self.event_loop.close()
