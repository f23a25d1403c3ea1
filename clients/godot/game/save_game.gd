class_name SaveGame
## A save is the minds, as [method MindWorld.save] gives them, and the [code]state[/code] of every node that has one.

const PATH := "user://village.save"
const VERSION := 2


static func exists() -> bool:
	return FileAccess.file_exists(PATH)


## Writes beside the old save and then replaces it, so that a failure leaves the old one whole.
static func write(game: Node) -> Error:
	var minds := MindWorld.of(game).save()
	if minds.is_empty():
		return FAILED
	var file := FileAccess.open(PATH + ".new", FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var stored := file.store_var({version = VERSION, minds = minds, states = capture(game)})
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
	restore(game, save.states)
	return OK


## The states of the nodes below one, by path.
static func capture(root: Node) -> Dictionary:
	var states := {}
	for node: Node in root.find_children("*", "", true, false):
		if "state" in node:
			states[str(root.get_path_to(node))] = node.state
	return states


## It goes in the order of the tree, so the larder makes its items before they, or those who see them, get their states.
static func restore(root: Node, states: Dictionary) -> void:
	for path: String in states:
		var node := root.get_node_or_null(path)
		if node != null:
			node.state = states[path]
