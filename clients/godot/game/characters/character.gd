class_name Character
extends CharacterBody3D
## What villagers and dogs share: timed work on a target, and showing what the mind has them do.

## Radians a second, when turning to face the work.
const TURN_RATE := 10.0

var _job: MindAct
var _target: Node3D
var _reach := 0.0

@onready var mind: Mind = $Mind
@onready var figure: Figure = $Figure
@onready var caption: Caption = $Caption


func _ready() -> void:
	# Deferred, so that the list of actions is complete when one follows another.
	mind.action_started.connect(_show_actions.unbind(1), CONNECT_DEFERRED)
	mind.action_ended.connect(_show_actions.unbind(2), CONNECT_DEFERRED)
	# Jobs are checked before the world's tick, in which they end.
	process_physics_priority = -1
	caption.title = name
	caption.describe([])


func _physics_process(delta: float) -> void:
	if _is_at_work():
		_check_job()
	if _is_at_work() and MindObject3D.of(_target).holder != self:
		var offset := global_position - _target.global_position
		rotation.y = rotate_toward(rotation.y, atan2(offset.x, offset.z), TURN_RATE * delta)


func _show_actions() -> void:
	var actions := mind.get_actions()
	var poses := actions.filter(func(action: MindTerm) -> bool: return action.name != "wag")
	figure.pose = poses[0].name if poses else ""
	caption.describe(poses if poses else actions)


## Await it to face a target for some seconds. It gives false if the action is cancelled meanwhile, or fails because
## [method _obstacle] has a reason.
func _work(act: MindAct, target: Node3D, seconds: float, reach := 1.5) -> Signal:
	_job = act
	_target = target
	_reach = reach
	return act.wait(seconds)


## Why the job cannot go on, or "".
func _obstacle(_verb: String, target: Node3D) -> String:
	return "too_far" if MindObject3D.of(target).gap_to(global_position) > _reach else ""


func _check_job() -> void:
	var is_there := is_instance_valid(_target) and _target.is_inside_tree()
	var reason := _obstacle(_job.term.name, _target) if is_there else "gone"
	if reason:
		_job.fail(reason)


func _is_at_work() -> bool:
	return is_instance_valid(_job) and not _job.is_over
