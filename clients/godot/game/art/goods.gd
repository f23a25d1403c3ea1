@tool
class_name Goods
## Models of what is carried or eaten. A tool stands on its origin, with its working end to -Z.


static func axe(s: Sculpt, colour: Color) -> void:
	s.post(0.04, 1.0, Vector3.ZERO, Palette.WOOD_PALE, 1.0, 6)
	s.box(Vector3(0.1, 0.2, 0.26), Vector3(0, 0.86, -0.04), colour)
	s.gable(Vector3(0.36, 0.36, 0.06), Vector3(0, 0.86, -0.17), Palette.STEEL, Vector3(0, -90, -90))


static func hoe(s: Sculpt, colour: Color) -> void:
	s.post(0.035, 1.35, Vector3.ZERO, Palette.WOOD_PALE, 1.0, 6)
	s.post(0.055, 0.16, Vector3(0, 1.2, 0), colour, 1.0, 6)
	s.box(Vector3(0.28, 0.04, 0.3), Vector3(0, 1.32, -0.14), Palette.STEEL, Vector3(-15, 0, 0))


static func can(s: Sculpt, colour: Color) -> void:
	s.post(0.2, 0.34, Vector3.ZERO, colour, 0.85, 10)
	s.post(0.13, 0.01, Vector3(0, 0.34, 0), colour.darkened(0.5), 1.0, 10)
	s.beam(Vector3(0, 0.08, -0.15), Vector3(0, 0.36, -0.46), 0.06, colour)
	s.post(0.04, 0.09, Vector3(0, 0.35, -0.45), Palette.STEEL, 2.4, 7, Vector3(-50, 0, 0))
	s.beam(Vector3(0, 0.33, -0.13), Vector3(0, 0.5, 0), 0.04, colour)
	s.beam(Vector3(0, 0.33, 0.16), Vector3(0, 0.5, 0), 0.04, colour)


static func whetstone(s: Sculpt, _colour: Color) -> void:
	s.box(Vector3(0.16, 0.1, 0.34), Vector3(0, 0.05, 0), Palette.SLATE)


static func bread(s: Sculpt, _colour: Color) -> void:
	s.ball(Vector3(0.28, 0.13, 0.16), Vector3(0, 0.1, 0), Palette.ORANGE.darkened(0.15))
	for x: float in [-0.11, 0.0, 0.11]:
		s.box(Vector3(0.035, 0.03, 0.17), Vector3(x, 0.21 - absf(x) * 0.15, 0), Palette.PLASTER, Vector3(0, 20, 0))


static func apple(s: Sculpt, _colour: Color) -> void:
	s.ball(Vector3.ONE * 0.14, Vector3(0, 0.13, 0), Palette.RED)
	s.ball(Vector3(0.07, 0.02, 0.04), Vector3(0.04, 0.29, 0), Palette.LEAF, 4, Vector3(0, 0, 30))


## A joint on the bone, for the dogs.
static func joint(s: Sculpt, _colour: Color) -> void:
	s.frame = Transform3D(Basis.from_scale(Vector3.ONE * 1.2))
	s.ball(Vector3(0.24, 0.16, 0.17), Vector3(-0.06, 0.14, 0), Palette.RED.lerp(Palette.WOOD, 0.4))
	s.beam(Vector3(-0.33, 0.13, 0), Vector3(0.36, 0.13, 0), 0.07, Palette.WHITE)
	for z: float in [-0.05, 0.05]:
		s.ball(Vector3.ONE * 0.07, Vector3(0.37, 0.13, z), Palette.WHITE, 6)


## A log that lies along Z.
static func timber(s: Sculpt, colour: Color) -> void:
	s.post(0.17, 1.0, Vector3(0, 0, -0.5), colour, 1.0, 7, Vector3(90, 0, 0))
	s.post(0.13, 1.02, Vector3(0, 0, -0.51), Palette.WOOD_PALE, 1.0, 7, Vector3(90, 0, 0))
