@tool
class_name Flora
## Models of what grows.


static func pine(s: Sculpt, colour: Color) -> void:
	s.post(0.2, 1.3, Vector3.ZERO, Palette.WOOD_DARK, 0.8, 6)
	for i: int in 4:
		var turn := Vector3(0, s.dice.randf() * 90.0, 0)
		s.post(
			1.0 - i * 0.2,
			1.2,
			Vector3(0, 1.2 + i * 0.6, 0),
			colour.lightened(i * 0.05),
			0.0 if i == 3 else 0.3,
			7,
			turn
		)


static func oak(s: Sculpt, colour: Color) -> void:
	s.post(0.26, 1.8, Vector3.ZERO, Palette.WOOD_DARK, 0.6, 6)
	s.ball(Vector3(1.15, 1.05, 1.15), Vector3(0, 2.65, 0), colour.lightened(0.06), 8, Vector3(20, 30, 10))
	for i: int in 5:
		var at := Vector3(0.85, s.dice.randf_range(1.85, 2.4), 0).rotated(Vector3.UP, i * TAU / 5.0)
		s.ball(Vector3.ONE * s.dice.randf_range(0.6, 0.85), at, s.vary(colour, 0.1), 7, Vector3(i * 40, i * 70, 20))


static func stump(s: Sculpt, _colour: Color) -> void:
	s.post(0.33, 0.35, Vector3.ZERO, Palette.WOOD_DARK, 0.75, 7)
	s.post(0.21, 0.01, Vector3(0, 0.35, 0), Palette.WOOD_PALE, 1.0, 7)


static func bush(s: Sculpt, colour: Color) -> void:
	for i: int in 3:
		var radius := s.dice.randf_range(0.35, 0.55)
		var at := s.scatter(0.45) + Vector3(0, radius * 0.6, 0)
		s.ball(Vector3.ONE * radius, at, s.vary(Palette.LEAF, 0.12), 7, Vector3(i * 30, i * 50, 15))
		for bloom: int in 4:
			s.ball(Vector3.ONE * 0.075, at + (s.scatter(1.3) + Vector3.UP).normalized() * radius * 0.95, colour, 4)


static func flowers(s: Sculpt, colour: Color) -> void:
	for i: int in 4:
		var foot := s.scatter(0.45)
		var height := s.dice.randf_range(0.16, 0.32)
		s.post(0.03, height, foot, Palette.LEAF, 0.5, 4)
		s.post(0.05, 0.05, foot + Vector3(0, height, 0), colour, 2.0, 5, Vector3(20, 0, 0))
		s.box(Vector3.ONE * 0.05, foot + Vector3(0, height + 0.04, 0.015), Palette.ORANGE)


static func tuft(s: Sculpt, colour: Color) -> void:
	for i: int in 3:
		s.post(0.05, s.dice.randf_range(0.18, 0.34), s.scatter(0.1), colour, 0.0, 4, Vector3(20, i * 120, 0))


static func rock(s: Sculpt, colour: Color) -> void:
	s.ball(Vector3(0.5, 0.36, 0.42), Vector3(0, 0.1, 0), colour, 6, Vector3(12, 0, 18))
	s.ball(Vector3(0.24, 0.18, 0.22), Vector3(0.5, 0.05, 0.2), colour.darkened(0.1), 5)


static func toadstools(s: Sculpt, colour: Color) -> void:
	for size: float in [1.0, 0.65]:
		var foot := s.scatter(0.3)
		s.post(0.06 * size, 0.2 * size, foot, Palette.WHITE, 0.8, 5)
		s.post(0.2 * size, 0.13 * size, foot + Vector3(0, 0.18 * size, 0), colour, 0.3, 7)


static func sunflowers(s: Sculpt, colour: Color) -> void:
	for i: int in 4:
		var foot := Vector3(i * 0.5 - 0.75, 0, 0) + s.scatter(0.15)
		var head := foot + Vector3(0, s.dice.randf_range(1.0, 1.5), 0.08)
		s.beam(foot, head, 0.05, Palette.LEAF)
		s.ball(Vector3(0.28, 0.04, 0.12), foot.lerp(head, 0.5), Palette.LEAF, 5, Vector3(20, 0, 25 - i * 17))
		s.post(0.25, 0.04, head, colour, 1.0, 9, Vector3(60, 0, 0))
		s.post(0.12, 0.08, head, Palette.WOOD_DARK, 0.8, 7, Vector3(60, 0, 0))


static func pumpkins(s: Sculpt, colour: Color) -> void:
	for i: int in 3:
		var size := s.dice.randf_range(0.24, 0.36)
		var at := Vector3(i * 0.7 - 0.7, size * 0.7, 0) + s.scatter(0.25)
		s.ball(Vector3(size, size * 0.78, size), at, s.vary(colour), 9)
		s.post(0.04, size, at, Palette.PINE, 0.8, 4)
		s.ball(Vector3(0.3, 0.05, 0.24), Vector3(at.x + 0.3, 0.05, at.z + 0.2), Palette.LEAF, 5)


## A rose bush, whose leaves have this colour.
static func rose(s: Sculpt, colour: Color) -> void:
	var middle := Vector3(0, 0.42, 0)
	s.ball(Vector3(0.4, 0.38, 0.4), middle, colour, 7, Vector3(15, 0, 20))
	for i: int in 9:
		var out := Vector3(1, 0.2 + i * i * 0.03, 0).normalized().rotated(Vector3.UP, i * 2.4)
		s.ball(Vector3.ONE * 0.115, middle + out * 0.37, Palette.RED if i % 3 else Palette.PINK, 6)


## Beans on three poles, whose leaves have this colour.
static func bean(s: Sculpt, colour: Color) -> void:
	for i: int in 3:
		var foot := Vector3(0.3, 0, 0).rotated(Vector3.UP, i * TAU / 3.0)
		var tip := Vector3(0, 1.2, 0) - foot * 0.25
		s.beam(foot, tip, 0.04, Palette.WOOD_PALE)
		for leaf: int in 4:
			var at := foot.lerp(tip, 0.15 + leaf * 0.17) + s.scatter(0.08)
			s.ball(Vector3(0.17, 0.11, 0.15), at, s.vary(colour.lightened(0.12), 0.12), 5, Vector3(20, leaf * 80, 20))
		s.ball(Vector3(0.04, 0.13, 0.04), foot.lerp(tip, 0.4) + foot * 0.6, Palette.VIOLET, 4)


static func weeds(s: Sculpt, colour: Color) -> void:
	for i: int in 9:
		var foot := Vector3(0.45, 0.1, 0).rotated(Vector3.UP, i * 0.7)
		s.post(0.06, s.dice.randf_range(0.25, 0.45), foot, colour, 0.0, 4, Vector3(20, i * 40 + 90, 0))
