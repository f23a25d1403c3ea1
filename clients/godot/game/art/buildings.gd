@tool
class_name Buildings
## Models of buildings. Each faces +Z, and takes the colour of its roof.


## A half-timbered house with its gable to the front.
static func cottage(s: Sculpt, colour: Color) -> void:
	_walls(s, Vector3(3.6, 2.3, 3.4))
	_roof(s, Vector3(3.6, 1.7, 3.4), 2.3, colour, Palette.PLASTER)
	_door(s, Vector3(0, 0, 1.72), colour.darkened(0.1))
	for x: float in [-1.13, 1.13]:
		_window(s, Vector3(x, 1.4, 1.72), colour)
	s.post(0.34, 0.08, Vector3(0, 2.95, 1.68), Palette.WOOD_DARK, 1.0, 10, Vector3(90, 0, 0))
	s.box(Vector3(0.34, 0.34, 0.05), Vector3(0, 2.95, 1.76), Palette.GLASS, Vector3(0, 0, 45), Sculpt.glow)
	_chimney(s, Vector3(1.0, 3.0, -0.5))


## A wider house with its eaves to the front, and a porch.
static func farmhouse(s: Sculpt, colour: Color) -> void:
	_walls(s, Vector3(4.6, 2.5, 3.4))
	s.frame = Transform3D(Basis(Vector3.UP, PI / 2.0))
	_roof(s, Vector3(3.4, 1.6, 4.6), 2.5, colour, Palette.PLASTER)
	s.frame = Transform3D(Basis.IDENTITY, Vector3(0, 0, 1.3))
	s.box(Vector3(1.5, 2.6, 1.4), Vector3(0, 1.3, 0), Palette.PLASTER)
	_roof(s, Vector3(1.5, 0.8, 1.6), 2.55, colour, Palette.PLASTER)
	s.frame = Transform3D.IDENTITY
	_door(s, Vector3(0, 0, 2.02), Palette.RED)
	for x: float in [-1.52, 1.52]:
		_window(s, Vector3(x, 1.35, 1.72), colour)
	_chimney(s, Vector3(1.0, 3.0, -0.5))


## An open lean-to, with a bench along its front.
static func shed(s: Sculpt, colour: Color) -> void:
	for i: int in 8:
		s.box(Vector3(0.3, 2.0, 0.08), Vector3(i * 0.31 - 1.085, 1.0, -0.7), s.vary(Palette.WOOD, 0.14))
	for x: float in [-1.2, 1.2]:
		s.box(Vector3(0.08, 1.1, 1.0), Vector3(x, 0.55, -0.2), Palette.WOOD)
		s.box(Vector3(0.14, 2.35, 0.14), Vector3(x, 1.17, 0.3), Palette.WOOD_DARK)
	for i: int in 7:
		s.box(Vector3(0.41, 0.09, 1.5), Vector3(i * 0.42 - 1.26, 2.25, -0.25), s.vary(colour, 0.1), Vector3(-14, 0, 0))
	s.box(Vector3(2.3, 0.1, 0.8), Vector3(0, 0.45, 0.4), Palette.WOOD_PALE)
	for x: float in [-1.0, 1.0]:
		s.box(Vector3(0.12, 0.4, 0.7), Vector3(x, 0.2, 0.4), Palette.WOOD_DARK)


static func kennel(s: Sculpt, colour: Color) -> void:
	s.box(Vector3(1.2, 0.85, 1.3), Vector3(0, 0.42, 0), Palette.WOOD_PALE)
	_roof(s, Vector3(1.2, 0.55, 1.1), 0.85, colour, Palette.WOOD_PALE)
	s.box(Vector3(0.6, 0.5, 0.04), Vector3(0, 0.25, 0.65), Palette.INK)
	s.post(0.3, 0.04, Vector3(0, 0.5, 0.63), Palette.INK, 1.0, 10, Vector3(90, 0, 0))


static func well(s: Sculpt, colour: Color) -> void:
	for i: int in 20:
		var angle := i * 36.0 + (18.0 if i >= 10 else 0.0)
		var at := Vector3(0, 0.5 if i >= 10 else 0.17, 0.62).rotated(Vector3.UP, deg_to_rad(angle))
		s.box(Vector3(0.44, 0.32, 0.26), at, s.vary(Palette.STONE, 0.18), Vector3(0, angle, 0))
	s.post(0.55, 0.45, Vector3.ZERO, Palette.WATER.darkened(0.2))
	for x: float in [-0.64, 0.64]:
		s.box(Vector3(0.12, 1.4, 0.12), Vector3(x, 1.3, 0), Palette.WOOD_DARK)
	s.post(0.09, 1.5, Vector3(0.75, 1.45, 0), Palette.WOOD, 1.0, 6, Vector3(0, 0, 90))
	s.beam(Vector3(0, 1.45, 0), Vector3(0, 1.05, 0), 0.03, Palette.STRAW)
	s.post(0.13, 0.22, Vector3(0, 0.85, 0), Palette.WOOD, 1.3)
	s.frame = Transform3D(Basis(Vector3.UP, PI / 2.0))
	_roof(s, Vector3(0.9, 0.42, 1.3), 1.95, colour, Palette.WOOD)


static func windmill(s: Sculpt, colour: Color) -> void:
	s.post(1.75, 0.7, Vector3.ZERO, Palette.STONE, 0.95)
	s.post(1.6, 3.6, Vector3(0, 0.7, 0), Palette.PLASTER, 0.7)
	s.post(1.45, 1.5, Vector3(0, 4.3, 0), colour, 0.0)
	s.beam(Vector3(0, 4.0, 0), Vector3(0, 4.0, 1.8), 0.22, Palette.WOOD_DARK)
	_door(s, Vector3(0, 0, 1.66), colour)


static func sails(s: Sculpt, colour: Color) -> void:
	s.ball(Vector3.ONE * 0.25, Vector3.ZERO, Palette.WOOD_DARK)
	for i: int in 4:
		s.frame = Transform3D(Basis(Vector3.BACK, i * PI / 2.0))
		s.box(Vector3(0.11, 2.9, 0.11), Vector3(0, 1.45, 0), Palette.WOOD_DARK)
		s.box(Vector3(0.7, 2.1, 0.03), Vector3(0.4, 1.8, 0), colour)
		for rung: int in 5:
			s.box(Vector3(0.8, 0.05, 0.07), Vector3(0.4, 0.78 + rung * 0.51, 0), Palette.WOOD)


static func _walls(s: Sculpt, size: Vector3) -> void:
	s.box(size, Vector3(0, size.y / 2.0, 0), Palette.PLASTER)
	s.box(Vector3(size.x + 0.16, 0.45, size.z + 0.16), Vector3(0, 0.22, 0), Palette.STONE)
	s.box(Vector3(size.x + 0.08, 0.16, size.z + 0.08), Vector3(0, size.y - 0.06, 0), Palette.WOOD_DARK)
	for x: float in [-size.x / 2.0, size.x / 2.0]:
		for z: float in [-size.z / 2.0, 0.0, size.z / 2.0]:
			s.box(Vector3(0.18, size.y, 0.18), Vector3(x, size.y / 2.0, z), Palette.WOOD_DARK)
		s.beam(Vector3(x, 0.45, size.z / 2.0), Vector3(x, size.y, 0), 0.12, Palette.WOOD_DARK)


## Rows of tiles on a gable of this size, whose foot is at [param height].
static func _roof(s: Sculpt, size: Vector3, height: float, colour: Color, wall: Color) -> void:
	s.gable(size, Vector3(0, height + size.y / 2.0, 0), wall)
	var slope := Vector2(size.x / 2.0, -size.y)
	var rows := maxi(roundi(slope.length() / 0.5), 2)
	var columns := roundi(size.z / 0.55) + 1
	var tile := Vector3(slope.length() * 1.35 / rows, 0.1, (size.z + 0.5) / columns)
	for side: float in [-1.0, 1.0]:
		for row: int in rows:
			var along := slope * (row + 0.5) / rows * 1.17
			for column: int in columns:
				var at := Vector3(
					side * along.x, height + size.y + along.y + 0.1, (column + 0.5 - columns / 2.0) * tile.z
				)
				s.box(tile, at, s.vary(colour, 0.08), Vector3(0, 0, side * (rad_to_deg(slope.angle()) + 7.0)))
	s.box(
		Vector3(0.2, 0.2, size.z + 0.6), Vector3(0, height + size.y + 0.08, 0), colour.darkened(0.25), Vector3(0, 0, 45)
	)


static func _door(s: Sculpt, at: Vector3, colour: Color) -> void:
	s.box(Vector3(1.0, 1.4, 0.16), at + Vector3(0, 0.7, 0), Palette.WOOD_DARK)
	s.post(0.5, 0.15, at + Vector3(0, 1.4, -0.08), Palette.WOOD_DARK, 1.0, 12, Vector3(90, 0, 0))
	s.box(Vector3(0.78, 1.4, 0.22), at + Vector3(0, 0.7, 0), colour)
	s.post(0.39, 0.2, at + Vector3(0, 1.4, -0.1), colour, 1.0, 12, Vector3(90, 0, 0))
	s.ball(Vector3.ONE * 0.06, at + Vector3(0.24, 0.85, 0.14), Palette.YELLOW, 6)
	s.box(Vector3(1.25, 0.14, 0.5), at + Vector3(0, 0.07, 0.25), Palette.STONE.lightened(0.15))


static func _window(s: Sculpt, at: Vector3, colour: Color) -> void:
	s.box(Vector3(0.74, 0.8, 0.08), at, colour.darkened(0.2))
	s.box(Vector3(0.58, 0.64, 0.1), at, Palette.GLASS, Vector3.ZERO, Sculpt.glow)
	s.box(Vector3(0.05, 0.64, 0.13), at, Palette.WHITE)
	s.box(Vector3(0.58, 0.05, 0.13), at, Palette.WHITE)
	s.box(Vector3(0.84, 0.2, 0.28), at + Vector3(0, -0.52, 0.14), Palette.WOOD)
	for i: int in 4:
		var bloom := at + Vector3(i * 0.2 - 0.3, -0.38, 0.17)
		s.ball(Vector3.ONE * 0.13, bloom, Palette.LEAF, 5)
		s.ball(Vector3.ONE * 0.09, bloom + Vector3(0, 0.08, 0.07), Palette.RED if i % 2 else Palette.PINK, 5)


static func _chimney(s: Sculpt, at: Vector3) -> void:
	s.box(Vector3(0.5, 1.4, 0.5), at + Vector3(0, 0.7, 0), Palette.STONE)
	s.box(Vector3(0.64, 0.14, 0.64), at + Vector3(0, 1.4, 0), Palette.SLATE)
	s.box(Vector3(0.36, 0.16, 0.36), at + Vector3(0, 1.41, 0), Palette.INK)
