extends "case.gd"
## What the scene tree does to minds: pauses, time scale, scene changes, and nodes that move or go.

const Vanisher := preload("bodies/vanisher.gd")


func test_a_pause_stops_actions_emotions_and_the_clock():
	var pat := add_actor()
	var goal: MindGoal = pat.mind.add_goal("do(walk(10))")
	await ticks(4)
	get_tree().paused = true
	var before := [pat.steps, world.get_time(), pat.mind.emotion("cheer")]
	await ticks(30)
	same([pat.steps, world.get_time(), pat.mind.emotion("cheer")], before)
	get_tree().paused = false
	await ticks(10)
	same([pat.steps, goal.outcome], [10, "succeeded"])


func test_time_scale_scales_waits_and_emotions():
	var pat := add_actor()
	Engine.time_scale = 4.0
	await ticks(1)
	var first := Engine.get_physics_frames()
	same(await finish(pat, "do(rest(2))"), "succeeded")
	near(Engine.get_physics_frames() - first, 30, 3)
	near(world.get_time(), 2.15, 0.2)
	near(pat.mind.emotion("cheer"), 0.52, 0.003)


func test_a_world_can_be_stepped_by_hand():
	var pat := add_actor()
	world.set_physics_process(false)
	await ticks(5)
	world.step(0.0)
	world.step(45.0)
	near(world.get_time(), 45, 0.001)
	same(pat.mind.feels("glad"), true)


func test_queue_free_cancels_the_action_and_drops_the_goal():
	var pat := add_actor()
	var endings: Array = pat.endings
	var goal: MindGoal = pat.mind.add_goal("do(walk(100))")
	await ticks(5)
	pat.queue_free()
	await ticks(3)
	same([endings, goal.outcome, world.get_minds().size()], [["cancelled"], "dropped", 0])


func test_free_in_mid_action_leaves_the_others_going():
	var pat := add_actor()
	var sam := add_actor("Sam")
	pat.mind.add_goal("do(walk(100))")
	await ticks(5)
	pat.free()
	same(await finish(sam, "do(walk(3))"), "succeeded")
	same(world.get_minds().size(), 1)


func test_an_action_may_free_its_own_character():
	var lasting := add_actor("Pat", {goals = ["do(vanish)"]}, Vanisher)
	var endings: Array = lasting.endings
	add_actor("Sam", {goals = ["do(pop)"]}, Vanisher)
	var leaver := add_actor("Kim", {goals = ["do(leave)"]}, Vanisher)
	await ticks(6)
	same([endings, world.get_minds().size()], [["cancelled"], 0])
	leaver.free()


func test_reparenting_keeps_the_mind_and_starts_its_action_again():
	var pat := add_actor()
	await finish(pat, "remember(home)")
	var goal: MindGoal = pat.mind.add_goal("do(walk(10))")
	await ticks(4)
	var steps: int = pat.steps
	pat.reparent(add_thing("Cart"))
	await ticks(14)
	await finish(pat, "recall")
	same([goal.outcome, pat.steps, pat.said, pat.mind.get_agent()], ["succeeded", steps + 10, ["[home]"], "pat"])


func test_a_character_that_was_out_of_the_tree_comes_back_with_a_new_mind():
	var pat := add_actor()
	await finish(pat, "remember(home)")
	remove_child(pat)
	await ticks(3)
	same(world.get_minds().size(), 0)
	add_child(pat)
	await finish(pat, "recall")
	same([pat.said, pat.mind.get_agent()], [["[]"], "pat"])


func test_a_kind_of_character_may_first_appear_late():
	var pat := add_actor()
	var goal: MindGoal = pat.mind.add_goal("errand")
	await ticks(10)
	var sam := add_actor("Sam", {}, Vanisher)
	same(await finish(sam, "do(walk(15))"), "succeeded")
	same([goal.outcome, pat.said, pat.steps, pat.endings], ["succeeded", ["leaving", "back"], 20, ["succeeded"]])


func test_a_scene_change_takes_the_scenes_world_along():
	var earlier: Array
	for visit in 2:
		get_tree().change_scene_to_file("res://room_with_world.tscn")
		await get_tree().scene_changed
		await ticks(5)
		var pat := get_tree().current_scene.get_node("Pat")
		same([pat.said, pat.mind.get_agent()], [["leaving"], "pat"])
		near(pat.mind.get_mind_world().get_time(), 0.1, 0.04)
		same(earlier, ["cancelled"] if visit else [])
		earlier = pat.endings
	get_tree().unload_current_scene()


func test_a_world_that_goes_ends_its_actions_and_the_next_adopts_its_characters():
	var pat := add_actor()
	var goal: MindGoal = pat.mind.add_goal("errand")
	await ticks(5)
	world.free()
	await ticks(3)
	same([pat.endings, goal.outcome], [["cancelled"], "dropped"])
	add_world()
	await ticks(1)
	same(world.get_minds(), [pat.mind])
	same(await finish(pat, "do(walk(2))"), "succeeded")


func test_a_reset_starts_afresh_from_the_properties():
	var pat := add_actor("Pat", {beliefs = ["memory(1)"], goals = ["do(walk(100))"]})
	await ticks(3)
	pat.mind.beliefs = ["memory(2)"]
	pat.mind.goals = ["recall"]
	pat.mind.reset()
	await ticks(4)
	same([pat.said, pat.endings], [["[2]"], ["cancelled"]])


func test_a_disabled_character_thinks_and_its_actions_wait():
	var pat := add_actor("Pat", {goals = ["errand"]})
	pat.process_mode = PROCESS_MODE_DISABLED
	await ticks(60)
	same([pat.said, pat.mind.emotion("cheer") > 0.505], [[], true])
	pat.process_mode = PROCESS_MODE_INHERIT
	await ticks(30)
	same(pat.said, ["leaving", "back"])


func test_no_thread_and_no_socket_is_opened():
	var before := _threads_and_sockets()
	await finish(add_actor(), "errand")
	world.save()
	same(_threads_and_sockets(), before)


func _threads_and_sockets() -> Array:
	var folder := DirAccess.open("/proc/self/fd")
	var links := Array(folder.get_files()).map(folder.read_link)
	return [DirAccess.get_directories_at("/proc/self/task"), links.filter(func(link): return "socket" in link)]
