"""The page as a test sees it: the user's actions, and questions in JavaScript."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORLDS = Path(__file__).parent / "worlds"
# Seconds. Only a failing test waits this long.
PATIENCE = 60

# The names that a question may use.
SCOPE = """
    const { app } = await import("/main.js");
    const look = () => {
        const { camera, world } = app;
        const scene = world?.cast.scene;
        const figures = [...(world?.cast.figures.values() ?? [])];
        const named = (name) => figures.find((figure) => figure.agent.name === name);
        return (%s);
    };
"""


class Viewer:
    def __init__(self, page):
        self.page = page
        self.canvas = page.locator("#world")

    def ask(self, expression):
        return self.page.evaluate(f"async () => {{ {SCOPE % expression} return look(); }}")

    def until(self, condition):
        """Looks in each animation frame until the condition holds, and gives its value."""
        return self.page.evaluate(f"""async () => {{
            {SCOPE % condition}
            for (const start = Date.now(); Date.now() - start < {PATIENCE * 1000}; ) {{
                await new Promise(requestAnimationFrame);
                const value = look();
                if (value) return value;
            }}
            throw new Error("it never came true that " + {condition!r});
        }}""")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def pause(self):
        """Returns once the picture has come to rest."""
        self.until("scene.tick > 0")
        self.press("Pause")
        self.until("app.pace.paused && world.cast.settled")

    def on_screen(self, point):
        box = self.canvas.bounding_box()
        x, y = self.ask(f"camera.toScreen({list(point)})")
        return box["x"] + x, box["y"] + y

    def click(self, point):
        self.page.mouse.click(*self.on_screen(point))

    def select(self, name):
        self.click(self.ask(f"[named({name!r}).at[0], named({name!r}).at[1] - 0.6]"))
        self.until(f"app.selected === named({name!r})")

    def lonely_spot(self):
        """The point of a coarse grid that is furthest from every character, object and obstacle."""
        return self.ask("""(() => {
            const { size, obstacles } = world.cast.layout;
            const middle = ({ shape }) => shape.centre ?? [0, 1].map((n) => (shape.min[n] + shape.max[n]) / 2);
            const taken = [...[...scene.agents, ...scene.objects].map((it) => it.at), ...obstacles.map(middle)];
            const room = ([x, y]) => Math.min(...taken.map((at) => Math.hypot(at[0] - x, at[1] - y)));
            const shares = [0.1, 0.3, 0.5, 0.7, 0.9];
            const grid = shares.flatMap((x) => shares.map((y) => [x * size[0], y * size[1]]));
            return grid.sort((a, b) => room(b) - room(a))[0];
        })()""")
