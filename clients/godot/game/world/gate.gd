class_name Gate
extends Node3D
## Where a path leads out of an area, which lies towards -Z.

const RADIUS := 0.9

## What its signpost says.
@export var words := ""


func _ready() -> void:
	($Signpost/Caption as Caption).title = words


func is_reached_by(walker: Node3D) -> bool:
	return walker.global_position.distance_to(global_position) < RADIUS


## Where somebody stands who has just come in.
func inside() -> Vector3:
	return to_global(Vector3.FORWARD * RADIUS * 2.0)
