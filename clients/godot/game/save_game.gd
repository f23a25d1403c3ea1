class_name SaveGame
## A save is the minds, as [method MindWorld.save] gives them, and the [code]state[/code] of every node that has one.

const PATH := "user://village.save"
const VERSION := 1


static func exists() -> bool:
	return FileAccess.file_exists(PATH)


## Writes beside the old save and then replaces it, so that a failure leaves the old one whole.
static func write(game: Node) -> Error:
	var minds := MindWorld.of(game).save()
	if minds.is_empty():
		return FAILED
	var states := {}
	for node: Node in game.find_children("*", "", true, false):
		if "state" in node:
			states[str(game.get_path_to(node))] = node.state
	var file := FileAccess.open(PATH + ".new", FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var stored := file.store_var({version = VERSION, minds = minds, states = states})
	file.close()
	return DirAccess.rename_absolute(PATH + ".new", PATH) if stored else ERR_FILE_CANT_WRITE


static func read(game: Node) -> Error:
	var file := FileAccess.open(PATH, FileAccess.READ)
	if file == null:
		return FileAccess.get_open_error()
	var save: Variant = file.get_var()
	if not save is Dictionary or save.get("version") != VERSION:
		return ERR_FILE_UNRECOGNIZED
	var error := MindWorld.of(game).load(save.minds)
	if error != OK:
		return error
	# In the order of the tree, so the larder makes its items before they, or those who see them, get their states.
	for path: String in save.states:
		var node := game.get_node_or_null(path)
		if node != null:
			node.state = save.states[path]
	return OK
