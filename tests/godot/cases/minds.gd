extends "case.gd"
## Senses, goals, messages and terms. test_cases.py runs these in the process, and against a server.

var pat: Node


func _ready() -> void:
	var server := "".join(OS.get_cmdline_user_args().slice(1))
	add_world({server = server, lockstep = true, world_id = str(get_instance_id())})
	pat = add_actor()


func test_percepts_come_and_go():
	pat.sees = [["see", add_thing("OldOak")], "see(cat)"]
	await ticks(2)
	pat.sees = ["see(cat)"]
	await ticks(2)
	pat.mind.perceive("nose", [MindTerm.of("see", [3])])
	await ticks(2)
	pat.mind.perceive("nose", [])
	await ticks(2)
	same(pat.said, ["sees(old_oak)", "sees(cat)", "misses(old_oak)", "sees(3)", "misses(3)"])


func test_the_world_tells_everybody():
	var sam := add_actor("Sam")
	await ticks(1)
	world.perceive("sky", ["see(moon)"])
	await ticks(2)
	world.event("knock(gate)")
	await ticks(2)
	pat.mind.event(["knock", "door"])
	await ticks(2)
	same([pat.said, sam.said], [["sees(moon)", "heard(gate)", "heard(door)"], ["sees(moon)", "heard(gate)"]])


func test_queries_are_answered_by_a_method_or_else_from_the_percepts():
	await finish(pat, "unlock")
	same(await finish(pat, "look"), "failed(not_sensed)")
	pat.sees = ["see(cat)"]
	await finish(pat, "look")
	same(pat.said, ["[key(brass),key(iron)]", "sees(cat)", "found(cat)"])


func test_a_goal_of_higher_priority_takes_the_legs():
	var low: MindGoal = pat.mind.add_goal("do(walk(100))")
	await ticks(3)
	var high: MindGoal = pat.mind.add_goal("do(walk(3))", 5)
	same(pat.mind.get_open_goals().size(), 2)
	same(await high.ended, "succeeded")
	same([low.outcome, str(low.reason), pat.mind.get_open_goals().size()], ["failed", "preempted", 0])


func test_a_goal_can_be_raised_later():
	var first: MindGoal = pat.mind.add_goal("do(walk(100))")
	var second: MindGoal = pat.mind.add_goal("do(walk(2))")
	await ticks(5)
	second.prioritise(1)
	await ticks(5)
	same([first.outcome, second.outcome], ["failed", "succeeded"])


func test_messages_pass_between_minds_and_the_game():
	var mail := []
	world.message_received.connect(func(a, b, c, content): mail.append([a, b, c, str(content)]))
	var sam := add_actor("Sam")
	pat.mind.send("ping(1)")
	await finish(pat, "tell(sam, knock(pat))")
	await ticks(3)
	same([mail, sam.said], [[["pat", "player", "tell", "pong(1)"]], ["heard(pat)"]])


func test_a_mind_starts_with_what_its_node_says():
	var properties := {personality = {"cheer.start": 0.95}, beliefs = ["memory(7)"], goals = ["recall"]}
	properties.agent_name = "sunny"
	var sam := add_actor("Sam", properties)
	await ticks(3)
	same([sam.said, sam.mind.feels("glad"), pat.mind.feels("glad")], [["[7]"], true, false])
	same([world.find_mind("sunny"), world.node_named("sunny"), world.is_attached()], [sam.mind, sam, true])
	same(sam.mind.get_emotions().keys(), ["cheer"])


func test_names_that_are_taken_get_a_suffix():
	var twin := new_actor("Pat")
	add_thing("Yard").add_child(twin)
	await ticks(1)
	same([pat.mind.get_agent(), twin.mind.get_agent()], ["pat", "pat_2"])


func test_terms_are_built_parsed_and_matched():
	var term := MindTerm.of("note", ["Old Oak", MindTerm.text("hi"), true, [1, 2.5], Vector2(3, 4)])
	same(str(term), "note('Old Oak',\"hi\",true,[1,2.5],[3,4])")
	var pattern := MindTerm.parse("tree(T, 9)[source(percept)]")
	same([pattern.args[0].is_variable(), texts(pattern.annotations)], [true, ["source(percept)"]])
	same(["tree(oak, 9)", "tree(oak, 8)"].map(MindTerm.parse("tree(_, 9)").matches), [true, false])


func test_bad_terms_are_errors_and_change_nothing():
	expect("see\\(")
	pat.mind.event("see(")
	expect("cannot be part of a term")
	pat.mind.perceive("nose", [["see", {}]])
	expect("(?i)nan")
	pat.mind.add_goal(["do", NAN])
	same(await finish(pat, "do(say(fine))"), "succeeded")
	same(pat.said, ["fine"])


func test_an_unknown_emotion_is_warned_of():
	await ticks(1)
	expect("chear")
	same(pat.mind.emotion("chear"), 0.0)
