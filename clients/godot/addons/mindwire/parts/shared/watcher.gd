extends "helper.gd"
## The logic of [MindSight2D] and [MindSight3D]: which objects are in view, and telling the mind when that changes.

const Holder := preload("holder.gd")
const Thing := preload("thing.gd")
## The most areas that one look considers.
const MOST_AREAS := 256
## How many other characters a ray may pass through.
const MOST_BYSTANDERS := 4

var _seen: Dictionary[int, Array] = {}
## The physics frame before which there is no look.
var _blind_until := 0
var _is_threaded := false
var _area: RefCounted
var _ray: RefCounted


func _ready() -> void:
	set_physics_process(false)
	if not is_live():
		return
	var is_2d := part is Node2D
	_area = ClassDB.instantiate(&"PhysicsShapeQueryParameters2D" if is_2d else &"PhysicsShapeQueryParameters3D")
	_area.shape = ClassDB.instantiate(&"CircleShape2D" if is_2d else &"SphereShape3D")
	_area.collide_with_areas = true
	_area.collide_with_bodies = false
	_ray = ClassDB.instantiate(&"PhysicsRayQueryParameters2D" if is_2d else &"PhysicsRayQueryParameters3D")
	_is_threaded = ProjectSettings.get_setting("physics/%s/run_on_separate_thread" % ("2d" if is_2d else "3d"))
	# It turns before the world's tick, in which it looks.
	process_physics_priority = -1


func _physics_process(delta: float) -> void:
	Space.turn(part, TAU * delta / part.look_around_time)


func look() -> void:
	if (
		_area == null
		or Engine.get_physics_frames() < _blind_until
		or (_is_threaded and not Engine.is_in_physics_frame())
	):
		_look_soon()
		return
	part._sense_every = minf(part.interval, part.look_around_time / 12.0) if is_physics_processing() else part.interval
	_note(_in_view())
	part.looked.emit()


func look_around(act: MindAct) -> void:
	act.ended.connect(_face_ahead.bind(part.rotation).unbind(1))
	set_physics_process(true)
	_look_soon()


## The nodes in view, nearest first.
func seen() -> Array:
	var here := Space.position_of(host)
	var ranked := []
	for id: int in _seen:
		var thing: Thing = instance_from_id(id)
		if thing != null and not Thing.is_gone(thing.host):
			ranked.append([here.distance_to(Space.position_of(thing.host)), ranked.size(), thing.host])
	ranked.sort()
	return ranked.map(func(entry: Array) -> Node: return entry[2])


func distances(pattern: MindTerm) -> Array:
	if pattern.args.size() != 2:
		return []
	var named: Variant = pattern.args[0]
	var answers := []
	for node: Variant in [mind.get_mind_world().node_named(named)] if named is String else seen():
		if not Thing.is_gone(node):
			var thing := Thing.of(node)
			var at := Space.position_of(thing.carrier.host if thing != null and thing.carrier != null else node)
			answers.append(["distance", node, roundf(Space.position_of(host).distance_to(at) * 100.0) / 100.0])
	return answers


func capture() -> Dictionary:
	return {seen = seen().map(path_to)}


func restore(state: Dictionary) -> void:
	var things: Array[Thing] = []
	for path: String in state.seen:
		if Thing.of(node_at(path)) != null:
			things.append(Thing.of(node_at(path)))
	_note(things)
	_send()
	# The physics server learns where everything now stands only in its next step.
	_blind_until = Engine.get_physics_frames() + 3


func _look_soon() -> void:
	part._sense_every = 0.0


func _face_ahead(rotation: Variant) -> void:
	set_physics_process(false)
	part.rotation = rotation


func _in_view() -> Array[Thing]:
	var space: Object = (part.get_world_2d() if part is Node2D else part.get_world_3d()).direct_space_state
	if _area.shape.radius != part.distance:
		_area.shape.radius = part.distance
	_area.transform = part.global_transform.orthonormalized()
	_area.collision_mask = part.object_mask
	var eye := Space.position_of(part)
	var ahead := Space.forward(part)
	var half_angle := deg_to_rad(part.angle) / 2.0
	var near: float = part.near
	var has_walls: bool = part.wall_mask != 0
	var things: Array[Thing] = []
	for hit: Dictionary in space.intersect_shape(_area, MOST_AREAS):
		var thing := Thing.of(hit.collider)
		if thing == null or thing.host == host or thing.carrier != null or things.has(thing):
			continue
		if half_angle < PI:
			var offset := Space.flat(Space.position_of(thing.part) - eye)
			if offset.length() > near and ahead.angle_to(offset) > half_angle:
				continue
		if not thing.host.is_queued_for_deletion() and (not has_walls or _is_clear(space, thing)):
			things.append(thing)
	return things


## Whether a ray gets to an object, or to the place in which it lies. Characters hide nothing.
func _is_clear(space: Object, thing: Thing) -> bool:
	_ray.from = part.global_position
	_ray.to = thing.part.global_position
	_ray.collision_mask = part.wall_mask
	var passed: Array[RID] = []
	for attempt: int in MOST_BYSTANDERS + 1:
		_ray.exclude = passed
		var hit: Dictionary = space.intersect_ray(_ray)
		if hit.is_empty() or Space.lift(hit.position).distance_to(Space.lift(_ray.to)) <= thing.part.radius:
			return true
		var wall: Node = hit.collider as Node
		if _is_within(wall, thing.host) or _is_within(wall, thing.place()):
			return true
		if not (wall is CharacterBody2D or wall is CharacterBody3D or _is_within(wall, host)):
			return false
		passed.append(hit.rid)
	return false


func _is_within(node: Node, root: Node) -> bool:
	return node != null and root != null and (node == root or root.is_ancestor_of(node))


func _note(things: Array[Thing]) -> void:
	var before := _seen
	var differs := things.size() != before.size()
	var fresh: Array[Thing] = []
	_seen = {}
	for thing: Thing in things:
		var id := thing.get_instance_id()
		_seen[id] = thing.description() if part.percept else thing.percepts()
		if not before.has(id):
			fresh.append(thing)
		differs = differs or not is_same(before.get(id), _seen[id])
		before.erase(id)
	if not differs:
		return
	var hands := Holder.of(host)
	for thing: Thing in fresh:
		thing.changed.connect(_on_changed.bind(thing))
		if hands != null and thing.part.portable:
			hands.learn_of(thing)
	_send()
	for id: int in before:
		var thing: Thing = instance_from_id(id)
		if thing != null:
			thing.changed.disconnect(_on_changed)
			part.lost.emit(thing.host)
	for thing: Thing in fresh:
		part.noticed.emit(thing.host)


## An object that is taken or freed goes out of view at once, so that the mind never acts on it in between.
func _on_changed(thing: Thing) -> void:
	_look_soon()
	if thing.carrier == null and not thing.is_leaving:
		return
	thing.changed.disconnect(_on_changed)
	_seen.erase(thing.get_instance_id())
	_send()
	part.lost.emit(thing.host)


func _send() -> void:
	if not is_inside_tree() or mind == null or not mind.is_inside_tree() or host.is_queued_for_deletion():
		return
	var percepts := []
	for id: int in _seen:
		if part.percept.is_empty():
			percepts.append_array(_seen[id])
		else:
			var thing: Thing = instance_from_id(id)
			for kind: String in thing.part.classes:
				percepts.append([part.percept, thing.host, kind])
	mind.perceive("sight/" + part.name, percepts)
