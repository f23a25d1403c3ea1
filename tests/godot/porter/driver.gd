extends SceneTree
## Plays the shared cases of tests/clients. The user argument is a server's URL or a folder of minds.

const Porter := preload("porter.gd")
const TICK := 0.05

var world := MindWorld.new()
var porter: Porter
var mind: Mind
var is_refused := false


func _initialize() -> void:
	var place := OS.get_cmdline_user_args()[0]
	world.set("server" if "://" in place else "minds", place)
	world.world_id = "hotel"
	world.lockstep = true
	world.trace = true
	world.hot_reload = false
	world.traced.connect(_print_line)
	world.message_received.connect(func(sender, receiver, _kind, content): prints("message", sender, receiver, content))
	world.problem.connect(func(problem): is_refused = is_refused or "refused" in problem)
	await process_frame
	root.add_child(world)
	world.set_physics_process(false)
	while true:
		var line := OS.read_string_from_stdin().strip_edges()
		if line.is_empty():
			break
		var command := line.get_slice(" ", 0)
		_obey(command, line.trim_prefix(command).strip_edges())
	quit()


func _obey(command: String, rest: String) -> void:
	match command:
		"spawn":
			_spawn(rest if rest else "porter")
		"despawn":
			porter.free()
		"goal":
			mind.add_goal(rest)
		"drop":
			mind.drop_goals(rest)
		"see":
			porter.sees.append(rest)
		"blind":
			porter.sees = []
		"world":
			world.perceive("claims", [rest] if rest else [])
		"face":
			_show_face()
		"event":
			mind.event(rest)
		"send":
			mind.send(rest)
		"ticks":
			for tick in rest.to_int():
				_tick()
		"save":
			FileAccess.open(rest, FileAccess.WRITE).store_buffer(world.save())
		"load":
			world.load(FileAccess.get_file_as_bytes(rest))
		"possess":
			mind.possess()
		"release":
			mind.release()
		"ask":
			_show_solutions(mind.ask(rest))
		"park":
			FileAccess.open(rest, FileAccess.WRITE).store_buffer(world.park(mind))
		"unpark":
			_unpark(FileAccess.get_file_as_bytes(rest))
		"forever":
			while not is_refused:
				_tick()
			print("refused")
		_:
			push_error("there is no command `%s`" % command)


func _spawn(kind: String) -> void:
	porter = Porter.new()
	porter.name = "Pat"
	mind = Mind.new()
	mind.mind = kind
	porter.add_child(mind)
	root.add_child(porter)


func _unpark(parked: PackedByteArray) -> void:
	var former := porter
	_spawn("")
	world.unpark(parked, mind)
	if former != null:
		porter.sees = former.sees
		former.free()


func _show_solutions(solutions: Array[Dictionary]) -> void:
	prints("found", solutions.size())
	for solution in solutions:
		var words := solution.keys().map(func(variable): return "%s=%s" % [variable, solution[variable]])
		words.sort()
		print(" ".join(["found"] + words))


func _show_face() -> void:
	var words := ["face"]
	for emotion: String in mind.get_emotions():
		words.append("%s=%.3f" % [emotion, mind.emotion(emotion)])
	print(" ".join(words + ["grudge(bob)", "grudge('Old Ann')"].filter(mind.feels)))


func _tick() -> void:
	while not is_refused and not world.step(TICK):
		pass


func _print_line(line: Dictionary) -> void:
	var words := [line.tick, line.agent, line.kind]
	for field in line:
		if field not in ["tick", "agent", "kind"]:
			words.append("%s=%s" % [field, line[field]])
	print(" ".join(words.map(str)))
