extends "helper.gd"
## The logic of [MindObject2D] and [MindObject3D]: where an object lies, who has it, and what is perceived of it.
##
## A carried object keeps its place in the scene tree, and follows its holder through a remote transform.
## So its path stays valid for saves, and it outlives a holder that is freed.

## What is perceived of it has changed, or it has left the tree.
signal changed
## Somebody has taken it, let go of it, set out for it or given up.
signal claim_changed

const Thing := preload("thing.gd")
const KEY := &"_mind_thing"
const PLACES := &"_mind_places"
## The [member grip] of an object that is not in a hand.
const BAG := -1

## The logic of the hands that carry it, or null.
var carrier: Node
var grip := BAG
## The slot of its place on which it lies, or -1.
var slot := -1
## Where it was last picked up: the keys are "place" (a path), "slot" and "transform".
var origin := {}
## True from when it begins to leave the tree until it comes back.
var is_leaving := false

var _claimants: Array[Node] = []
var _follower: Node
## The host's own values of what carrying changes. Empty unless it is carried.
var _overridden := {}
var _description: Array = []
var _percepts: Array = []
var _perceived_at := Vector3.INF


## The logic of the object part of [param node], or null.
static func of(node: Variant) -> Thing:
	if not is_instance_valid(node) or not node is Node or not node.has_meta(KEY):
		return null
	var thing: Variant = node.get_meta(KEY)
	return thing if is_instance_valid(thing) else null


## The distance from a point to the edge of a node, or of the place or the holder through which it is reached.
static func gap_to(node: Node, from: Vector3) -> float:
	var anchor := anchor_of(node)
	return Space.gap(from, Space.position_of(anchor)) - radius_of(anchor)


static func anchor_of(node: Node) -> Node:
	var thing := of(node)
	if thing == null:
		return node
	if is_instance_valid(thing.carrier):
		return thing.carrier.host
	return thing.place() if thing.place() != null else node


static func radius_of(node: Node) -> float:
	var thing := of(node)
	return thing.part.radius if thing != null else 0.0


static func is_gone(node: Variant) -> bool:
	return not Space.is_spatial(node) or not node.is_inside_tree() or node.is_queued_for_deletion()


static func object_warnings(object: Node, parent_class: String) -> PackedStringArray:
	var found := warnings(object, parent_class, false)
	if object.classes.is_empty() and object.offers.is_empty() and not object.is_place:
		found.append("With no classes and no offers, programs cannot tell what this is.")
	if not object.slots.is_empty() and not object.is_place:
		found.append("Only a place uses slots. Turn on Is Place.")
	return found


func _enter_tree() -> void:
	if not is_live():
		return
	part.get_parent().set_meta(KEY, self)
	part.set_meta(KEY, self)
	part.collision_mask = 0
	is_leaving = false
	refresh()


func _ready() -> void:
	if not is_live():
		return
	# Namesakes are numbered in the order of the tree, and not as they happen to be seen, so that saves agree on it.
	var world := MindWorld.of(host)
	if world != null:
		world.name_of(host)
	var above := host.get_parent()
	while part.portable and part.lies_in == null and above != null:
		if of(above) != null and of(above).part.is_place:
			part.lies_in = above
		above = above.get_parent()


func _exit_tree() -> void:
	if not is_live():
		return
	is_leaving = true
	_hand_to(null, BAG)
	changed.emit()
	claim_changed.emit()


## Call after a change to anything that is perceived.
func refresh() -> void:
	_description = []
	_percepts = []
	if not is_inside_tree() or not is_live():
		return
	for group: StringName in get_groups():
		remove_from_group(group)
	if part.is_place:
		add_to_group(PLACES)
	if part.portable:
		for kind: String in part.classes:
			add_to_group("_mind_class_" + kind)
	if place() != null:
		add_to_group("_mind_in_%d" % place().get_instance_id())
	changed.emit()


## The place in which it lies, or null.
func place() -> Node:
	return null if is_gone(part.lies_in) else part.lies_in


## What lies in this place.
func contents() -> Array[Node]:
	return get_tree().get_nodes_in_group("_mind_in_%d" % host.get_instance_id())


## Every portable object of a class.
func all_of(kind: String) -> Array[Node]:
	return get_tree().get_nodes_in_group("_mind_class_" + kind)


## Its [code]is_a[/code] and [code]offers[/code].
func description() -> Array:
	if _description.is_empty():
		for kind: String in part.classes:
			_description.append(["is_a", host, kind])
		for need: String in part.offers:
			_description.append(["offers", host, need, part.offers[need]])
	return _description


## What is perceived on seeing it. The same array is returned until that changes.
func percepts() -> Array:
	if not part.portable:
		return description()
	var at := Space.position_of(host)
	if _percepts.is_empty() or at.distance_to(_perceived_at) > part.radius:
		_perceived_at = at
		var where: Variant = place()
		if where == null:
			where = Space.point_term(at, host)
		_percepts = description() + [["place", host, where]]
	return _percepts


## Whether somebody other than [param hands] has it, or was the first to set out for it.
func is_claimed_against(hands: Node) -> bool:
	if carrier != null:
		return carrier != hands
	return not _claimants.is_empty() and _claimants[0] != hands


func claim(hands: Node) -> void:
	_claimants.append(hands)
	claim_changed.emit()


func release(hands: Node) -> void:
	_claimants.erase(hands)
	claim_changed.emit()


## Puts it into a hand or the bag of [param hands], wherever it was.
func carry(hands: Node, new_grip: int) -> void:
	if carrier == null:
		origin = {place = path_to(place()), slot = slot, transform = host.global_transform}
	slot = -1
	part.lies_in = null
	_hand_to(hands, new_grip)


## Lays it on the ground, upright as it was found.
func lay_at(point: Vector3) -> void:
	_lay(null, -1, origin.get("transform", host.global_transform))
	host.global_position = Space.lower(point, host)


## Lays it on a free slot of a place, or at the origin of one that has no slots. Returns false if the place is full.
func lay_in(room: Thing) -> bool:
	if room.part.slots.is_empty():
		_lay(room.host, -1, origin.get("transform", host.global_transform))
		host.global_position = room.host.global_position
		return true
	for index: int in room.part.slots.size():
		if room.is_slot_free(index, self):
			_lay(room.host, index, room.part.slots[index].global_transform.orthonormalized().scaled_local(host.scale))
			return true
	return false


## Lays it back where it was picked up, if that is free and within [param reach] of [param from].
func lay_back(from: Vector3, reach: float) -> bool:
	if origin.is_empty():
		return false
	var room := of(node_at(origin.place))
	if room == null:
		if Space.gap(from, Space.lift(origin.transform.origin)) > reach + part.radius:
			return false
		_lay(null, -1, origin.transform)
		return true
	if gap_to(room.host, from) > reach:
		return false
	if not room.part.slots.is_empty():
		var index: int = origin.slot
		if index < 0 or index >= room.part.slots.size() or not room.is_slot_free(index, self):
			return lay_in(room)
	_lay(room.host, origin.slot, origin.transform)
	return true


## Whether nothing but [param newcomer] lies on a slot of this place.
func is_slot_free(index: int, newcomer: Thing) -> bool:
	if not Space.is_spatial(part.slots[index]):
		return false
	var at := Space.position_of(part.slots[index])
	for other: Thing in contents():
		# An object that the scene put here has no slot of its own, and blocks those that it covers.
		var covers: bool = other.slot < 0 and Space.position_of(other.host).distance_to(at) < other.part.radius
		if other != newcomer and (other.slot == index or covers):
			return false
	return true


func capture() -> Dictionary:
	return {
		transform = host.global_transform,
		place = path_to(place()),
		slot = slot,
		holder = path_to(carrier.host) if carrier != null else "",
		grip = grip,
		origin = origin.duplicate(),
	}


func restore(state: Dictionary) -> void:
	_lay(node_at(state.place), state.slot, state.transform)
	var holder := node_at(state.holder)
	if holder != null and holder.has_meta(&"_mind_holder"):
		carry(holder.get_meta(&"_mind_holder"), state.grip)
	origin = state.origin.duplicate()


## Falls to [param point] if its holder has been freed, or has left the tree for good.
func fall_if_abandoned(point: Vector3) -> void:
	if _overridden.is_empty() or not is_inside_tree():
		return
	if not is_instance_valid(carrier) or not carrier.is_inside_tree():
		lay_at(point)


func _lay(in_place: Node, on_slot: int, transform: Variant) -> void:
	_hand_to(null, BAG)
	host.global_transform = transform
	slot = on_slot
	part.lies_in = in_place


func _hand_to(hands: Node, new_grip: int) -> void:
	var before: Node = carrier if is_instance_valid(carrier) else null
	var was_carried := not _overridden.is_empty()
	if hands == null and not was_carried:
		return
	carrier = hands
	grip = new_grip
	_set_inert(hands != null)
	_follow(hands.mount(grip) if hands != null else null)
	host.visible = hands == null or _follower != null
	if before != null and before != hands:
		before.lose(self)
	if hands != null:
		hands.gain(self)
	if before != hands or hands == null:
		claim_changed.emit()
		changed.emit()
		part.holder_changed.emit(hands.host if hands != null else null)


func _follow(mount: Node) -> void:
	if is_instance_valid(_follower):
		_follower.remote_path = NodePath()
		_follower.queue_free()
	_follower = null
	if mount != null:
		_follower = ClassDB.instantiate(&"RemoteTransform2D" if host is Node2D else &"RemoteTransform3D")
		_follower.update_scale = false
		_follower.remote_path = host.get_path()
		mount.add_child(_follower, false, INTERNAL_MODE_BACK)


## A carried physics body must neither fall nor push its holder.
func _set_inert(inert: bool) -> void:
	if not inert:
		for property: StringName in _overridden:
			host.set(property, _overridden[property])
		_overridden = {}
	elif _overridden.is_empty():
		var carried := {collision_layer = 0, collision_mask = 0, freeze = true, visible = true}
		for property: StringName in carried:
			if property in host:
				_overridden[property] = host.get(property)
				host.set(property, carried[property])
