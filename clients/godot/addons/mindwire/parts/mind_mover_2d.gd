@tool
class_name MindMover2D
extends NavigationAgent2D
## Gives a [CharacterBody2D] the actions [code]move_to[/code], [code]run_to[/code], [code]run_from[/code],
## [code]wander[/code] and [code]stroll[/code].
##
## Add it beside the character's [Mind]. It follows the navigation mesh, and walks straight where the map has none.
## It steers in the plane, as seen from above.

## The character has set off.
signal departed
## The character has stopped. [param reason] is empty on arrival, "cancelled", or the reason of a failure.
signal stopped(reason: String)

const Walker := preload("shared/walker.gd")
const CHANNELS := {move_to = "legs", run_to = "legs", run_from = "legs", wander = "legs", stroll = "legs"}
const OPEN := ["wander"]

## The speed of walking.
@export_range(0.0, 500.0, 1.0, "or_greater", "suffix:px/s") var speed := 100.0
## How fast the character turns its +X axis to where it walks. With 0 it never turns.
@export_range(0.0, 1440.0, 1.0, "suffix:°/s") var turn_speed := 540.0
## A walk ends when the character's origin is this near to the edge of its target, or half as near to a point.
@export_range(1.0, 200.0, 1.0, "or_greater", "suffix:px") var reach := 40.0
## A walk fails with [code]blocked[/code] after this long without progress.
@export_range(0.1, 10.0, 0.1, "or_greater", "suffix:s") var patience := 3.0
## The speed of running, as a multiple of [member speed].
@export_range(1.0, 4.0, 0.1, "or_greater") var run_pace := 2.0
@export_group("Wandering")
## The speed of wandering and strolling, as a multiple of [member speed].
@export_range(0.1, 2.0, 0.05) var wander_pace := 0.7
## The longest leg of a wander, and the length of a flight.
@export_range(1.0, 1000.0, 1.0, "or_greater", "suffix:px") var wander_distance := 300.0
## Wandering stays this near to where the character began. With 0 there is no limit.
@export_range(0.0, 2000.0, 1.0, "or_greater", "suffix:px") var home_range := 0.0

## Whether the character is on its way.
var is_walking: bool:
	get:
		return _walker.is_walking
## What a save needs: where the character stands, and its random numbers. Assign it to restore them.
var state: Dictionary:
	get:
		return _walker.capture() if _walker.is_live() else {}
	set(value):
		if value:
			_walker.restore(value)

var _walker := Walker.new(self)


func _get_configuration_warnings() -> PackedStringArray:
	return Walker.warnings(self, "CharacterBody2D", true)


## Walks to a node, which may move, or to a point: [code]at(X, Y)[/code], a list of numbers or a [Vector2].
## Fails with [code]gone[/code], [code]taken[/code], [code]no_path[/code] or [code]blocked[/code].
func move_to(act: MindAct, target: Variant) -> void:
	if _walker.go_to(act, target, 1.0):
		await act.until(_walker.finished)


## As [method move_to], at [member run_pace].
func run_to(act: MindAct, target: Variant) -> void:
	if _walker.go_to(act, target, run_pace):
		await act.until(_walker.finished)


## Runs up to [member wander_distance] away from a node.
func run_from(act: MindAct, threat: Node2D) -> void:
	_walker.run_from(act, threat)
	await act.until(_walker.finished)


## Roams until it is cancelled.
func wander(act: MindAct) -> void:
	_walker.wander(act)
	await act.until(_walker.finished)


## Walks to somewhere nearby, and stands there for a moment.
func stroll(act: MindAct) -> void:
	_walker.stroll(act)
	await act.until(_walker.finished)
