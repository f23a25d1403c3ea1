extends "case.gd"
## Saves and loads within one process. It leaves a recording, and the save that loading.gd reads.


func test_a_paused_game_saves_in_mid_action():
	var pat := add_actor()
	add_actor("Sam", {beliefs = ["memory(2)"]})
	await finish(pat, "remember(1)")
	world.step(20.0)
	var goal: MindGoal = pat.mind.add_goal("errand")
	await ticks(10)
	get_tree().paused = true
	await ticks(2)
	FileAccess.open("user://minds.save", FileAccess.WRITE).store_buffer(world.save())
	get_tree().paused = false
	await goal.ended
	same([pat.said, pat.steps, pat.endings], [["leaving", "back"], 20, ["succeeded"]])


func test_a_load_cancels_what_runs_and_goes_back():
	var pat := add_actor()
	await finish(pat, "remember(1)")
	var save := world.save()
	await finish(pat, "remember(2)")
	var goal: MindGoal = pat.mind.add_goal("do(walk(100))")
	await ticks(3)
	get_tree().paused = true
	same(world.load(save), OK)
	same(pat.endings, ["cancelled"])
	get_tree().paused = false
	await finish(pat, "recall")
	same([pat.said, goal.outcome], [["[1]"], "dropped"])


func test_a_damaged_save_is_refused_and_the_game_goes_on():
	var pat := add_actor()
	var goal: MindGoal = pat.mind.add_goal("errand")
	await ticks(3)
	var save := world.save()
	expect("(?i)save")
	for damaged in [PackedByteArray(), save.slice(0, save.size() - 9), "no save".to_utf8_buffer()]:
		same(world.load(damaged) == OK, false)
	await ticks(25)
	same([goal.outcome, pat.said], ["succeeded", ["leaving", "back"]])


func test_the_end_of_a_goal_is_a_place_to_save():
	await add_actor().mind.add_goal("do(walk(2))").ended
	same(world.save().is_empty(), false)


func test_a_run_is_recorded():
	add_world({record = "res://run.rec"})
	await finish(add_actor(), "errand")


func test_nodes_get_their_names_back_in_a_level_that_is_made_anew():
	var level := _add_level()
	var doors := [level.get_node("East/Door"), level.get_node("West/Door")]
	same(doors.map(world.name_of), ["door", "door_2"])
	await finish(level.get_node("Pat"), ["remember", doors[1]])
	var save := world.save()
	level.free()

	level = _add_level()
	world.load(save)
	same(world.name_of(level.get_node("West/Door")), "door_2")
	same(world.node_named("door"), level.get_node("East/Door"))
	await finish(level.get_node("Pat"), "recall")
	same(level.get_node("Pat").said, ["[door_2]"])


func _add_level() -> Node:
	var level := add_thing("Level")
	add_world().reparent(level)
	level.add_child(new_actor("Pat"))
	for side in ["East", "West"]:
		var room := add_thing(side)
		add_thing("Door").reparent(room)
		room.reparent(level)
	return level
