class_name Woodpile
extends Node3D
## Shows the logs that have been stacked, as far as they fit.

const ROWS: Array[int] = [5, 4, 5, 4, 3, 2]

@export var logs := 7:
	set(value):
		logs = value
		if is_node_ready():
			_pile_up()

var state: Dictionary:
	get:
		return {logs = logs}
	set(value):
		logs = value.logs

var _pile: MeshInstance3D


func _ready() -> void:
	_pile_up()


func _pile_up() -> void:
	var sculpt := Sculpt.new()
	var left := logs
	for row: int in ROWS.size():
		for column: int in mini(ROWS[row], left):
			sculpt.frame.origin = Vector3((column - (ROWS[row] - 1) / 2.0) * 0.34, 0.26 + row * 0.29, 0.0)
			Goods.timber(sculpt, sculpt.vary(Palette.WOOD.darkened(0.2), 0.15))
		left -= ROWS[row]
	if _pile != null:
		_pile.queue_free()
	_pile = sculpt.attach_to(self)
