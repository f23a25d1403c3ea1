@tool
class_name Model
extends Node3D
## Shows one of the models that the scripts of this folder sculpt, in the editor too.

## The name of a function of [Buildings], [Furniture], [Flora] or [Goods].
@export var model := &"":
	set(value):
		model = value
		_build()
## The model's main colour.
@export var colour := Color.WHITE:
	set(value):
		colour = value
		_build()

var _instance: MeshInstance3D


func _ready() -> void:
	_build()


func _build() -> void:
	if not is_inside_tree():
		return
	if _instance != null:
		_instance.free()
	var sculpt := Sculpt.new(hash([model, colour]))
	for shelf: Script in [Buildings, Furniture, Flora, Goods]:
		if shelf.has_method(model):
			shelf.call(model, sculpt, colour)
	_instance = sculpt.attach_to(self)
