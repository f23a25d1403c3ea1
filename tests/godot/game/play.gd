extends SceneTree
## Plays the game as a player would, with keys and buttons. Arguments: the name of a case_*, and a file for its notes.
## The game writes the trace itself, and the notes say at which tick the player did what.

var game: Node
var tick := 0
var notes := {}


func _initialize() -> void:
	game = load("res://game/main.tscn").instantiate()
	root.add_child(game)
	game.get_node("MindWorld").ticked.connect(func(_delta: float) -> void: tick += 1)
	await process_frame
	if OS.get_cmdline_user_args()[0] in ["night", "save", "talk", "farm", "farm_saves"]:
		# Animation takes half of the time, and the other cases cover it.
		game.propagate_call("set_process", [false])
	await call("case_" + OS.get_cmdline_user_args()[0])
	FileAccess.open(OS.get_cmdline_user_args()[1], FileAccess.WRITE).store_string(JSON.stringify(notes))
	quit()


func case_disturb() -> void:
	var player: Node3D = game.get_node("Player")
	var start := player.position
	await _press(KEY_S, 20)
	notes.walked = player.position.z - start.z
	await _go_to("Pip")
	await _press(KEY_SPACE)
	await _press(KEY_SPACE)
	await _until(_is_doing.bind("Pip", "run_from"))
	await _go_to("Biscuit")
	await _press(KEY_F)
	notes.dropped = game.get_node("Larder").get_child(-1).name
	await _until(_is_doing.bind("Ulf", "chop"))
	var axe: Node3D = game.get_node("Ulf/Hands").in_hand[0]
	player.position = axe.global_position * Vector3(1, 0, 1)
	await _press(KEY_E)
	notes.stolen = axe.object.holder == player
	notes.axe = game.get_node("MindWorld").name_of(axe)
	notes.stolen_at = tick
	await _frames(60)
	player.position = Vector3(5, 0, 0)
	await _press(KEY_E)
	notes.put_down = axe.object.holder == null and axe.object.lies_in == null
	player.position = Vector3(0, 0, 8)
	await _until(_is_doing.bind("Ulf", "chop"))
	await _frames(200)


func case_save() -> void:
	await _until(_is_doing.bind("Ulf", "chop"))
	await _frames(30)
	await _press(KEY_ESCAPE)
	notes.paused_at = tick
	await _frames(10)
	await _click("Save")
	notes.status = game.get_node("PauseMenu/%Status").text
	notes.saved_at = tick
	notes.saved = _picture()
	await _press(KEY_ESCAPE)
	await _frames(240)
	notes.later = _picture()
	await case_load()


func case_load() -> void:
	await _press(KEY_ESCAPE)
	game.get_node("PauseMenu/%Load").pressed.emit()
	notes.loaded = _picture()
	notes.after_load = []
	game.get_node("MindWorld").traced.connect(notes.after_load.append)
	await _frames(200)


func case_night() -> void:
	Engine.time_scale = 3.0
	await _until(_is_doing.bind("Ulf", "chop"))
	game.get_node("Clock").hour = 21.0
	for who: String in ["Mia", "Kit", "Ulf", "Bo", "Otto"]:
		await _until(_is_doing.bind(who, "sleep"))
	notes.astray = []
	for item: Node3D in get_nodes_in_group("items"):
		if item.object.portable and item.object.lies_in == null:
			notes.astray.append(item.name)
	game.get_node("Clock").hour = 5.0
	await _frames(10)
	notes.is_up = game.get_node("Ulf/Figure").visible


func case_talk() -> void:
	await _until(_is_doing.bind("Mia", "water"))
	var mia: Node3D = game.get_node("Mia")
	var start := mia.position
	game.get_node("Player").position = start + Vector3(2.6, 0, 0)
	await _press(KEY_T, 150)
	notes.moved = mia.position.distance_to(start)
	notes.line = game.get_node("Cutscene/%Line").text
	SaveGame.write(game)
	await _until(func() -> bool: return not game.get_node("Cutscene").visible)
	await _frames(5)
	SaveGame.read(game)
	notes.loaded = [game.get_node("Cutscene").visible, game.get_node("Cutscene/%Line").text, mia.mind.is_possessed()]
	game.get_node("MindWorld").traced.connect(notes.get_or_add("after_load", []).append)
	await _until(_is_doing.bind("Mia", "water"))
	await _frames(125)


func case_farm() -> void:
	var world: MindWorld = game.get_node("MindWorld")
	await _pass_through("Gate")
	await _until(_is_doing.bind("FarmArea/Farm/Ada", "water"))
	notes.hunger = [world.find_mind("ada").emotion("hunger")]
	await _pass_through("FarmArea/Farm/Gate")
	notes.while_away = [game.has_node("FarmArea/Farm"), world.find_mind("ada") != null]
	await _frames(240)
	SaveGame.write(game)
	await _pass_through("Gate")
	await _frames(130)
	notes.hunger.append(world.find_mind("ada").emotion("hunger"))
	DirAccess.copy_absolute(SaveGame.PATH, "user://away.save")
	SaveGame.write(game)
	notes.saved = _farm_picture()
	DirAccess.copy_absolute(SaveGame.PATH, "user://there.save")
	await _until(_is_doing.bind("FarmArea/Farm/Ada", "move_to"))
	SaveGame.write(game)
	DirAccess.copy_absolute(SaveGame.PATH, "user://walking.save")


## Goes on from the saves of the case above: with the farm open and parked by turns.
func case_farm_saves() -> void:
	var world: MindWorld = game.get_node("MindWorld")
	await _frames(5)
	for save: String in ["walking", "away", "there", "away"]:
		DirAccess.copy_absolute("user://%s.save" % save, SaveGame.PATH)
		SaveGame.read(game)
		notes.get_or_add("is_open", []).append(game.has_node("FarmArea/Farm"))
		if save == "there":
			notes.loaded = _farm_picture()
		await _frames(5)
	world.traced.connect(notes.get_or_add("after_load", []).append)
	await _pass_through("Gate")
	await _frames(130)


func _farm_picture() -> Array:
	var ada: Node3D = game.get_node("FarmArea/Farm/Ada")
	var hunger: float = ada.mind.ask("emotion(hunger, Level)")[0].Level
	return [str(ada.global_position), str(ada.get_node("Hands").in_hand[0].name), hunger]


func _pass_through(gate: String) -> void:
	game.get_node("Player").position = game.get_node(gate).global_position
	await _frames(2)


## What a player can see of the game's state.
func _picture() -> Dictionary:
	var picture := {hour = game.get_node("Clock").hour}
	for who: Node in game.find_children("*", "CharacterBody3D", false):
		picture[who.name] = str(who.position)
	for item: Node3D in get_nodes_in_group("items"):
		var holder: Node = item.object.holder
		picture[item.name] = [item.wear, str(holder.name) if holder else str(item.global_position.snappedf(0.01))]
	return picture


func _is_doing(who: String, action: String) -> bool:
	return game.get_node(who + "/Mind").get_actions().any(func(term: MindTerm) -> bool: return term.name == action)


func _go_to(who: String) -> void:
	game.get_node("Player").position = game.get_node(who).position + Vector3(0, 0, 0.8)
	await _frames(1)


func _press(key: Key, frames := 1) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = pressed
		Input.parse_input_event(event)
		await _frames(frames if pressed else 2)


func _click(button: String) -> void:
	game.get_node("PauseMenu/%" + button).grab_focus()
	await _press(KEY_ENTER)


func _frames(count: int) -> void:
	for frame: int in count:
		await process_frame


func _until(condition: Callable) -> void:
	for frame: int in 60 * 60:
		if condition.call():
			return
		await process_frame
	push_error("Waited in vain for %s" % [condition.get_bound_arguments()])
