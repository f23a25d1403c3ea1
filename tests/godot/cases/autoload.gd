extends "case.gd"
## The project has a MindWorld as the autoload `Minds`.


func test_the_world_outlives_a_scene_change():
	world = get_node("/root/Minds")
	var companion := add_actor("Sam")
	var goal: MindGoal = companion.mind.add_goal("do(walk(15))")
	var earlier: Array
	for visit in 2:
		get_tree().change_scene_to_file("res://room.tscn")
		await get_tree().scene_changed
		await ticks(10)
		var pat := get_tree().current_scene.get_node("Pat")
		same([pat.said, pat.mind.get_agent(), pat.mind.get_mind_world()], [["leaving"], "pat", world])
		same(earlier, ["cancelled"] if visit else [])
		earlier = pat.endings
	same([goal.outcome, companion.steps, world.get_minds().size()], ["succeeded", 15, 2])


func test_quitting_in_mid_action_leaks_nothing():
	same(get_tree().current_scene.get_node("Pat").endings, [])
