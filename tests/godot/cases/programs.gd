extends "case.gd"
## Programs on disk: their mistakes, and changes to them while the game runs.

const FOLDER := "res://changing"


func test_a_saved_program_changes_living_minds():
	_write("+!greet <- say(hello).\n+!do(A) <- A.")
	add_world({minds = FOLDER})
	var reloaded := []
	world.reloaded.connect(reloaded.append)
	var pat := add_actor()
	await finish(pat, "greet")
	var walk: MindGoal = pat.mind.add_goal("do(walk(100000000))")

	_write("+!greet <- say(welcome).\n+!do(A) <- A.")
	await until(func(): return reloaded == ["actor"])
	await finish(pat, "greet")
	same([pat.said, walk.outcome, pat.endings], [["hello", "welcome"], "", []])


func test_a_saved_mistake_is_reported_and_the_old_program_goes_on():
	_write("+!greet <- say(hello).")
	add_world({minds = FOLDER})
	var pat := add_actor()
	await finish(pat, "greet")
	var errors := Errors.new()
	OS.add_logger(errors)

	expect("keeps its old program")
	_write("\n+!greet <- say(welcome.")
	await until(func(): return "res://changing/actor.asl:2" in errors.text)
	OS.remove_logger(errors)
	await finish(pat, "greet")
	_write("+!greet <- say(mended).")
	await world.reloaded
	await finish(pat, "greet")
	same(pat.said, ["hello", "hello", "mended"])


func test_check_names_the_file_and_the_line():
	same(MindWorld.check("res://minds"), "")
	_write("\n\n+!greet <- .pritn(hello).")
	same("res://changing/actor.asl:3" in MindWorld.check(FOLDER), true)


func test_an_action_that_the_character_lacks_is_reported():
	_write("!greet.\n+!greet <- sya(hello).")
	add_world({minds = FOLDER})
	expect("`pat` was not spawned")
	add_actor()
	await ticks(3)


func test_a_mind_that_has_no_program_is_reported():
	expect("nobody")
	add_actor("Sam", {mind = "nobody"})
	same(await finish(add_actor(), "do(say(fine))"), "succeeded")


func _write(source: String) -> void:
	DirAccess.make_dir_absolute(FOLDER)
	FileAccess.open(FOLDER + "/actor.asl", FileAccess.WRITE).store_string(source)


class Errors:
	extends Logger

	var text := ""

	func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces) -> void:
		text += "%s:%d %s %s" % [file, line, code, rationale]
