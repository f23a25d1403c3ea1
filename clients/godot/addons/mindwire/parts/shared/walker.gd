extends "helper.gd"
## The logic of [MindMover2D] and [MindMover3D]. An action is one or more legs, each a walk to one target.
##
## A leg runs in [method Node._physics_process], which is off while the character stands.

## The action has succeeded.
signal finished

## All but GO walk as far as they can, where GO would fail.
enum Errand { GO, FLEE, STROLL, WANDER }

const Holder := preload("holder.gd")
const Thing := preload("thing.gd")
## A character is stuck if it covers less than this share of what its speed allows.
const LEAST_PROGRESS := 0.1
## Seconds for which a stroll ends standing, and a wanderer rests between legs.
const STROLL_REST := 2.0
const WANDER_REST := 0.4
const FLIGHT_ANGLES: Array[float] = [0.0, 0.7, -0.7, 1.4, -1.4]

var is_walking := false

var _act: MindAct
var _errand := Errand.GO
var _rest := 0.0
var _target: Node
var _follows := false
var _point := Vector3.ZERO
var _planned_for := Vector3.INF
var _on_mesh := false
var _speed := 0.0
var _checkpoint := Vector3.ZERO
var _since_checkpoint := 0.0
var _home := Vector3.ZERO
var _random: RandomNumberGenerator


func _ready() -> void:
	var usable := is_live() and (host is CharacterBody2D or host is CharacterBody3D)
	set_physics_process(usable)
	if usable:
		_home = Space.position_of(host)
		# The agent must not stop before the mover does.
		part.target_desired_distance = minf(part.target_desired_distance, part.reach * 0.25)
		part.velocity_computed.connect(_on_safe_velocity)


func _physics_process(delta: float) -> void:
	if is_walking:
		_step(delta)
		return
	if _is_falling():
		_slide(Vector3.ZERO)
	elif not is_instance_valid(_act):
		set_physics_process(false)
	_rest -= delta
	if is_instance_valid(_act) and _rest <= 0.0:
		if _errand == Errand.WANDER:
			_set_out(null, _somewhere(part.wander_distance))
		else:
			_finish("")


## Returns false if the action has failed already.
func go_to(act: MindAct, target: Variant, pace: float) -> bool:
	if target is String and act.mind.get_mind_world().node_named(target) != null:
		target = act.mind.get_mind_world().node_named(target)
	var point := Space.point_in(target, Space.position_of(host).y)
	if not point.is_finite() and Thing.is_gone(target):
		act.fail("gone" if target is String or Space.is_spatial(target) else "bad_argument")
		return false
	var thing := Thing.of(target)
	if thing != null and thing.part.portable and Holder.of(host) != null:
		Holder.of(host).claim_during(act, thing)
	_begin(act, Errand.GO, pace, null if point.is_finite() else target, point)
	return true


func run_from(act: MindAct, threat: Node) -> void:
	var here := Space.position_of(host)
	var danger := Space.position_of(threat)
	var away := Space.flat(here - danger).normalized()
	if away.is_zero_approx():
		away = Space.forward(host)
	var best := here
	for angle: float in FLIGHT_ANGLES:
		var refuge := _nearest_walkable(here + away.rotated(Vector3.UP, angle) * part.wander_distance)
		if refuge.distance_to(danger) > best.distance_to(danger):
			best = refuge
	_begin(act, Errand.FLEE, part.run_pace, null, best)


func wander(act: MindAct) -> void:
	_begin(act, Errand.WANDER, part.wander_pace, null, _somewhere(part.wander_distance))


func stroll(act: MindAct) -> void:
	_begin(act, Errand.STROLL, part.wander_pace, null, _somewhere(part.wander_distance * 0.6))


func capture() -> Dictionary:
	return {transform = host.global_transform, home = _home, random = _dice().state}


func restore(state: Dictionary) -> void:
	host.global_transform = state.transform
	host.reset_physics_interpolation()
	_home = state.home
	_dice().state = state.random
	_planned_for = Vector3.INF


func _begin(act: MindAct, errand: Errand, pace: float, target: Node, point: Vector3) -> void:
	if is_instance_valid(_act) and _act != act:
		_finish("interrupted")
	_act = act
	_errand = errand
	_speed = part.speed * pace
	if not act.ended.is_connected(_on_act_ended):
		act.ended.connect(_on_act_ended)
	_set_out(target, point)


func _on_act_ended(_outcome: String) -> void:
	if is_instance_valid(_act) and _act.is_over:
		_act = null
		if is_walking:
			_stop("cancelled")


func _finish(reason: String) -> void:
	var act := _act
	_act = null
	if reason.is_empty():
		finished.emit()
	elif is_instance_valid(act):
		act.fail(reason)


func _set_out(target: Node, point: Vector3) -> void:
	_target = target
	_follows = target != null
	_point = point
	_planned_for = Vector3.INF
	_checkpoint = Space.position_of(host)
	_since_checkpoint = 0.0
	is_walking = true
	set_physics_process(true)
	part.departed.emit()


func _stop(reason: String) -> void:
	is_walking = false
	_target = null
	host.velocity = Space.lower(Vector3.ZERO, host)
	part.velocity = host.velocity
	part.stopped.emit(reason)


func _end_leg(reason: String) -> void:
	_stop(reason)
	if _errand in [Errand.GO, Errand.FLEE]:
		_finish(reason)
	else:
		_rest = STROLL_REST if _errand == Errand.STROLL else WANDER_REST


func _step(delta: float) -> void:
	var here := Space.position_of(host)
	var reach: float = part.reach
	if _follows:
		var reason := _why_not_follow()
		if reason:
			_end_leg(reason)
			return
		var anchor := Thing.anchor_of(_target)
		_point = Space.position_of(anchor)
		reach += Thing.radius_of(anchor)
	else:
		reach *= 0.5
	if Space.gap(here, _point) <= reach:
		_end_leg("")
		return
	var next := _next_waypoint(here, reach)
	if not next.is_finite():
		_end_leg("no_path" if _errand == Errand.GO else "")
	elif _is_stuck(here, delta):
		_end_leg("no_path" if _on_mesh and part.get_current_navigation_path().is_empty() else "blocked")
	else:
		var offset := Space.flat(next - here)
		var velocity := offset.normalized() * minf(_speed, offset.length() / maxf(delta, 0.0001))
		if part.avoidance_enabled:
			part.velocity = Space.lower(velocity, host)
		else:
			_slide(velocity)


func _why_not_follow() -> String:
	if Thing.is_gone(_target):
		return "gone"
	var thing := Thing.of(_target)
	return "taken" if thing != null and thing.carrier != null and thing.carrier.host != host else ""


## Where to head now, or [constant Vector3.INF] if the target cannot be reached.
func _next_waypoint(here: Vector3, reach: float) -> Vector3:
	# The farther away a target is, the more it may move before the path is planned anew.
	var replan := _planned_for.distance_to(_point) > maxf(reach * 0.25, here.distance_to(_point) * 0.1)
	if replan:
		_planned_for = _point
		_on_mesh = _has_mesh()
		part.target_position = Space.lower(_point, host)
	if not _on_mesh:
		return _point
	var next := Space.lift(part.get_next_path_position())
	if part.get_current_navigation_path().is_empty():
		# The map takes a few frames to build.
		_planned_for = Vector3.INF
		return here
	var end := Space.lift(part.get_final_position())
	if _errand == Errand.GO and Space.gap(end, _planned_for) > reach:
		return Vector3.INF
	if not part.is_navigation_finished():
		return next
	return _point if _errand == Errand.GO else Vector3.INF


func _is_stuck(here: Vector3, delta: float) -> bool:
	# Somebody may be standing on the next waypoint, which a fresh path need not have.
	if _since_checkpoint < part.patience / 3.0 and _since_checkpoint + delta >= part.patience / 3.0:
		_planned_for = Vector3.INF
	_since_checkpoint += delta
	if here.distance_to(_checkpoint) > _speed * part.patience * LEAST_PROGRESS:
		_checkpoint = here
		_since_checkpoint = 0.0
	return _since_checkpoint > part.patience


func _on_safe_velocity(velocity: Variant) -> void:
	if is_walking and can_process():
		_slide(Space.flat(Space.lift(velocity)).limit_length(_speed))


func _slide(velocity: Vector3) -> void:
	var delta := get_physics_process_delta_time()
	if part.turn_speed > 0.0 and not velocity.is_zero_approx():
		Space.turn_towards(host, velocity, deg_to_rad(part.turn_speed) * delta)
	if _is_falling():
		velocity.y = host.velocity.y + host.get_gravity().y * delta
	host.velocity = Space.lower(velocity, host)
	host.move_and_slide()


func _is_falling() -> bool:
	return (
		host is CharacterBody3D and host.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED and not host.is_on_floor()
	)


func _server() -> Object:
	return Engine.get_singleton(&"NavigationServer2D" if host is Node2D else &"NavigationServer3D")


func _has_mesh() -> bool:
	return not _server().map_get_regions(part.get_navigation_map()).is_empty()


func _nearest_walkable(point: Vector3) -> Vector3:
	var map: RID = part.get_navigation_map()
	if not _has_mesh() or _server().map_get_iteration_id(map) == 0:
		return point
	if not _server().map_get_closest_point_owner(map, Space.lower(point, host)).is_valid():
		return point
	return Space.lift(_server().map_get_closest_point(map, Space.lower(point, host)))


func _somewhere(distance: float) -> Vector3:
	var direction := Vector3.RIGHT.rotated(Vector3.UP, _dice().randf() * TAU)
	var point := Space.position_of(host) + direction * distance * _dice().randf_range(0.4, 1.0)
	if part.home_range > 0.0:
		point = _home + (point - _home).limit_length(part.home_range)
	return _nearest_walkable(point)


## The same world seed and character give the same walks.
func _dice() -> RandomNumberGenerator:
	if _random == null:
		var world := MindWorld.of(host)
		_random = RandomNumberGenerator.new()
		_random.seed = hash([world.seed if world != null else 0, str(host.name)])
	return _random
