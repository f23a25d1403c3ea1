@tool
class_name Figure
extends Node3D
## What the figures of people and dogs share: joints that ease towards a pose, and a stride that follows the ground.

## What the figure is doing: the name of an action, or nothing.
var pose := &"":
	set(value):
		if value != pose:
			pose = value
			pose_time = 0.0
## Seconds since the pose began.
var pose_time := 0.0

## From -1 to 1 and back with each pair of steps, and 0 while standing.
var _stride := 0.0
var _phase := 0.0
var _ease := 1.0


func _process(delta: float) -> void:
	if Engine.is_editor_hint():
		return
	var body := get_parent() as CharacterBody3D
	var speed := body.velocity.length() if body != null else 0.0
	pose_time += delta
	_phase += delta * (5.0 + speed * 2.6)
	_stride = sin(_phase) * minf(speed / 1.6, 1.2)
	_ease = 1.0 - exp(-22.0 * delta)
	_animate()


## Moves the joints. Each kind of figure overrides it.
func _animate() -> void:
	pass


func _joint(parent: Node3D, at: Vector3, sculpt: Sculpt = null) -> Node3D:
	var joint := Node3D.new()
	joint.position = at
	parent.add_child(joint, false, INTERNAL_MODE_BACK)
	if sculpt != null:
		sculpt.attach_to(joint)
	return joint


func _bend(joint: Node3D, pitch: float, yaw := 0.0, roll := 0.0) -> void:
	joint.rotation = joint.rotation.lerp(Vector3(pitch, yaw, roll), _ease)


## Swings between two values, so many times a second.
func _swing(from: float, to: float, rate: float) -> float:
	return lerpf(from, to, 0.5 - 0.5 * cos(pose_time * rate * TAU))
