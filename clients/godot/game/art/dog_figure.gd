@tool
class_name DogFigure
extends Figure
## A dog, who trots, eats, barks, cowers, sleeps and wags.

const BACK := 0.42

@export var coat := Palette.WOOD
@export var ears := Palette.WOOD_DARK
@export var collar := Palette.RED
@export var pricked_ears := false

## The tail is a channel of its own, so this goes with any pose.
var wagging := false

var _body: Node3D
var _head: Node3D
var _jaw: Node3D
var _tail: Node3D
var _legs: Array[Node3D] = []


func _ready() -> void:
	var trunk := Sculpt.new()
	trunk.ball(Vector3(0.23, 0.22, 0.43), Vector3.ZERO, coat, 10)
	trunk.ball(Vector3(0.2, 0.21, 0.2), Vector3(0, -0.01, -0.25), Palette.WHITE)
	trunk.ball(Vector3(0.18, 0.12, 0.2), Vector3(0, 0.12, 0.08), ears)
	trunk.post(0.19, 0.07, Vector3(0, 0.12, -0.27), collar, 1.0, 10, Vector3(-40, 0, 0))
	_body = _joint(self, Vector3(0, BACK, 0), trunk)
	_head = _joint(_body, Vector3(0, 0.2, -0.33), _sculpt_head())
	var jaw := Sculpt.new()
	jaw.ball(Vector3(0.09, 0.04, 0.14), Vector3(0, 0, -0.1), Palette.WHITE)
	jaw.ball(Vector3(0.055, 0.025, 0.12), Vector3(0, 0.02, -0.15), Palette.PINK, 6)
	_jaw = _joint(_head, Vector3(0, -0.05, -0.2), jaw)
	var tail := Sculpt.new()
	tail.ball(Vector3(0.065, 0.2, 0.065), Vector3(0, 0.15, 0), coat, 6)
	tail.ball(Vector3(0.06, 0.09, 0.06), Vector3(0, 0.32, 0), Palette.WHITE, 6)
	_tail = _joint(_body, Vector3(0, 0.08, 0.36), tail)
	for at: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
		var leg := Sculpt.new()
		leg.post(0.06, 0.32, Vector3(0, -0.3, 0), coat, 1.4, 6)
		leg.ball(Vector3(0.075, 0.055, 0.1), Vector3(0, -0.29, -0.02), Palette.WHITE, 6)
		_legs.append(_joint(_body, Vector3(at.x * 0.13, -0.08, at.y * 0.24), leg))


func _sculpt_head() -> Sculpt:
	var s := Sculpt.new()
	s.ball(Vector3(0.23, 0.21, 0.22), Vector3(0, 0.1, -0.06), coat, 10)
	s.ball(Vector3(0.12, 0.09, 0.17), Vector3(0, 0.04, -0.28), Palette.WHITE)
	s.ball(Vector3.ONE * 0.052, Vector3(0, 0.09, -0.43), Palette.INK, 6)
	for side: float in [-1.0, 1.0]:
		s.ball(Vector3.ONE * 0.04, Vector3(side * 0.11, 0.18, -0.225), Palette.INK, 6)
		if pricked_ears:
			s.post(0.1, 0.24, Vector3(side * 0.13, 0.24, -0.02), ears, 0.0, 4, Vector3(0, 0, side * -18))
		else:
			s.ball(Vector3(0.06, 0.18, 0.11), Vector3(side * 0.24, 0.08, -0.02), ears, 6, Vector3(0, 0, side * 20))
	return s


func _animate() -> void:
	var asleep := pose == &"sleep"
	_body.position.y = lerpf(_body.position.y, 0.2 if asleep else BACK + absf(_stride) * 0.06, _ease)
	for i: int in _legs.size():
		_bend(_legs[i], 1.4 if asleep else _stride * (0.7 if i % 2 else -0.7))
	_bend(_tail, 2.6 if pose == &"run_from" or asleep else 0.6, 0.0, sin(_phase * 2.5) * 0.9 if wagging else 0.0)
	match pose:
		&"eat", &"gobble":
			_strike(-0.25, _swing(-0.5, -0.8, 3.0), _swing(0.0, 0.4, 3.0))
		&"bark":
			_strike(_swing(0.0, 0.25, 3.3), 0.3, _swing(0.2, 0.8, 3.3))
		&"run_from", &"sleep":
			_strike(0.0, -0.35, 0.0)
		_:
			_strike(_stride * 0.04, 0.15, 0.35 if wagging else 0.05)


func _strike(rear: float, nod: float, gape: float) -> void:
	_bend(_body, rear)
	_bend(_head, nod)
	_bend(_jaw, -gape)
