@tool
class_name Spray
extends CPUParticles3D
## Small flying bits: drops of water, chips of wood, sparks, and with [member rises], smoke.

@export var rises := false


func _ready() -> void:
	var bit := Sculpt.new()
	bit.ball(Vector3.ONE * (0.3 if rises else 0.065), Vector3.ZERO, Color.WHITE, 7 if rises else 4)
	mesh = bit.to_mesh()
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	direction = Vector3.UP
	scale_amount_min = 0.7
	scale_amount_max = 1.2
	if rises:
		_billow()


## Throws bits of a colour from a point, for as long as [member emitting] stays on.
func throw(colour: Color, from: Vector3, velocity: Vector3, width: float) -> void:
	position = from
	direction = velocity.normalized()
	initial_velocity_min = velocity.length() * 0.7
	initial_velocity_max = velocity.length()
	spread = width
	color = colour
	emitting = true


func _billow() -> void:
	amount = 6
	lifetime = 4.0
	preprocess = 4.0
	gravity = Vector3(0.12, 0, 0)
	spread = 8.0
	initial_velocity_min = 0.45
	initial_velocity_max = 0.55
	scale_amount_curve = Curve.new()
	for point: Vector2 in [Vector2(0, 0.35), Vector2(0.55, 1), Vector2(1, 0)]:
		scale_amount_curve.add_point(point)
