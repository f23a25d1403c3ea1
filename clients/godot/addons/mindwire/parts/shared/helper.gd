extends Node
## The logic of a part, which a 2D or 3D class keeps as an internal child. The exported settings stay on that class.
##
## A helper starts each action, and its part does the waiting.

const Space := preload("space.gd")

## The node that the user added.
var part: Node
## The part's parent: the character, or the object.
var host: Node
## The [Mind] beside the part, if there is one.
var mind: Mind:
	get:
		if not is_instance_valid(mind):
			mind = mind_of(host)
		return mind


static func mind_of(character: Node) -> Mind:
	if character != null:
		for child: Node in character.get_children():
			if child is Mind:
				return child
	return null


## What is wrong with where a part stands in its scene.
static func warnings(of: Node, parent_class: String, needs_mind: bool) -> PackedStringArray:
	var found := PackedStringArray()
	var parent := of.get_parent()
	if parent == null or not parent.is_class(parent_class):
		found.append("This node only works as a child of a %s." % parent_class)
	elif needs_mind and mind_of(parent) == null:
		found.append("This node does nothing without a Mind beside it.")
	return found


func _init(of: Node) -> void:
	part = of
	of.add_child(self, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		host = part.get_parent()


## Whether the game is running, and the part has a parent that it can work with.
func is_live() -> bool:
	return not Engine.is_editor_hint() and Space.is_spatial(part.get_parent())


## How a saved state refers to a node.
func path_to(node: Variant) -> String:
	return str(node.get_path()) if is_instance_valid(node) and node.is_inside_tree() else ""


func node_at(path: String) -> Node:
	return get_node_or_null(path) if path else null
