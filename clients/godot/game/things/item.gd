class_name Item
extends Node3D
## A tool, a meal or dog food. Its [MindObject3D] says what it is to a mind.

## The uses after which an axe is blunt, or food is eaten up. With 0 it never wears.
@export var uses := 0
## The height on the model at which a hand holds it.
@export var grip := 0.0
## Whether it topples when it is dropped on the ground.
@export var is_long := false

var wear := 0:
	set(value):
		wear = value
		if kind == "food":
			_model.scale = Vector3.ONE * (1.0 - wear * 0.15)
			if wear >= uses:
				use_up()
var kind: String:
	get:
		return object.classes[0]
var state: Dictionary:
	get:
		return {wear = wear}
	set(value):
		wear = value.wear

@onready var object: MindObject3D = $Object
@onready var _model: Model = $Model


func _ready() -> void:
	add_to_group(&"items")


func _process(_delta: float) -> void:
	var toppled := is_long and object.holder == null and object.lies_in == null
	_model.rotation.z = PI / 2.0 if toppled else 0.0
	_model.position = Vector3(0.5, 0.06, 0) if toppled else Vector3.DOWN * (grip if object.holder else 0.0)


## Leaves the tree at once, so that minds miss it in the same tick in which the eating ends.
func use_up() -> void:
	# Two dogs may finish it in one tick.
	if is_inside_tree():
		get_parent().remove_child(self)
		queue_free()


func is_blunt() -> bool:
	return kind == "axe" and wear >= uses
