class_name StreamedArea
extends Node3D
## A part of the world whose scene exists only while it is open. In between, its minds are parked.

signal opened
signal closed

@export var scene: PackedScene

## The instance of the scene, or null.
var content: Node3D
## While it is open, the nodes of its scene give their own states.
var state: Dictionary:
	get:
		return {is_open = content != null, minds = _minds.duplicate(), states = _states}
	set(value):
		_minds.assign(value.minds)
		_states = value.states
		# Those who were awake in the save get their minds from it, by name.
		if value.is_open and content == null:
			_add_content()
		elif not value.is_open and content != null:
			_free_content()

## The parked minds and the states of the scene's nodes, by path. Both are empty while it is open.
var _minds: Dictionary[String, PackedByteArray] = {}
var _states := {}


func open() -> void:
	_add_content()
	SaveGame.restore(content, _states)
	_states = {}


func close() -> void:
	for mind: Mind in content.find_children("*", "Mind"):
		var parked := MindWorld.of(self).park(mind)
		if not parked.is_empty():
			_minds[str(content.get_path_to(mind))] = parked
	_states = SaveGame.capture(content)
	_free_content()


func _add_content() -> void:
	content = scene.instantiate()
	for path: String in _minds:
		MindWorld.of(self).unpark(_minds[path], content.get_node(path))
	_minds.clear()
	add_child(content)
	opened.emit()


func _free_content() -> void:
	# It leaves the tree at once, so that a new one can have its path in the same frame.
	content.queue_free()
	remove_child(content)
	content = null
	closed.emit()
