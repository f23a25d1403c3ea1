class_name TimberTree
extends Node3D
## A tree that gives two logs, and grows again from its stump.

const FULL_GROWN := 2.0
const GROWTH := 0.012

var wood := FULL_GROWN
var state: Dictionary:
	get:
		return {wood = wood}
	set(value):
		wood = value.wood

@onready var _crown: Model = $Crown


func _physics_process(delta: float) -> void:
	wood = minf(wood + GROWTH * delta, FULL_GROWN)
	var size := 0.6 + wood * 0.2 if is_standing() else 0.05 + wood * 0.4
	_crown.scale = Vector3.ONE * move_toward(_crown.scale.x, size, 2.0 * delta)


func is_standing() -> bool:
	return wood >= 1.0
