extends "case.gd"
## Possessing, parking, asking and guesses. test_cases.py runs these in the process, and against a server.

const Meddler := preload("bodies/meddler.gd")
const Glancer := preload("bodies/glancer.gd")
const ROOM := preload("room.tscn")

var server := "".join(OS.get_cmdline_user_args().slice(1))
var pat: Node


func _ready() -> void:
	add_world({server = server, lockstep = true, world_id = str(get_instance_id())})
	pat = add_actor("Pat", {beliefs = ["memory(7)"]}, Meddler)


## Counts the world's ticks, as one that waits for a slow server takes several of the engine's.
func ticks(count: int) -> void:
	for tick in count:
		await world.ticked
	await get_tree().process_frame


func test_a_possessed_character_stops_at_once_and_goes_on_at_the_release():
	var errand: MindGoal = pat.mind.add_goal("errand")
	await ticks(5)
	pat.mind.possess()
	same([pat.endings, pat.mind.is_possessed(), texts(pat.mind.get_actions())], [["cancelled"], true, []])
	await ticks(30)
	same([pat.steps, pat.said], [4, ["leaving"]])
	pat.mind.release()
	same([await errand.ended, pat.said, pat.mind.is_possessed()], ["succeeded", ["leaving", "back"], false])


func test_all_work_before_the_first_tick():
	pat.sees = ["see(cat)"]
	pat.mind.possess()
	same(pat.mind.ask("memory(Number) & see(Animal)"), [{"Number": 7, "Animal": "cat"}])
	same([pat.mind.ask("memory(7)"), pat.mind.ask("memory(8)")], [[{}], []])
	var sam := add_actor("Sam", {goals = ["errand"]})
	same(world.unpark(world.park(sam.mind), sam.mind), OK)
	await ticks(25)
	same([pat.said, sam.said], [[], ["leaving", "back"]])


func test_an_area_is_freed_and_made_again():
	pat.free()
	var room := add_thing("Room", ROOM.instantiate())
	await ticks(5)
	var parked := world.park(room.get_node("Pat/Mind"))
	same([room.get_node("Pat").endings, world.get_minds().size()], [["cancelled"], 0])
	for is_before_entering in [true, false]:
		room.free()
		await ticks(2)
		room = ROOM.instantiate()
		if not is_before_entering:
			add_child(room)
			room.get_node("Pat/Mind").perceive("nose", ["see(cat)"])
		same(world.unpark(parked, room.get_node("Pat/Mind")), OK)
		if is_before_entering:
			add_child(room)
		await ticks(25)
		same(room.get_node("Pat").said, ["back"] if is_before_entering else ["sees(cat)", "back"])


func test_a_parked_character_may_stay_in_the_tree_and_keeps_its_percepts():
	pat.mind.perceive("nose", ["see(cat)"])
	var errand: MindGoal = pat.mind.add_goal("errand")
	await ticks(3)
	var parked := world.park(pat.mind)
	pat.mind.perceive("ears", ["see(owl)"])
	pat.mind.event("knock(gate)")
	await ticks(3)
	same([pat.mind.is_parked(), world.get_minds().size(), errand.outcome], [true, 0, "dropped"])
	pat.said.clear()
	world.unpark(parked, pat.mind)
	await ticks(25)
	same([pat.mind.is_parked(), pat.said], [false, ["sees(owl)", "back"]])


func test_a_parked_mind_brings_its_name_to_another_character_and_world():
	var parked := world.park(pat.mind)
	var other := add_thing("Other", MindWorld.new())
	other.server = server
	other.world_id = world.world_id + "_other"
	var sam := new_actor("Sam", {world = other})
	add_child(sam)
	same(other.unpark(parked, sam.mind), OK)
	same([sam.mind.get_agent(), sam.mind.ask("memory(Number)")], ["pat", [{"Number": 7}]])
	expect("another world")
	same(world.park(sam.mind).size(), 0)


func test_an_atomic_action_that_takes_its_own_character_counts_as_done():
	var outcomes := []
	pat.mind.action_ended.connect(func(action, outcome): outcomes.append([action.name, outcome]))
	pat.mind.add_goal("between(freeze)")
	await ticks(3)
	pat.mind.release()
	await ticks(3)
	pat.mind.add_goal("between(leave)")
	await ticks(3)
	world.unpark(pat.parked, pat.mind)
	await ticks(3)
	same(pat.said, ["before", "after", "before", "after"])
	same(outcomes.filter(func(it): return it[0] != "say"), [["freeze", "succeeded"], ["leave", "succeeded"]])


func test_a_lasting_action_that_parks_its_own_character_starts_again():
	pat.mind.add_goal("between(ponder)")
	await until(pat.mind.is_parked)
	world.unpark(pat.parked, pat.mind)
	await ticks(5)
	same(pat.said, ["before", "7", "7", "after"])


func test_a_lasting_action_that_possesses_its_own_character_and_returns_is_done():
	pat.mind.add_goal("between(arrive)")
	await until(pat.mind.is_possessed)
	pat.mind.release()
	await ticks(5)
	same(pat.said, ["before", "here", "after"])


func test_a_sense_asks_and_parks():
	var sam := add_actor("Sam", {goals = ["errand"]})
	var answers := []
	pat.on_sense = func(): answers.append_array(pat.mind.ask("memory(Number)"))
	await ticks(3)
	pat.on_sense = func(): pat.parked = world.park(sam.mind)
	await ticks(1)
	same([answers, sam.mind.is_parked(), sam.endings], [[{"Number": 7}], true, ["cancelled"]])
	pat.on_sense = func(): world.unpark(pat.parked, sam.mind)
	await ticks(25)
	same(sam.said, ["leaving", "back"])


func test_an_atomic_action_that_waits_for_a_disabled_character_is_not_lost():
	pat.process_mode = PROCESS_MODE_DISABLED
	pat.mind.add_goal("errand")
	await ticks(3)
	world.unpark(world.park(pat.mind), pat.mind)
	pat.process_mode = PROCESS_MODE_INHERIT
	await ticks(25)
	same(pat.said, ["leaving", "back"])


func test_a_load_wins_over_an_unparked_mind_and_leaves_the_possession():
	world.unpark(world.park(pat.mind), pat.mind)
	await finish(pat, "remember(8)")
	var save := world.save()
	await finish(pat, "remember(9)")
	pat.mind.possess()
	world.load(save)
	same([pat.mind.ask("memory(Number)").size(), pat.mind.is_possessed()], [2, true])
	world.park(pat.mind)
	world.load(save)
	pat.mind.reset()
	same(pat.mind.ask("memory(Number)").size(), 2)


func test_mistakes_are_errors_and_change_nothing():
	expect("ask\\(\\) has failed")
	same(pat.mind.ask("memory("), [])
	expect("cannot read the parked mind")
	same(world.unpark(world.save(), pat.mind), ERR_FILE_CORRUPT)
	var parked := world.park(pat.mind)
	expect("park\\(\\) cannot be used on `pat`, who is parked")
	same(world.park(pat.mind).size(), 0)
	world.unpark(parked, pat.mind)
	var sam := add_actor("Sam")
	expect("`pat` cannot be unparked")
	same(world.unpark(parked, sam.mind), ERR_ALREADY_EXISTS)
	same([await finish(sam, "recall"), await finish(pat, "recall")], ["succeeded", "succeeded"])
	same([sam.said, pat.said], [["[]"], ["[7]"]])


func test_a_sense_with_a_period_is_asked_that_often_and_a_crowd_takes_turns():
	var crowd := range(8).map(func(number): return add_actor("Glancer%d" % number, {}, Glancer))
	await ticks(61)
	same(crowd.map(func(it): return it.looks.size()), [5, 5, 5, 5, 5, 5, 5, 5])
	var turns := {}
	for glancer in crowd:
		turns[glancer.looks[1]] = true
	same(turns.size() >= 6, true)
	expect("no number of seconds")
	crowd[0]._sense_every = -1.0
	await ticks(1)


func test_the_next_action_is_foreseen_and_starts_in_the_tick_of_the_success():
	world.lockstep = false
	pat.mind.add_goal("between(await_signal)")
	await until(func(): return str(pat.mind.get_next_action()) == "say(after)")
	same(texts(pat.mind.get_actions()), ["await_signal"])
	same(pat.mind.ask("memory(Number)"), [{"Number": 7}])
	pat.signalled.emit()
	await ticks(1)
	same([pat.said, pat.mind.get_next_action()], [["before", "after"], null])


func test_anticipation_can_be_turned_off():
	world.lockstep = false
	world.anticipate = false
	pat.mind.add_goal("between(await_signal)")
	await until(func(): return pat.said == ["before"] and pat.mind.get_actions().size() == 1)
	# Its answer comes after that of every earlier frame.
	pat.mind.ask("true")
	same(pat.mind.get_next_action(), null)


func test_a_body_is_written_as_a_body_file():
	var loose := new_actor("Sam")
	var lines: Array = Array(loose.get_node("Mind").get_body_file().split("\n", false))
	same(
		lines,
		["action say/1 atomic", "action walk/1 fixed legs", "action rest/1 fixed legs mouth", "action hum/0 open mouth"]
	)
	loose.free()
