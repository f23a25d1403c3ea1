extends Node3D
## Turns for ever: the sails of the mill, and the ducks on their round.

## In radians a second, about each of its own axes.
@export var spin := Vector3.ZERO


func _process(delta: float) -> void:
	rotate_object_local(spin.normalized(), spin.length() * delta)
