extends "case.gd"
## Loads what saving.gd wrote in another process.


func test_the_interrupted_action_starts_again_and_the_plan_goes_on():
	var pat := add_actor()
	same(world.load(FileAccess.get_file_as_bytes("user://minds.save")), OK)
	await ticks(3)
	same([texts(pat.mind.get_actions()), pat.mind.get_open_goals().size()], [["walk(20)"], 1])
	near(world.get_time(), 20.3, 0.2)
	near(pat.mind.emotion("cheer"), 0.7, 0.01)
	same(await pat.mind.get_open_goals()[0].ended, "succeeded")
	await finish(pat, "recall")
	same([pat.said, pat.steps], [["back", "[1]"], 20])


func test_a_character_that_enters_later_gets_its_saved_mind():
	add_world()
	same(world.load(FileAccess.get_file_as_bytes("user://minds.save")), OK)
	await ticks(10)
	var sam := add_actor("Sam")
	await finish(sam, "recall")
	same(sam.said, ["[2]"])


func test_a_forgotten_mind_starts_anew():
	add_world()
	world.load(FileAccess.get_file_as_bytes("user://minds.save"))
	world.forget("sam")
	await ticks(2)
	var sam := add_actor("Sam")
	await finish(sam, "recall")
	same(sam.said, ["[]"])
