extends SceneTree
## Plays each case_* in a fresh yard, and writes their traces and notes as JSON. Arguments: 2 or 3, and the file.
## Lengths here are metres, and a metre is 40 pixels in 2D. Nothing in a yard has a script but the parts.

var dimensions := OS.get_cmdline_user_args()[0]
var metre := 40.0 if dimensions == "2" else 1.0
var yard: Node
var world: MindWorld
var trace := []
var notes := {}


func _initialize() -> void:
	await process_frame
	var results := {}
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("case_"):
			trace = []
			notes = {printed = []}
			await _open_yard()
			await call(method.name)
			results[method.name.trim_prefix("case_")] = {trace = trace.duplicate(), notes = notes}
	FileAccess.open(OS.get_cmdline_user_args()[1], FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


func case_needs() -> void:
	var axe := _node("Shed/Axe")
	var start: Variant = axe.global_transform
	notes.signals = []
	for happening: String in ["gained", "wielded", "stowed", "lost"]:
		_node("Ann/Hands").connect(happening, notes.signals.append.bind(happening).unbind(1))
	var goal := _order("Ann", "cut")
	await _until(func() -> bool: return _is_doing("Ann", "move_to(oak)"))
	await _seconds(1.0)
	notes.follows = _metres(axe, _node("Ann")) < 0.1 and axe.visible
	await _finish(goal)
	notes.is_back = axe.global_transform == start and _node("Shed/Object").contents == [axe]


func case_offering() -> void:
	var start: Variant = _node("Bread").global_position
	await _finish(_order("Ann", "lunch"))
	notes.is_back = _node("Bread").global_position == start


func case_distance() -> void:
	for goal: String in ["measure(chest)", "nearest"]:
		await _finish(_order("Ann", goal))


func case_race() -> void:
	await _face_shed()
	var goals := [_order("Ann", "cut"), _order("Bob", "cut")]
	for goal: MindGoal in goals:
		await _finish(goal)


func case_scramble() -> void:
	var goals := [_order("Ann", "grab(axe)"), _order("Bob", "grab(axe)")]
	for goal: MindGoal in goals:
		await _finish(goal)


func case_claim() -> void:
	await _face_shed()
	var first := _order("Ann", "cut")
	await _seconds(0.5)
	await _finish(_order("Bob", "cut"))
	await _finish(first)
	await _finish(_order("Bob", "cut"))


func case_freed_holder() -> void:
	await _face_shed()
	_order("Ann", "cut")
	await _until(func() -> bool: return _is_doing("Ann", "move_to(oak)"))
	await _seconds(1.0)
	var last: Variant = _node("Ann").global_position
	_node("Ann").queue_free()
	await _seconds(0.5)
	var axe := _node("Shed/Axe")
	notes.fell = axe.visible and axe.get_node("Object").holder == null and axe.global_position.distance_to(last) < metre
	await _finish(_order("Bob", "cut"))


func case_freed_target() -> void:
	var goal := _order("Ann", "go(oak)")
	await _seconds(0.5)
	_node("Oak").queue_free()
	await _finish(goal)
	goal = _order("Ann", "take(apple)")
	await _seconds(0.2)
	_node("Apple").queue_free()
	await _finish(goal)
	await _finish(_order("Ann", "go(oak)"))


func case_freed_in_hand() -> void:
	await _finish(_order("Ann", "hold(apple)"))
	_node("Apple").queue_free()
	await _seconds(0.1)
	notes.carried = _node("Ann/Hands").carried.size()
	await _finish(_order("Ann", "lunch"))


func case_refusals() -> void:
	_node("Apple/Object").give_to(_node("Bob"))
	for goal: String in [
		"take(bread)", "take(oak)", "take(apple)", "go(apple)", "go(nowhere)", "go(f(x))", "go(chest)"
	]:
		await _finish(_order("Ann", goal))


func case_targets() -> void:
	await _finish(_order("Ann", "go(gate)"))
	notes.to_gate = _metres(_node("Ann"), _node("Gate"))
	await _finish(_order("Ann", "go(at(0, 0))"))
	notes.to_point = _node("Ann").global_position.length() / metre
	_order("Bob", "go(oak)")
	await _seconds(1.0)
	await _finish(_order("Ann", "go(bob)"))
	notes.to_bob = _metres(_node("Ann"), _node("Bob"))
	await _finish(_order("Ann", "flee(bob)"))
	notes.from_bob = _metres(_node("Ann"), _node("Bob"))


func case_default_body() -> void:
	_node("Ann").motion_mode = CharacterBody3D.MOTION_MODE_GROUNDED
	if dimensions == "3":
		var ground := StaticBody3D.new()
		ground.shape_owner_add_shape(ground.create_shape_owner(ground), WorldBoundaryShape3D.new())
		ground.position.y = -1.3
		yard.add_child(ground)
	await _finish(_order("Ann", "go(gate)"))
	notes.fallen = -_node("Ann").position.y if dimensions == "3" else null


func case_reparent() -> void:
	await _finish(_order("Ann", "hold(apple)"))
	var goal := _order("Ann", "go(gate)")
	await _seconds(0.5)
	_node("Ann").reparent(_node("Oak"))
	await _finish(goal)
	notes.follows = _metres(_node("Apple"), _node("Oak/Ann")) < 0.1


func case_mesh() -> void:
	# A way round the wall, and none to the shed.
	_lay_mesh([Vector2(-2, -2), Vector2(10, -2), Vector2(10, 4), Vector2(14, 4), Vector2(14, -2), Vector2(18, -2)])
	for goal: String in ["go(chest)", "go(shed)"]:
		await _finish(_order("Ann", goal))


func case_sight() -> void:
	notes.ahead = _seen_by("Ann")
	var noticed := []
	_node("Ann/Sight").noticed.connect(func(object: Node) -> void: noticed.append(object.name))
	await _finish(_order("Ann", "look"))
	notes.noticed = noticed.duplicate()
	_node("Ann").global_position = _point(9, 0)
	await _seconds(0.5)
	notes.at_wall = _seen_by("Ann")
	_node("Wall").queue_free()
	await _seconds(0.5)
	notes.no_wall = _seen_by("Ann")


func case_time() -> void:
	_order("Ann", "go(chest)")
	notes.normal = await _walk_of_ann()
	paused = true
	notes.paused = await _walk_of_ann()
	paused = false
	Engine.time_scale = 3.0
	notes.fast = await _walk_of_ann()
	Engine.time_scale = 1.0


func case_possessed() -> void:
	var goal := _order("Ann", "go(gate)")
	await _seconds(0.3)
	_node("Ann/Mind").possess()
	_node("Ann").global_position = _point(1, 1)
	await _seconds(0.5)
	notes.stays = _node("Ann").global_position == _point(1, 1) and not _node("Ann/Mover").is_walking
	_node("Ann/Mind").release()
	await _finish(goal)


func case_load() -> void:
	var start: Variant = _node("Shed/Axe").global_transform
	await _face_shed()
	_order("Ann", "cut")
	await _until(func() -> bool: return _is_doing("Ann", "move_to(oak)"))
	await _seconds(1.0)
	var states := {}
	for node: Node in yard.find_children("*"):
		if "state" in node:
			states[node.get_path()] = node.state
	var bytes := var_to_bytes([world.save(), states])
	await _open_yard()
	trace.clear()
	var save: Array = bytes_to_var(bytes)
	world.load(save[0])
	for path: NodePath in save[1]:
		root.get_node(path).state = save[1][path]
	notes.in_hand = _node("Ann/Hands").in_hand == [_node("Shed/Axe")]
	await _until(func() -> bool: return trace.any(func(line: Dictionary) -> bool: return line.kind == "outcome"))
	notes.is_back = _node("Shed/Axe").global_transform == start


func case_rigid_body() -> void:
	var crate: Node = ClassDB.instantiate("RigidBody%sD" % dimensions)
	var object: Node = _part("object")
	object.portable = true
	crate.add_child(object)
	yard.add_child(crate)
	object.give_to(_node("Ann"), false)
	notes.carried = [crate.freeze, crate.collision_layer, crate.visible]
	object.put_down()
	notes.dropped = [crate.freeze, crate.collision_layer, crate.visible]


func case_warnings() -> void:
	notes.astray = []
	for kind: String in ["mover", "sight", "hands", "object"]:
		var part := _part(kind)
		notes.astray.append(part._get_configuration_warnings().size() > 0)
		part.free()
	notes.in_place = []
	for path: String in ["Ann/Mover", "Ann/Sight", "Ann/Hands", "Shed/Object"]:
		notes.in_place.append_array(_node(path)._get_configuration_warnings())


func _open_yard() -> void:
	if yard != null:
		yard.queue_free()
		await _seconds(0.05)
	yard = load("res://yard_%sd.tscn" % dimensions).instantiate()
	world = yard.get_node("World")
	world.traced.connect(func(line: Dictionary) -> void: trace.append(line))
	world.printed.connect(func(_agent: String, text: String) -> void: notes.printed.append(text))
	root.add_child(yard)
	await _seconds(0.6)


func _part(kind: String) -> Node:
	return load("res://addons/mindwire/parts/mind_%s_%sd.gd" % [kind, dimensions]).new()


func _node(path: String) -> Node:
	return yard.get_node(path)


func _point(x: float, y: float) -> Variant:
	if dimensions == "2":
		return Vector2(x, y) * metre
	return Vector3(x, 0, y)


func _metres(from: Node, to: Node) -> float:
	return from.global_position.distance_to(to.global_position) / metre


func _order(who: String, goal: String) -> MindGoal:
	return _node(who + "/Mind").add_goal(goal)


func _is_doing(who: String, action: String) -> bool:
	return action in _node(who + "/Mind").get_actions().map(func(term: MindTerm) -> String: return str(term))


func _seen_by(who: String) -> Array:
	return Array(_node(who + "/Sight").seen).map(func(object: Node) -> String: return object.name)


func _face_shed() -> void:
	for who: String in ["Ann", "Bob"]:
		_node(who + "/Sight").angle = 360.0
	await _seconds(0.3)


func _walk_of_ann() -> float:
	await _seconds(0.1)
	var from: Variant = _node("Ann").global_position
	await _seconds(0.5)
	return from.distance_to(_node("Ann").global_position) / metre


## Lays a navigation mesh between this northern edge and y = 7.
func _lay_mesh(edge: Array) -> void:
	var region: Node = ClassDB.instantiate("NavigationRegion%sD" % dimensions)
	var mesh: Resource = NavigationPolygon.new() if dimensions == "2" else NavigationMesh.new()
	var corners := edge + [Vector2(18, 7), Vector2(14, 7), Vector2(10, 7), Vector2(-2, 7)]
	mesh.vertices = corners.map(func(corner: Vector2) -> Variant: return _point(corner.x, corner.y))
	for polygon: Array in [[0, 1, 2, 8, 9], [2, 3, 7, 8], [3, 4, 5, 6, 7]]:
		mesh.add_polygon(polygon)
	region.set("navigation_polygon" if dimensions == "2" else "navigation_mesh", mesh)
	yard.add_child(region)


func _seconds(seconds: float) -> void:
	for tick: int in roundi(seconds * 60.0):
		await process_frame


func _until(condition: Callable) -> void:
	for tick: int in 90 * 60:
		if condition.call():
			return
		await process_frame
	notes.timed_out = true


func _finish(goal: MindGoal) -> void:
	await _until(func() -> bool: return goal.outcome != "")
	await process_frame
