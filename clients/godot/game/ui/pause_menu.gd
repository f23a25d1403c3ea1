extends CanvasLayer
## Pauses the game, and saves and loads it.

@onready var _status: Label = %Status


func _ready() -> void:
	%Resume.pressed.connect(_set_open.bind(false))
	%Save.pressed.connect(_save)
	%Load.pressed.connect(_load)
	%Quit.pressed.connect(get_tree().quit)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		_set_open(not visible)


func _set_open(open: bool) -> void:
	visible = open
	get_tree().paused = open
	if open:
		_status.text = "Paused"
		%Load.disabled = not SaveGame.exists()
		%Resume.grab_focus()


func _save() -> void:
	var error := SaveGame.write(owner)
	_status.text = "Saved" if error == OK else "Not saved: " + error_string(error)
	%Load.disabled = not SaveGame.exists()


func _load() -> void:
	var error := SaveGame.read(owner)
	if error == OK:
		_set_open(false)
	else:
		_status.text = "Not loaded: " + error_string(error)
