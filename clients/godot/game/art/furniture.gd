@tool
class_name Furniture
## Models of what stands about the village.


## A table under a striped awning.
static func stall(s: Sculpt, colour: Color) -> void:
	s.box(Vector3(2.4, 0.1, 1.1), Vector3(0, 0.75, 0), Palette.WOOD_PALE)
	for i: int in 8:
		var stripe := colour if i % 2 else Palette.WHITE
		var x := i * 0.32 - 1.12
		s.box(Vector3(0.28, 0.7, 0.9), Vector3(x * 0.9, 0.35, 0), s.vary(Palette.WOOD, 0.14))
		s.box(Vector3(0.32, 0.05, 1.25), Vector3(x, 2.25, -0.3), stripe, Vector3(16, 0, 0))
		s.post(0.16, 0.04, Vector3(x, 2.04, 0.28), stripe, 1.0, 8, Vector3(90, 0, 0))
	for x: float in [-1.15, 1.15]:
		s.box(Vector3(0.09, 2.3, 0.09), Vector3(x, 1.15, -0.5), Palette.WOOD_DARK)
		s.beam(Vector3(x, 1.5, -0.5), Vector3(x, 2.05, 0.2), 0.06, Palette.WOOD_DARK)


static func grindstone(s: Sculpt, _colour: Color) -> void:
	s.post(0.4, 0.18, Vector3(0, 0.7, -0.09), Palette.STONE, 1.0, 12, Vector3(90, 0, 0))
	s.beam(Vector3(0, 0.7, -0.3), Vector3(0, 0.7, 0.35), 0.07, Palette.SLATE)
	s.beam(Vector3(0, 0.7, 0.35), Vector3(0.2, 0.88, 0.35), 0.06, Palette.RED)
	for z: float in [-0.2, 0.2]:
		for x: float in [-0.4, 0.4]:
			s.beam(Vector3(x, 0, z), Vector3(0, 0.74, z), 0.1, Palette.WOOD)


## The frame of the woodpile. The logs are models of their own.
static func log_rack(s: Sculpt, _colour: Color) -> void:
	for z: float in [-0.35, 0.35]:
		s.box(Vector3(2.0, 0.1, 0.12), Vector3(0, 0.05, z), Palette.WOOD_DARK)
		for x: float in [-0.95, 0.95]:
			s.box(Vector3(0.1, 1.0, 0.1), Vector3(x, 0.5, z), Palette.WOOD_DARK)


## A raised bed for three plants.
static func bed(s: Sculpt, _colour: Color) -> void:
	s.box(Vector3(3.7, 0.14, 1.2), Vector3(0, 0.07, 0), Palette.SOIL)
	for side: float in [-1.0, 1.0]:
		s.box(Vector3(3.9, 0.2, 0.1), Vector3(0, 0.1, side * 0.62), Palette.WOOD)
		s.box(Vector3(0.1, 0.2, 1.2), Vector3(side * 1.9, 0.1, 0), Palette.WOOD)


## Three metres of pickets along X.
static func fence(s: Sculpt, colour: Color) -> void:
	for y: float in [0.25, 0.55]:
		s.box(Vector3(3.0, 0.07, 0.05), Vector3(0, y, -0.04), colour.darkened(0.12))
	for i: int in 10:
		var x := i * 0.3 - 1.35
		s.box(Vector3(0.15, 0.7, 0.05), Vector3(x, 0.35, 0), colour)
		s.gable(Vector3(0.15, 0.12, 0.05), Vector3(x, 0.76, 0), colour)


static func signpost(s: Sculpt, _colour: Color) -> void:
	s.post(0.07, 1.35, Vector3.ZERO, Palette.WOOD_DARK)
	s.box(Vector3(0.7, 0.3, 0.18), Vector3(0, 1.05, 0), Palette.WOOD_PALE)
	s.gable(Vector3(0.44, 0.26, 0.18), Vector3(0.48, 1.05, 0), Palette.WOOD_PALE, Vector3(0, 0, -90))


static func lamp(s: Sculpt, _colour: Color) -> void:
	s.post(0.18, 0.3, Vector3.ZERO, Palette.STONE, 0.7)
	s.post(0.06, 2.4, Vector3.ZERO, Palette.WOOD_DARK)
	s.box(Vector3(0.26, 0.32, 0.26), Vector3(0, 2.55, 0), Palette.YELLOW.lightened(0.4), Vector3.ZERO, Sculpt.glow)
	s.post(0.3, 0.22, Vector3(0, 2.7, 0), Palette.SLATE, 0.0, 4, Vector3(0, 45, 0))


## A string of flags that hangs between points three metres to each side.
static func bunting(s: Sculpt, _colour: Color) -> void:
	var before := Vector3(-3, 0, 0)
	for i: int in 14:
		var x := (i + 1) * 6.0 / 14.0 - 3.0
		var at := Vector3(x, (x * x / 9.0 - 1.0) * 0.45, 0)
		s.beam(before, at, 0.025, Palette.WHITE)
		var colour := Palette.FESTIVE[i % Palette.FESTIVE.size()]
		s.gable(Vector3(0.32, 0.38, 0.02), (before + at) / 2.0 + Vector3(0, -0.19, 0.03), colour, Vector3(-15, 0, 180))
		before = at


static func barrels(s: Sculpt, _colour: Color) -> void:
	for at: Vector3 in [Vector3(-0.3, 0, 0), Vector3(0.35, 0, 0.25)]:
		s.post(0.27, 0.38, at, Palette.WOOD, 1.2, 10)
		s.post(0.324, 0.38, at + Vector3(0, 0.38, 0), Palette.WOOD, 0.83, 10)
		s.post(0.23, 0.02, at + Vector3(0, 0.76, 0), Palette.WOOD_PALE, 1.0, 10)
		for y: float in [0.17, 0.54]:
			s.post(0.315, 0.05, at + Vector3(0, y, 0), Palette.SLATE, 1.0, 10)


static func bench(s: Sculpt, colour: Color) -> void:
	s.box(Vector3(1.5, 0.08, 0.45), Vector3(0, 0.42, 0), colour)
	s.box(Vector3(1.5, 0.26, 0.06), Vector3(0, 0.78, -0.24), colour, Vector3(-10, 0, 0))
	for x: float in [-0.6, 0.6]:
		s.box(Vector3(0.09, 0.4, 0.4), Vector3(x, 0.2, 0), Palette.WOOD_DARK)
		s.box(Vector3(0.08, 0.85, 0.06), Vector3(x, 0.42, -0.28), Palette.WOOD_DARK)


static func pond(s: Sculpt, _colour: Color) -> void:
	s.frame = Transform3D(Basis.from_scale(Vector3(1.35, 1, 1)))
	s.post(2.15, 0.03, Vector3.ZERO, Palette.SAND, 1.0, 14)
	s.post(1.9, 0.04, Vector3.ZERO, Palette.WATER.lightened(0.3), 1.0, 14)
	s.post(1.65, 0.05, Vector3(0.03, 0, 0), Palette.WATER, 1.0, 12)
	s.post(1.05, 0.06, Vector3(0.15, 0, -0.1), Palette.WATER.darkened(0.1), 1.0, 9)
	s.frame = Transform3D.IDENTITY
	for i: int in 22:
		var at := Vector3(cos(i * TAU / 22.0) * 2.7, 0.04, sin(i * TAU / 22.0) * 2.0) + s.scatter(0.12)
		if i % 7 < 4:
			var size := Vector3(0.3, 0.2, 0.26) * s.dice.randf_range(0.6, 1.4)
			s.ball(size, at, s.vary(Palette.STONE, 0.2), 6, Vector3(0, i * 50, 0))
		elif i % 7 == 5:
			_reeds(s, at)
	for at: Vector3 in [Vector3(-1.7, 0.06, 0.4), Vector3(-1.25, 0.06, 0.9), Vector3(1.8, 0.06, -0.3)]:
		s.post(0.25, 0.02, at, Palette.LEAF, 1.0, 7)
		s.post(0.06, 0.1, at, Palette.PINK, 2.0, 5)


static func duck(s: Sculpt, colour: Color) -> void:
	s.ball(Vector3(0.17, 0.14, 0.25), Vector3(0, 0.12, 0), colour)
	s.ball(Vector3.ONE * 0.11, Vector3(0, 0.34, -0.16), colour)
	s.box(Vector3(0.09, 0.04, 0.14), Vector3(0, 0.32, -0.3), Palette.ORANGE)
	s.post(0.09, 0.2, Vector3(0, 0.15, 0.16), colour, 0.0, 5, Vector3(55, 0, 0))


static func _reeds(s: Sculpt, at: Vector3) -> void:
	for i: int in 6:
		var foot := at + s.scatter(0.25)
		var tip := foot + Vector3.UP * s.dice.randf_range(0.5, 0.9) + s.scatter(0.15)
		s.beam(foot, tip, 0.035, Palette.LEAF)
		s.ball(Vector3(0.05, 0.13, 0.05), tip, Palette.WOOD_DARK, 5)
