@tool
class_name MindSight2D
extends Node2D
## Tells a [Mind] of each [MindObject2D] in view, answers [code].sense(distance(Obj, D))[/code], and gives the action
## [code]look_around[/code].
##
## Add it beside the character's [Mind], where the eyes are. It looks along its +X axis. An area query finds what is
## in range, and a ray to each object finds what walls hide. The mind hears only of changes.

## An object has come into view.
signal noticed(object: Node2D)
## An object has gone out of view, or is about to be freed.
signal lost(object: Node2D)
## A look has been taken, so [member seen] is fresh.
signal looked

const Watcher := preload("shared/watcher.gd")
const CHANNELS := {look_around = "legs"}

## How far it sees.
@export_range(1.0, 2000.0, 1.0, "or_greater", "suffix:px") var distance := 400.0
## The width of the view.
@export_range(1.0, 360.0, 1.0, "degrees") var angle := 150.0
## Within this distance it sees all round.
@export_range(0.0, 500.0, 1.0, "or_greater", "suffix:px") var near := 100.0
## The time between looks. The looks of a crowd are spread over it.
@export_range(0.0, 2.0, 0.01, "or_greater", "suffix:s") var interval := 0.25
## How long [method look_around] takes.
@export_range(0.1, 10.0, 0.1, "suffix:s") var look_around_time := 1.6
## With a name such as [code]smell[/code], the mind gets [code]smell(Obj, Class)[/code] in place of
## [code]is_a[/code], [code]offers[/code] and [code]place[/code].
@export var percept := ""
## The collision layers of the objects that it finds.
@export_flags_2d_physics var object_mask := 1
## The collision layers of the bodies that hide things. With none, no rays are cast.
@export_flags_2d_physics var wall_mask := 1

## The objects in view, nearest first.
var seen: Array[Node2D]:
	get:
		return Array(_watcher.seen() if _watcher.is_live() else [], TYPE_OBJECT, &"Node2D", null)
## What a save needs: the objects in view. Assign it to restore them.
var state: Dictionary:
	get:
		return _watcher.capture() if _watcher.is_live() else {}
	set(value):
		if value:
			_watcher.restore(value)

var _watcher := Watcher.new(self)
## The period of [method _sense], which the watcher shortens when a look is urgent.
var _sense_every := 0.0


func _get_configuration_warnings() -> PackedStringArray:
	var found := Watcher.warnings(self, "Node2D", true)
	if object_mask == 0:
		found.append("With an empty Object Mask, nothing is ever seen.")
	return found


## Turns this node once round. Put a head or a sprite under it, or copy its rotation, to show that.
func look_around(act: MindAct) -> void:
	_watcher.look_around(act)
	await act.wait(look_around_time)


func _sense() -> void:
	_watcher.look()


func _query_distance(pattern: MindTerm) -> Array:
	return _watcher.distances(pattern)
