@tool
class_name MindObject2D
extends Area2D
## Makes its parent something that characters see, need, walk to and carry.
##
## Programs know the object by its parent's name, and actions get the parent. [MindSight2D] finds it by this area's
## collision layer. It needs no collision shape.

## The object has been taken, or with null, let go of.
signal holder_changed(holder: Node2D)

const Holder := preload("shared/holder.gd")
const Thing := preload("shared/thing.gd")

## What it is, such as [code]axe[/code] and [code]tool[/code]. Assign a new array to change it while the game runs.
@export var classes := PackedStringArray():
	set(value):
		classes = value
		_on_edited()
## What it advertises to [code]needs offering(..)[/code], such as [code]{"food": 3}[/code]. Assign it likewise.
@export var offers: Dictionary[String, float] = {}:
	set(value):
		offers = value
		_on_edited()
## From its origin to its edge. Characters walk up to the edge, and reach from there.
@export_range(1.0, 500.0, 1.0, "or_greater", "suffix:px") var radius := 12.0:
	set(value):
		radius = value
		_shape.radius = value
## Whether it can be picked up.
@export var portable := false:
	set(value):
		portable = value
		_on_edited()
## The place in which it lies. A portable object below a place in the scene tree starts in that one.
@export var lies_in: Node2D:
	set(value):
		lies_in = value
		_on_edited()
@export_group("Place")
## Whether objects can lie in it. They are seen with it, and reached from its edge.
@export var is_place := false:
	set(value):
		is_place = value
		_on_edited()
## Where objects are laid, one on each. A place with no slots holds any number.
@export var slots: Array[Node2D] = []:
	set(value):
		slots = value
		_on_edited()

## The character who carries it, or null.
var holder: Node2D:
	get:
		return _thing.carrier.host if is_instance_valid(_thing.carrier) else null
## The objects that lie in this place.
var contents: Array[Node2D]:
	get:
		var found: Array[Node2D] = []
		for thing: Thing in _thing.contents() if _thing.is_live() else []:
			found.append(thing.host)
		return found
## What a save needs: where it is, who has it and where it came from. Assign it to restore them.
var state: Dictionary:
	get:
		return _thing.capture() if _thing.is_live() else {}
	set(value):
		if value:
			_thing.restore(value)

var _shape := CircleShape2D.new()
var _thing := Thing.new(self)


## The object part of a node, or null.
static func of(node: Node) -> MindObject2D:
	var thing := Thing.of(node)
	return thing.part as MindObject2D if thing != null else null


func _init() -> void:
	_shape.radius = radius
	shape_owner_add_shape(create_shape_owner(self), _shape)


func _get_configuration_warnings() -> PackedStringArray:
	var found := Thing.object_warnings(self, "Node2D")
	if collision_layer == 0:
		found.append("On no collision layer, this object is never seen.")
	return found


## The distance from a point to the edge of this object, or of the place in which it lies.
func gap_to(point: Vector2) -> float:
	return Thing.gap_to(get_parent(), Thing.Space.lift(point))


## Hands it at once to a character with [MindHands2D], whoever had it. Returns false if there are no such hands.
func give_to(character: Node2D, in_hand := true) -> bool:
	var hands := Holder.of(character)
	if hands == null:
		return false
	if in_hand:
		hands.take_in_hand(_thing)
	else:
		_thing.carry(hands, Thing.BAG)
	return true


## Has its holder lay it down at once, as [method MindHands2D.put_down] would.
func put_down() -> void:
	if holder != null:
		_thing.carrier.lay_down(_thing)


## Lays it at a point at once, whoever had it.
func drop_at(point: Vector2) -> void:
	_thing.lay_at(Thing.Space.lift(point))


## Lays it in a place at once, whoever had it. Returns false if that is full, or is no place.
func put_in(place: Node2D) -> bool:
	var room := Thing.of(place)
	return room != null and room.part.is_place and _thing.lay_in(room)


func _on_edited() -> void:
	if _thing != null:
		_thing.refresh()
	update_configuration_warnings()
