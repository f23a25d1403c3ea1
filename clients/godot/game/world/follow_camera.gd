class_name FollowCamera
extends Camera3D
## Follows the player from a fixed angle.

@export var target: Node3D
@export var distance := 30.0
@export var close_distance := 18.0
## How far the point that is looked at lies from the player.
@export var lead := Vector3(0, 0, -4.6)
## The point that is looked at stays within this, so that the village fills the view.
@export var bounds := Rect2(-6, -4, 12, 3)

## The middle of the area, from which [member bounds] count.
var centre := Vector3.ZERO
## With one, it moves in on both.
var guest: Node3D


func _ready() -> void:
	cut()


func _process(delta: float) -> void:
	global_position = global_position.lerp(_wanted(), 1.0 - exp(-4.0 * delta))


func cut() -> void:
	global_position = _wanted()


func _wanted() -> Vector3:
	if guest != null:
		return target.global_position.lerp(guest.global_position, 0.5) + Vector3.UP + global_basis.z * close_distance
	var focus := target.global_position - centre + lead
	var inside := Vector2(focus.x, focus.z).clamp(bounds.position, bounds.end)
	return centre + Vector3(inside.x, 0.0, inside.y) + global_basis.z * distance
