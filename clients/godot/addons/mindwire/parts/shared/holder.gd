extends "helper.gd"
## The logic of [MindHands2D] and [MindHands3D]: the four actions, what is carried, and claims.
##
## A character is told only of claims on objects that it has seen, so a claim costs nothing in the rest of a crowd.

enum Verb { PICK_UP, PUT_DOWN, WIELD, STOW }

const Holder := preload("holder.gd")
const Thing := preload("thing.gd")
const KEY := &"_mind_holder"
## Seconds for which a claim outlasts the walk, so that it holds until [code]pick_up[/code] starts.
const CLAIM_GRACE := 0.5
## Seconds between checks of whether a class is still unavailable. An object that was never seen sends no signal.
const RECHECK := 1.0

## What is carried, with the last handled at the end.
var things: Array[Thing] = []

var _known: Dictionary[int, bool] = {}
var _claimed: Thing
var _claim_serial := 0
var _claims_stale := false
var _recheck_due := false


## The logic of the hands of [param character], or null.
static func of(character: Node) -> Holder:
	if character == null or not character.has_meta(KEY):
		return null
	var holder: Variant = character.get_meta(KEY)
	return holder if is_instance_valid(holder) else null


func _enter_tree() -> void:
	if is_live():
		part.get_parent().set_meta(KEY, self)


func _ready() -> void:
	if is_live() and not part.starts_with.is_empty():
		_take_first_things.call_deferred()


func _exit_tree() -> void:
	_unclaim()
	for thing: Thing in things:
		thing.fall_if_abandoned.call_deferred(Space.position_of(host))


## Starts one of the four actions. Unless this returns false, its part waits and then calls [method finish].
func begin(act: MindAct, verb: Verb, object: Node) -> bool:
	var reason := _why_not(verb, object)
	if reason:
		act.fail(reason)
	elif verb == Verb.PICK_UP:
		claim_during(act, Thing.of(object), 0.0)
	return reason.is_empty()


## The object may have been freed meanwhile, so it has no type.
func finish(act: MindAct, verb: Verb, object: Variant) -> void:
	var reason := _why_not(verb, object)
	var thing := Thing.of(object)
	if reason:
		act.fail(reason)
	elif verb == Verb.PUT_DOWN:
		lay_down(thing)
	elif verb == Verb.WIELD:
		take_in_hand(thing)
	elif verb == Verb.STOW or thing.carrier != self:
		thing.carry(self, Thing.BAG)


## Puts an object into a free hand. With none free, what has been idle longest is stowed.
func take_in_hand(thing: Thing) -> void:
	if thing.carrier == self and thing.grip != Thing.BAG:
		thing.carry(self, thing.grip)
		return
	var held := things.filter(func(other: Thing) -> bool: return other.grip != Thing.BAG)
	var vacant := range(maxi(part.grips.size(), 1))
	for other: Thing in held:
		vacant.erase(other.grip)
	if vacant.is_empty():
		vacant.append(held[0].grip)
		held[0].carry(self, Thing.BAG)
	thing.carry(self, vacant[0])


## Lays an object where it came from if that is within reach, else in the nearest place that is, else on the ground.
func lay_down(thing: Thing) -> void:
	var here := Space.position_of(host)
	if thing.lay_back(here, part.reach):
		return
	var rooms := get_tree().get_nodes_in_group(Thing.PLACES).filter(
		func(room: Thing) -> bool: return room != thing and Thing.gap_to(room.host, here) <= part.reach
	)
	rooms.sort_custom(func(a: Thing, b: Thing) -> bool: return Thing.gap_to(a.host, here) < Thing.gap_to(b.host, here))
	for room: Thing in rooms:
		if room.carrier == null and thing.lay_in(room):
			return
	thing.lay_at(here + Space.forward(host) * part.reach * 0.25)


## The nodes of what is carried, or only of what is in hand.
func objects(only_in_hand: bool) -> Array:
	var found := []
	for thing: Thing in things:
		if not only_in_hand or thing.grip != Thing.BAG:
			found.append(thing.host)
	return found


## The node that an object in a grip follows, or null if it is hidden there.
func mount(grip: int) -> Node:
	if grip == Thing.BAG:
		return part.bag
	return part.grips[grip] if grip < part.grips.size() and part.grips[grip] != null else part


## Called by an object that has come into a hand or the bag.
func gain(thing: Thing) -> void:
	var is_new := not things.has(thing)
	things.erase(thing)
	things.append(thing)
	if is_new:
		thing.changed.connect(_send_load)
		learn_of(thing)
	_send_load()
	if is_new:
		part.gained.emit(thing.host)
	if thing.grip != Thing.BAG:
		part.wielded.emit(thing.host)
	elif not is_new:
		part.stowed.emit(thing.host)


## Called by an object that is no longer carried.
func lose(thing: Thing) -> void:
	things.erase(thing)
	thing.changed.disconnect(_send_load)
	_send_load()
	part.lost.emit(thing.host)


## From now on the mind is told of claims on this object.
func learn_of(thing: Thing) -> void:
	if not _known.has(thing.get_instance_id()):
		_known[thing.get_instance_id()] = true
		thing.claim_changed.connect(_on_claim_changed)
		if thing.is_claimed_against(self):
			_on_claim_changed()


## Claims an object while an action runs, and for [param grace] seconds after its success.
func claim_during(act: MindAct, thing: Thing, grace := CLAIM_GRACE) -> void:
	if not is_instance_valid(_claimed) or _claimed != thing:
		_unclaim()
		_claimed = thing
		thing.claim(self)
	_claim_serial += 1
	act.ended.connect(_on_claiming_ended.bind(_claim_serial, grace))


func capture() -> Dictionary:
	var known := _known_things().map(func(thing: Thing) -> String: return path_to(thing.host))
	return {known = known}


func restore(state: Dictionary) -> void:
	_unclaim()
	for thing: Thing in _known_things():
		thing.claim_changed.disconnect(_on_claim_changed)
	_known.clear()
	for path: String in state.known:
		if Thing.of(node_at(path)) != null:
			learn_of(Thing.of(node_at(path)))
	_send_load()
	_on_claim_changed()


func _take_first_things() -> void:
	for object: Node in part.starts_with:
		var thing := Thing.of(object)
		if thing != null and thing.carrier == null:
			thing.carry(self, Thing.BAG)


func _why_not(verb: Verb, object: Variant) -> String:
	if Thing.is_gone(object):
		return "gone"
	var thing := Thing.of(object)
	if thing != null and thing.carrier == self:
		return ""
	if verb != Verb.PICK_UP:
		return "not_carried"
	if thing == null or not thing.part.portable:
		return "not_portable"
	if thing.carrier != null:
		return "taken"
	return "too_far" if Thing.gap_to(object, Space.position_of(host)) > part.reach else ""


func _on_claiming_ended(outcome: String, serial: int, grace: float) -> void:
	if outcome == "succeeded" and grace > 0.0 and is_inside_tree():
		get_tree().create_timer(grace, false, true).timeout.connect(_unclaim_if_still.bind(serial))
	else:
		_unclaim_if_still(serial)


func _unclaim_if_still(serial: int) -> void:
	if serial == _claim_serial:
		_unclaim()


func _unclaim() -> void:
	if is_instance_valid(_claimed):
		_claimed.release(self)
	_claimed = null


func _known_things() -> Array[Thing]:
	var found: Array[Thing] = []
	for id: int in _known.keys():
		if is_instance_id_valid(id):
			found.append(instance_from_id(id))
		else:
			_known.erase(id)
	return found


func _has_mind() -> bool:
	return is_inside_tree() and mind != null and mind.is_inside_tree() and not host.is_queued_for_deletion()


func _send_load() -> void:
	if not _has_mind():
		return
	var percepts := []
	for thing: Thing in things:
		percepts.append(["carrying", thing.host])
		if thing.grip != Thing.BAG:
			percepts.append(["in_hand", thing.host])
		percepts.append_array(thing.description())
	mind.perceive("hands", percepts)


func _on_claim_changed() -> void:
	if not _claims_stale:
		_claims_stale = true
		_send_claims.call_deferred()


func _on_recheck() -> void:
	_recheck_due = false
	_on_claim_changed()


func _send_claims() -> void:
	_claims_stale = false
	if not _has_mind():
		return
	var percepts := []
	var checked := {}
	for thing: Thing in _known_things():
		if not thing.is_inside_tree() or not thing.is_claimed_against(self):
			continue
		percepts.append(["claimed", thing.host])
		for kind: String in thing.part.classes:
			if not checked.has(kind):
				checked[kind] = thing.all_of(kind).all(
					func(other: Thing) -> bool: return other.is_claimed_against(self)
				)
				if checked[kind]:
					percepts.append(["unavailable", kind])
	mind.perceive("claims", percepts)
	if checked.values().has(true) and not _recheck_due:
		_recheck_due = true
		get_tree().create_timer(RECHECK, false, true).timeout.connect(_on_recheck)
