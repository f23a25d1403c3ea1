"""Shows the game, and takes the player's keys and clicks."""

from collections.abc import Callable
from pathlib import Path

from game import PLAYER_IS_HEARD, Game
from overlay import INK, Tag, make_bubble, make_legend, write
from panda3d.core import Filename, KeyboardButton, LineSegs, Plane, PNMImage, Point2, Point3, Vec3
from shapes import Node, rgb, ring
from stage import build_stage, open_window
from yard import HALF_DEPTH, HALF_WIDTH

SECONDS_OF_A_BARK = 0.5
GROUND = Plane(Vec3.up(), Point3(0))


class Window:
    def __init__(self, game: Game, *, offscreen: bool, size: tuple[int, int] = (1280, 720)) -> None:
        self.game = game
        self.base = base = open_window(size, offscreen=offscreen)
        base.disable_mouse()
        base.camLens.set_min_fov(30)
        base.camLens.set_near_far(3, 200)
        build_stage(base, game.yard.scene)

        # The camera hangs on a boom, which turns about a point on the ground.
        self.boom = base.render.attach_new_node("boom")
        self.boom.set_pos_hpr((0, 0.4, 0), (0, -36, 0))
        base.camera.reparent_to(self.boom)
        base.camera.set_y(-24)

        self.tags = {dog: Tag(base.aspect2d, dog.name) for dog in game.dogs}
        self.shout = make_bubble(base.aspect2d, "WOOF!", INK)
        self.ripple = ring(base.render, "#ffffff", (0, 0, 0), 1)
        self.ripple.set_light_off()
        self.status = write(base.a2dTopCenter, "", INK, 0, -0.1, 0.06)
        make_legend(base.a2dBottomCenter)
        self.rays: Node = base.render.attach_new_node("rays")
        self.rays.set_light_off()
        self.rays.hide()

        base.accept("mouse1", self.at_pointer, [game.drop_food])
        base.accept("mouse3", self.at_pointer, [game.bark])
        base.accept("space", self.at_pointer, [game.bark])
        base.accept("wheel_up", self.zoom, [0.9])
        base.accept("wheel_down", self.zoom, [1.1])
        base.accept("v", lambda: self.rays.show() if self.rays.is_hidden() else self.rays.hide())
        base.accept("escape", base.userExit)

    def draw(self, seconds: float) -> None:
        self.move_camera(seconds)
        world = self.game.world
        self.status.set_text("" if world.is_attached else "Waiting for the mind server")
        for dog, tag in self.tags.items():
            tag.update(world.agents[dog.name], dog.figure.motions)
            self.pin(tag.node, dog.position + Vec3(0, 0, 1.45 * dog.node.get_sz()))
        self.draw_bark()
        if not self.rays.is_hidden():
            self.draw_rays()
        self.base.task_mgr.step()

    def draw_bark(self) -> None:
        began = self.game.player_barked_at
        part = 1 if began is None else (self.game.world.time - began) / SECONDS_OF_A_BARK
        if part >= 1:
            self.shout.hide()
            self.ripple.hide()
            return
        self.pin(self.shout, self.game.player.position)
        self.ripple.show()
        self.ripple.set_pos(self.game.player.position + Vec3(0, 0, 0.03))
        self.ripple.set_scale(0.1 + PLAYER_IS_HEARD * part**0.5)

    def draw_rays(self) -> None:
        """White for a ray that arrives, and red for one that an obstacle stops."""
        lines = LineSegs()
        lines.set_thickness(2)
        for dog in self.game.dogs:
            for thing in dog.things_ahead():
                start, end = dog.ray_to(thing)
                hit = self.game.yard.cast(start, end)
                lines.set_color(rgb("#ffffff" if hit is None else "#e5484d"))
                lines.move_to(start)
                lines.draw_to(end if hit is None else hit)
        self.rays.node().remove_all_children()
        self.rays.attach_new_node(lines.create())

    def pin(self, node: Node, point: Point3) -> None:
        """Puts something of the overlay where a point of the scene appears."""
        on_screen = Point2()
        if self.base.camLens.project(self.base.cam.get_relative_point(self.base.render, point), on_screen):
            node.set_pos(self.base.render2d, on_screen.x, 0, on_screen.y)
            node.show()
        else:
            node.hide()

    def at_pointer(self, act: Callable[[Point3], object]) -> None:
        base, near, far, point = self.base, Point3(), Point3(), Point3()
        if base.mouseWatcherNode.has_mouse():
            base.camLens.extrude(base.mouseWatcherNode.get_mouse(), near, far)
            near, far = (base.render.get_relative_point(base.cam, end) for end in (near, far))
            if GROUND.intersects_line(point, near, far):
                act(Point3(point.x, point.y, 0))

    def zoom(self, factor: float) -> None:
        self.base.camera.set_y(min(-8, max(-36, self.base.camera.get_y() * factor)))

    def move_camera(self, seconds: float) -> None:
        if self.base.mouseWatcherNode is None:
            return

        def axis(less: str, more: str) -> int:
            is_down = self.base.mouseWatcherNode.is_button_down
            return is_down(KeyboardButton.ascii_key(more)) - is_down(KeyboardButton.ascii_key(less))

        self.boom.set_h(self.boom.get_h() + 70 * seconds * axis("q", "e"))
        at = self.boom.get_pos() + self.boom.get_quat().xform(Vec3(axis("a", "d"), axis("s", "w"), 0)) * 9 * seconds
        self.boom.set_pos(min(HALF_WIDTH, max(-HALF_WIDTH, at.x)), min(HALF_DEPTH, max(-HALF_DEPTH, at.y)), 0)

    def photograph(self, file: Path, shrink: int = 1) -> None:
        """Shrinking smooths the edges that the software renderer leaves."""
        self.draw(0)
        whole = PNMImage()
        self.base.win.get_screenshot(whole)
        picture = PNMImage(whole.get_x_size() // shrink, whole.get_y_size() // shrink)
        picture.quick_filter_from(whole)
        if not picture.write(Filename.from_os_specific(str(file))):
            raise OSError(f"cannot write the picture {file}")
