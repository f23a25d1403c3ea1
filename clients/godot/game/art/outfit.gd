@tool
class_name Outfit
extends Resource
## How a person looks. It sculpts each limb about its joint, facing -Z.

enum Hat { STRAW, WOOLLY, KERCHIEF, FEATHERED }

@export var skin := Color("f7c59f")
@export var hair := Palette.WOOD_DARK
@export var shirt := Palette.WHITE
@export var trousers := Palette.BLUE
@export var hat := Hat.STRAW
@export var hat_colour := Palette.STRAW
@export var bearded := false
@export var plaits := false


func leg() -> Sculpt:
	var s := Sculpt.new()
	s.post(0.1, 0.36, Vector3(0, -0.34, 0), trousers.darkened(0.12), 1.2)
	s.ball(Vector3(0.12, 0.1, 0.17), Vector3(0, -0.36, -0.04), Palette.WOOD_DARK)
	return s


func arm() -> Sculpt:
	var s := Sculpt.new()
	s.ball(Vector3.ONE * 0.11, Vector3.ZERO, shirt)
	s.post(0.085, 0.34, Vector3(0, -0.34, 0), shirt, 1.2)
	s.ball(Vector3.ONE * 0.1, Vector3(0, -0.41, 0), skin)
	return s


func torso() -> Sculpt:
	var s := Sculpt.new()
	s.post(0.31, 0.3, Vector3(0, -0.04, 0), trousers, 0.92, 10)
	s.post(0.28, 0.34, Vector3(0, 0.26, 0), shirt, 0.75, 10)
	s.box(Vector3(0.28, 0.2, 0.06), Vector3(0, 0.33, -0.24), trousers, Vector3(10, 0, 0))
	for x: float in [-0.12, 0.12]:
		s.ball(Vector3.ONE * 0.035, Vector3(x, 0.39, -0.27), Palette.YELLOW, 5)
		s.box(Vector3(0.07, 0.36, 0.04), Vector3(x, 0.42, 0.225), trousers, Vector3(-12, 0, 0))
	return s


func head() -> Sculpt:
	var s := Sculpt.new()
	s.ball(Vector3(0.36, 0.33, 0.34), Vector3(0, 0.28, 0), skin, 12)
	s.ball(Vector3(0.38, 0.32, 0.32), Vector3(0, 0.34, 0.08), hair, 10)
	s.ball(Vector3.ONE * 0.055, Vector3(0, 0.24, -0.34), skin.darkened(0.1), 6)
	for side: float in [-1.0, 1.0]:
		s.ball(Vector3(0.042, 0.06, 0.03), Vector3(side * 0.13, 0.31, -0.31), Palette.INK, 6)
		s.ball(Vector3(0.06, 0.04, 0.03), Vector3(side * 0.21, 0.21, -0.265), Palette.PINK, 6)
		if plaits:
			s.ball(Vector3(0.1, 0.2, 0.1), Vector3(side * 0.36, 0.1, 0.06), hair, 7)
	if bearded:
		s.ball(Vector3(0.28, 0.21, 0.2), Vector3(0, 0.04, -0.17), hair)
	# Tipped back, so that a camera above still sees the face.
	s.frame = Transform3D(Basis(Vector3.RIGHT, 0.3), Vector3(0, 0.48, 0.05))
	_sculpt_hat(s)
	return s


func _sculpt_hat(s: Sculpt) -> void:
	match hat:
		Hat.STRAW:
			s.post(0.56, 0.06, Vector3.ZERO, hat_colour, 0.6, 12)
			s.post(0.3, 0.24, Vector3.ZERO, hat_colour, 0.8, 10)
			s.post(0.305, 0.07, Vector3(0, 0.06, 0), Palette.RED, 0.95, 10)
		Hat.WOOLLY:
			s.post(0.36, 0.12, Vector3(0, -0.04, 0), hat_colour.darkened(0.15), 0.97, 10)
			s.ball(Vector3(0.33, 0.27, 0.33), Vector3(0, 0.05, 0), hat_colour, 10)
			s.ball(Vector3.ONE * 0.1, Vector3(0, 0.37, 0), Palette.WHITE, 6)
		Hat.KERCHIEF:
			s.ball(Vector3(0.38, 0.22, 0.38), Vector3(0, 0, 0.02), hat_colour, 10)
			s.ball(Vector3(0.2, 0.07, 0.08), Vector3(0, 0, 0.42), hat_colour, 5)
		Hat.FEATHERED:
			s.post(0.46, 0.05, Vector3.ZERO, hat_colour.darkened(0.12), 0.8, 9)
			s.post(0.33, 0.5, Vector3.ZERO, hat_colour, 0.1, 9, Vector3(12, 0, 0))
			s.ball(Vector3(0.04, 0.27, 0.09), Vector3(0.3, 0.26, 0.08), Palette.YELLOW, 6, Vector3(25, 0, -20))
