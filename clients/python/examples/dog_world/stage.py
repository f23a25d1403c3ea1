"""The window, light and shadow. There are no shaders, so that the software renderer draws them too."""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    AmbientLight,
    AntialiasAttrib,
    ColorBlendAttrib,
    DirectionalLight,
    GraphicsPipeSelection,
    Mat4,
    Material,
    Vec3,
    load_prc_file_data,
)
from scenery import build_scenery, paint_ground
from shapes import Node, rgb

SUNLIGHT = Vec3(0.32, 0.05, -1)
SETTINGS = """
window-title Dog World
audio-library-name null
model-cache-dir
notify-level-device fatal
print-pipe-types false
text-page-size 512 512
text-pixels-per-unit 64
"""


def open_window(size: tuple[int, int], *, offscreen: bool) -> ShowBase:
    load_prc_file_data("", f"{SETTINGS}win-size {size[0]} {size[1]}")
    if not offscreen:
        load_prc_file_data("", "framebuffer-multisample true\nmultisamples 4\ntext-minfilter linear_mipmap_linear")
        return ShowBase()
    # This renderer needs neither a display nor a graphics card.
    base = ShowBase(windowType="none")
    base.windowType = "offscreen"
    base.pipe = GraphicsPipeSelection.get_global_ptr().make_pipe("TinyOffscreenGraphicsPipe", "p3tinydisplay")
    base.open_default_window()
    return base


def build_stage(base: ShowBase, scene: Node) -> None:
    render = base.render
    for root in (render, base.render2d):
        root.set_antialias(AntialiasAttrib.M_multisample)
    if base.pipe and base.pipe.get_interface_name() == "TinyPanda":
        # With no material, the software renderer applies each lit colour twice.
        white = Material()
        white.set_ambient((1, 1, 1, 1))
        white.set_diffuse((1, 1, 1, 1))
        render.set_material(white)
    build_scenery(scene)
    scene.reparent_to(render)
    sky, sun = AmbientLight("sky"), DirectionalLight("sun")
    sky.set_color((0.7, 0.69, 0.72, 1))
    sun.set_color((0.48, 0.45, 0.36, 1))
    # Lower than the shadows say, which brightens what faces the camera.
    sun.set_direction((SUNLIGHT + Vec3(0.15, 0.6, 0)).normalized())
    render.set_light(render.attach_new_node(sky))
    render.set_light(render.attach_new_node(sun))

    # First a second instance of the scene is drawn in grey on white, pressed flat along the sun's rays.
    base.set_background_color(1, 1, 1)
    shadows = render.attach_new_node("shadows")
    scene.instance_to(shadows)
    shadows.set_mat(Mat4(1, 0, 0, 0, 0, 1, 0, 0, SUNLIGHT.x, SUNLIGHT.y, 0.005, 0, 0, 0, 0, 1))
    shadows.set_color(rgb("#a9b8cc"), 1)
    shadows.set_light_off()
    shadows.set_depth_write(False)
    shadows.set_bin("background", 0)

    # Then the ground is multiplied in, so shadows that overlap are no darker. Upper layers go first, and hide the rest.
    multiply = ColorBlendAttrib.make(ColorBlendAttrib.M_add, ColorBlendAttrib.O_fbuffer_color, ColorBlendAttrib.O_zero)
    for depth, layer in enumerate(reversed(paint_ground()), 1):
        layer.reparent_to(render)
        layer.set_z(-0.015 * depth)
        layer.set_light_off()
        layer.set_attrib(multiply)
        layer.set_bin("background", depth)
