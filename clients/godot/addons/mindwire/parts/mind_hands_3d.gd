@tool
class_name MindHands3D
extends Node3D
## Lets a character carry each portable [MindObject3D], with the actions [code]pick_up[/code], [code]put_down[/code],
## [code]wield[/code] and [code]stow[/code].
##
## Add it beside the character's [Mind], where the hand is. It tells the mind what is carried, and what others have
## claimed. A player needs no mind to use it: see [method MindObject3D.give_to].

## An object is now carried.
signal gained(object: Node3D)
## An object is no longer carried: it was put down, taken away or freed.
signal lost(object: Node3D)
## An object has come into a hand.
signal wielded(object: Node3D)
## An object has gone from a hand into the bag.
signal stowed(object: Node3D)

const Holder := preload("shared/holder.gd")
const CHANNELS := {pick_up = "hands", put_down = "hands", wield = "hands", stow = "hands"}

## How far from the character's origin the edge of an object may be. Keep it above [member MindMover3D.reach].
@export_range(0.1, 5.0, 0.05, "or_greater", "suffix:m") var reach := 1.5
## How long each of the four actions takes.
@export_range(0.0, 3.0, 0.05, "or_greater", "suffix:s") var handling_time := 0.4
## One node for each hand, which a wielded object follows. With none, this node is the only hand.
@export var grips: Array[Node3D] = []
## The node that stowed objects follow. With none, they are hidden.
@export var bag: Node3D
## The objects that are in the bag at the start.
@export var starts_with: Array[Node3D] = []

## The objects in the hands and the bag.
var carried: Array[Node3D]:
	get:
		return Array(_holder.objects(false), TYPE_OBJECT, &"Node3D", null)
## The objects in the hands.
var in_hand: Array[Node3D]:
	get:
		return Array(_holder.objects(true), TYPE_OBJECT, &"Node3D", null)
## What a save needs: the objects whose claims it follows. Who carries what is in [member MindObject3D.state].
var state: Dictionary:
	get:
		return _holder.capture() if _holder.is_live() else {}
	set(value):
		if value:
			_holder.restore(value)

var _holder := Holder.new(self)


func _get_configuration_warnings() -> PackedStringArray:
	var found := Holder.warnings(self, "Node3D", false)
	for sibling: Node in get_parent().get_children() if get_parent() != null else []:
		if sibling is MindMover3D and sibling.reach > reach:
			found.append("The mover stops farther away than these hands reach, so pick_up will fail with too_far.")
	return found


## Takes an object into the bag.
## Fails with [code]gone[/code], [code]taken[/code], [code]too_far[/code] or [code]not_portable[/code].
func pick_up(act: MindAct, object: Node3D) -> void:
	if _holder.begin(act, Holder.Verb.PICK_UP, object) and await act.wait(handling_time):
		_holder.finish(act, Holder.Verb.PICK_UP, object)


## Lays an object where it came from if that is within reach, else in the nearest place that is, else on the ground.
func put_down(act: MindAct, object: Node3D) -> void:
	if _holder.begin(act, Holder.Verb.PUT_DOWN, object) and await act.wait(handling_time):
		_holder.finish(act, Holder.Verb.PUT_DOWN, object)


## Takes a carried object in hand. With full hands, what has been idle longest is stowed.
func wield(act: MindAct, object: Node3D) -> void:
	if _holder.begin(act, Holder.Verb.WIELD, object) and await act.wait(handling_time):
		_holder.finish(act, Holder.Verb.WIELD, object)


## Moves a carried object into the bag.
func stow(act: MindAct, object: Node3D) -> void:
	if _holder.begin(act, Holder.Verb.STOW, object) and await act.wait(handling_time):
		_holder.finish(act, Holder.Verb.STOW, object)
