@tool
class_name PersonFigure
extends Figure
## A person, who walks and mimes each action.

const HIP := 0.45

@export var outfit := Outfit.new()

## Where tools go: the right hand, the left, and the back.
var grips: Array[Node3D] = []
var back: Node3D
## How many things are in hand, and how many logs on the back.
var held := 0
var logs := 0

var _torso: Node3D
var _head: Node3D
var _arms: Array[Node3D] = []
var _legs: Array[Node3D] = []
var _logs: Array[Node3D] = []
var _spray: Spray


func _ready() -> void:
	_torso = _joint(self, Vector3(0, HIP, 0), outfit.torso())
	_head = _joint(_torso, Vector3(0, 0.58, 0), outfit.head())
	back = _joint(_torso, Vector3(0.15, 0.1, 0.34))
	back.rotation = Vector3(0, PI / 2.0, 0)
	for side: float in [1.0, -1.0]:
		_legs.append(_joint(self, Vector3(side * 0.14, HIP, 0), outfit.leg()))
		_arms.append(_joint(_torso, Vector3(side * 0.31, 0.48, 0), outfit.arm()))
		grips.append(_joint(_arms[-1], Vector3(0, -0.41, 0)))
	for at: Vector3 in [Vector3(0, 0.1, 0.42), Vector3(0, 0.36, 0.42), Vector3(0, 0.23, 0.64)]:
		var timber := Sculpt.new()
		timber.frame = Transform3D(Basis(Vector3.UP, PI / 2.0).scaled(Vector3.ONE * 0.8))
		Goods.timber(timber, Palette.WOOD)
		_logs.append(_joint(_torso, at, timber))
	_spray = Spray.new()
	_spray.amount = 28
	_spray.lifetime = 0.45
	_spray.emitting = false
	add_child(_spray, false, INTERNAL_MODE_BACK)


func _animate() -> void:
	_torso.position.y = HIP + absf(_stride) * 0.05
	_bend(_legs[0], _stride * 0.75)
	_bend(_legs[1], -_stride * 0.75)
	for i: int in _logs.size():
		_logs[i].visible = i < logs
	var throws := pose in [&"water", &"weed", &"grind"]
	match pose:
		&"chop":
			# A slow lift and a quick blow.
			var beat := fmod(pose_time, 1.0)
			var lift := smoothstep(0.0, 0.6, beat) - smoothstep(0.7, 0.82, beat)
			_strike(lerpf(-0.3, 0.15, lift), lerpf(1.1, 2.8, lift), lerpf(1.1, 2.4, lift), lerpf(-1.2, 0.7, lift))
			throws = beat > 0.8
			_spray.throw(Palette.WOOD_PALE, Vector3(0.1, 0.7, -1.0), Vector3(0, 2.5, 0.8), 60.0)
		&"water":
			_strike(-0.12, 1.5, -0.3, _swing(-0.5, -0.75, 1.0))
			_spray.throw(Palette.WATER.lightened(0.35), Vector3(0.33, 0.75, -0.95), Vector3(-0.3, 0.2, -1.2), 22.0)
		&"weed":
			_strike(_swing(-0.1, -0.3, 1.4), _swing(1.5, 0.8, 1.4), 0.9, _swing(-1.0, -1.7, 1.4))
			_spray.throw(Palette.SOIL, Vector3(0.25, 0.2, -1.2), Vector3(0, 2.0, 0.4), 40.0)
		&"hone", &"grind":
			_strike(-0.15, 1.0, _swing(0.8, 1.5, 3.0), -1.0)
			_spray.throw(Palette.YELLOW, Vector3(0.2, 1.0, -0.9), Vector3(0, 2.0, 0), 70.0)
		&"eat":
			_strike(0.05, _swing(1.5, 2.2, 1.5), 0.3, 0.0)
		&"pick_up", &"put_down", &"stack":
			_strike(-0.55, 1.3, 1.3, 0.0)
		&"bark":
			_strike(-0.3, 2.6, 2.6, 0.0)
		_:
			var right := 0.75 - _stride * 0.12 if held > 0 else -_stride * 0.7
			_strike(-absf(_stride) * 0.05, right, 0.75 if held > 1 else _stride * 0.7, -0.25)
	_spray.emitting = throws


## Strikes a pose: the lean of the body, the lift of each arm, and the tilt of what is in the right hand.
func _strike(lean: float, right: float, left: float, tilt: float) -> void:
	_bend(_torso, lean, _stride * 0.08)
	_bend(_head, 0.12 - lean * 0.5, 0.0, sin(pose_time * 1.7) * 0.05)
	_bend(_arms[0], right, 0.0, 0.15)
	_bend(_arms[1], left, 0.0, -0.15)
	_bend(grips[0], tilt - right)
	_bend(grips[1], -left)
