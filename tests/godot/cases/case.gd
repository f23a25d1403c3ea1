extends Node
## What the cases have in common. A check that fails is an error in the output, which fails its case.

const Actor := preload("bodies/actor.gd")

var world: MindWorld


func add_world(properties := {}) -> MindWorld:
	world = MindWorld.new()
	for key in properties:
		world.set(key, properties[key])
	add_child(world)
	return world


## A character with a Mind that has these properties. The first one brings a world.
func add_actor(title := "Pat", properties := {}, script: Script = Actor) -> Node:
	if not world:
		add_world()
	var actor := new_actor(title, properties, script)
	add_child(actor)
	return actor


static func new_actor(title: String, properties := {}, script: Script = Actor) -> Node:
	var actor: Node = script.new()
	actor.name = title
	var mind := Mind.new()
	mind.name = "Mind"
	mind.mind = "actor"
	for key in properties:
		mind.set(key, properties[key])
	actor.add_child(mind)
	return actor


func add_thing(title: String, thing := Node.new()) -> Node:
	thing.name = title
	add_child(thing)
	return thing


## Returns after that many physics ticks have run to their end.
func ticks(count: int) -> void:
	for tick in count:
		await get_tree().physics_frame
	await get_tree().process_frame


## For what takes the time of the clock on the wall, as files and servers do.
func until(condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30_000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			push_error("gave up waiting")
			return
		await ticks(1)


## Gives a goal, and then its outcome, with the reason of a failure.
func finish(actor: Node, term) -> String:
	var goal: MindGoal = actor.mind.add_goal(term)
	await until(func(): return goal.outcome != "")
	return "failed(%s)" % goal.reason if goal.outcome == "failed" else goal.outcome


func same(found, wanted) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		push_error("found %s, wanted %s" % [var_to_str(found), var_to_str(wanted)])


func near(found: float, wanted: float, margin: float) -> void:
	if absf(found - wanted) > margin:
		push_error("found %s, wanted %s" % [found, wanted])


## This case must cause an error or a warning that matches.
func expect(pattern: String) -> void:
	print("expect: ", pattern)


func texts(terms: Array) -> Array:
	return Array(terms.map(str), TYPE_NIL, "", null)
