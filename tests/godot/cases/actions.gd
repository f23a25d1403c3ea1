extends "case.gd"
## How actions last, end and get their arguments.

const Juggler := preload("bodies/juggler.gd")
const Wings := preload("bodies/wings.gd")
var pat: Juggler


func _ready() -> void:
	pat = add_actor("Pat", {}, Juggler)


func test_untyped_arguments_arrive_as_variants():
	var ball := add_thing("RedBall")
	same(world.name_of(ball), "red_ball")
	for argument in ["3", "0.5", "oak", '"some text"', "[1, [oak]]", "red_ball", "true", "tree(oak, 9)"]:
		same(await finish(pat, "do(take(%s))" % argument), "succeeded")
	var term: MindTerm = pat.got.pop_back()
	same(pat.got, [3, 0.5, "oak", "some text", [1, ["oak"]], ball, "true"])
	same([term.name, term.args], ["tree", ["oak", 9]])


func test_typed_parameters_convert_and_defaults_add_arities():
	var crate := add_thing("Crate", Node2D.new())
	await finish(pat, ["do", MindTerm.of("place", [Vector2(1, 2.5), Vector3(3, 4, 5), crate, 2])])
	await finish(pat, "do(push(crate))")
	await finish(pat, "do(push(crate, 7))")
	same(pat.got, [Vector2(1, 2.5), Vector3(3, 4, 5), &"crate", 2.0, crate, 1, crate, 7])


func test_arguments_that_do_not_fit_fail_the_action():
	world.name_of(add_thing("Plain"))
	var crate := add_thing("Crate", Node2D.new())
	world.name_of(crate)
	crate.free()
	same(await finish(pat, "do(push(crate))"), "failed(gone)")
	expect("push|walk|place")
	for action in ["push(plain)", "push(3)", "walk(far)", "walk(1.5)", "place([1], [1, 2, 3], a, 1)"]:
		same([action, await finish(pat, "do(%s)" % action)], [action, "failed(bad_argument)"])
	same(pat.got, [])


func test_an_action_fails_by_false_or_with_a_reason():
	same(await finish(pat, "do(refuse)"), "failed(failed)")
	same(await finish(pat, "do(trip)"), "failed(blocked(gate))")


func test_an_open_action_lasts_until_it_is_cancelled():
	var events := []
	pat.mind.action_started.connect(func(action): events.append(str(action)))
	pat.mind.action_ended.connect(func(_action, outcome): events.append(outcome))
	var goal: MindGoal = pat.mind.add_goal("idle")
	await ticks(20)
	same([texts(pat.mind.get_actions()), pat.mind.get_behavior(), pat.mind.get_phase()], [["hum"], "idle", "execute"])
	goal.drop()
	await ticks(4)
	same([events, pat.endings, goal.outcome], [["hum", "cancelled"], ["cancelled"], "dropped"])


func test_channels_decide_what_runs_side_by_side():
	for action in ["walk(50)", "rest(1)", "hum"]:
		pat.mind.add_goal("do(%s)" % action)
		await ticks(2)
	pat.mind.add_goal("do(say(hello))")
	await ticks(3)
	same([texts(pat.mind.get_actions()).has("rest(1)"), pat.said], [false, ["hello"]])


func test_a_cancel_ends_each_wait_on_the_act_with_false():
	for action in ["listen", "carry(box(3))", "overhear", "walk(100)"]:
		pat.mind.add_goal("do(%s)" % action)
	await ticks(4)
	pat.mind.drop_goals("do(_)")
	await ticks(3)
	pat.got.sort()
	same(pat.got, ["put down", "stopped listening"])
	pat.got.clear()
	var steps := pat.steps
	pat.rang.emit()
	await ticks(3)
	same([pat.got, pat.steps, pat.endings], [[true], steps, ["cancelled"]])


func test_an_action_may_wait_for_a_signal():
	var goal: MindGoal = pat.mind.add_goal("do(listen)")
	await ticks(5)
	same(goal.outcome, "")
	pat.rang.emit()
	await ticks(3)
	same([pat.got, goal.outcome], [["heard"], "succeeded"])


func test_a_part_adds_actions():
	var bird := new_actor("Bird")
	var wings := Wings.new()
	bird.add_child(wings)
	add_child(bird)
	same([await finish(bird, "do(fly)"), await finish(bird, "do(say(tweet))")], ["succeeded", "succeeded"])
	same([wings.flights, bird.said], [1, ["tweet"]])


func test_a_plain_method_is_atomic_and_one_that_awaits_lasts():
	for actor in [pat, add_thing("Kim", preload("bodies/built_in.tscn").instantiate())]:
		await finish(actor, "remember(sam)")
		# A rule with only atomic actions runs once, where any other would run again and again.
		var goal: MindGoal = actor.mind.add_goal("greet")
		await ticks(10)
		goal.drop()
		var start := world.get_time()
		same([await finish(actor, "do(walk(6))"), actor.said], ["succeeded", ["hello(sam)"]])
		near(world.get_time() - start, 0.14, 0.04)


func test_lists_convert_to_typed_and_packed_arrays():
	await finish(pat, "do(plot([1, 2], [[3, 4]], [5, 6], [oak]))")
	same(pat.got, [Vector2i(1, 2), [Vector2(3, 4)], PackedInt32Array([5, 6]), ["oak"]])


func test_several_coroutines_may_wait_on_one_act():
	same([await finish(pat, "do(juggle)"), pat.got], ["succeeded", ["low", "high"]])


func test_a_wait_for_a_signal_that_cannot_come_fails_the_action():
	var ball := add_thing("Ball")
	var goals := [pat.mind.add_goal("do(watch(ball))"), pat.mind.add_goal("do(slide)")]
	await ticks(4)
	ball.free()
	pat.rang.emit()
	await ticks(4)
	same(goals.map(func(goal): return goal.reason), ["gone", "gone"])


func test_a_wait_without_await_is_warned_of():
	expect("without `await`")
	await finish(pat, "do(hurry)")


func test_a_script_error_fails_the_action():
	# A release build does not notice such an error.
	if OS.is_debug_build():
		expect("missing")
		same(await finish(pat, "do(blunder)"), "failed(error)")
		same(await finish(pat, "do(blunder_later)"), "failed(error)")
