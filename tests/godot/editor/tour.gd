@tool
extends EditorPlugin
## Uses Mindwire's part of the editor as a person would, and prints what it finds as `name: JSON`.

const Files := preload("res://addons/mindwire/editor/files.gd")
const LISTENING := "0A"


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await _until(func(): return EditorInterface.get_resource_filesystem().get_file_type("res://minds/actor.asl"))
	await _until(func(): return not EditorInterface.get_resource_filesystem().is_scanning())
	await get_tree().process_frame
	_read_and_write()
	await get_tree().process_frame
	await _debug()
	get_tree().quit()


func _read_and_write() -> void:
	_report("story", _kinds(_open("res://sample.story")))
	var text := _open("res://samples/sample.asl")
	_report("program", _kinds(text))
	text.insert_text("/* ", 0, 0)
	_report("commented", _kinds(text))
	FileAccess.open("res://samples/sample.asl", FileAccess.WRITE).store_string("\n+!greet <- .pritn(hello).")
	EditorInterface.get_resource_filesystem().update_file("res://samples/sample.asl")


func _debug() -> void:
	var tab: Control = EditorInterface.get_base_control().find_child("Minds", true, false)
	var explanation: RichTextLabel = tab.find_children("*", "RichTextLabel", true, false)[0]
	EditorInterface.play_custom_scene("res://addons/tour/watched.tscn")
	await _until(func(): return FileAccess.file_exists("res://pid") and tab._is_listening)
	tab._poll()
	_report("ports unseen", _ports())

	var node: Node = tab
	while node is Control:
		if node is EditorDock:
			node.make_visible()
		node.show()
		node = node.get_parent()
	await _until(func(): return "hum" in explanation.get_parsed_text())
	_report("ports seen", _ports())
	_report("explanation", explanation.get_parsed_text())
	_report("page", tab.page_url())

	EditorInterface.get_inspector().edit(RemoteNode.new_at("/root/Watched/Sam/Mind", self))
	await _until(func(): return explanation.get_parsed_text().begins_with("sam"))
	_report("followed", explanation.get_parsed_text())
	EditorInterface.get_inspector().edit(null)
	EditorInterface.stop_playing_scene()
	await _until(func(): return "Run a scene" in explanation.get_parsed_text())


func _open(path: String) -> CodeEdit:
	Files.open(path, 1)
	return EditorInterface.get_script_editor().get_current_editor().get_base_editor()


## Each token of the text, with its kind.
func _kinds(text: CodeEdit) -> Array:
	var tokens := []
	for line in text.get_line_count():
		var kinds: Dictionary = text.syntax_highlighter.kinds_in(line)
		assert(text.syntax_highlighter.get_line_syntax_highlighting(line).keys() == kinds.keys())
		var starts := kinds.keys() + [text.get_line(line).length()]
		for index in kinds.size():
			var token := text.get_line(line).substr(starts[index], starts[index + 1] - starts[index])
			tokens.append([token.strip_edges(), kinds[starts[index]]])
	return tokens


## How many TCP ports the game listens on.
func _ports() -> int:
	var folder := DirAccess.open("/proc/%s/fd" % FileAccess.get_file_as_string("res://pid"))
	var open := Array(folder.get_files()).map(folder.read_link)
	var count := 0
	for table in ["tcp", "tcp6"]:
		var file := FileAccess.open("/proc/net/" + table, FileAccess.READ)
		while file and not file.eof_reached():
			var fields := file.get_line().split(" ", false)
			count += int(fields and fields[3] == LISTENING and "socket:[%s]" % fields[9] in open)
	return count


func _until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


func _report(title: String, value) -> void:
	print("%s: %s" % [title, JSON.stringify(value)])


## What the inspector shows for a node of the Remote tree.
class RemoteNode:
	extends Node

	var path: NodePath

	static func new_at(at: NodePath, parent: Node) -> RemoteNode:
		var node := RemoteNode.new()
		node.path = at
		parent.add_child(node)
		return node

	func _get(property: StringName):
		if property == &"Node/path":
			return path
		return null
