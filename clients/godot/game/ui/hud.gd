extends CanvasLayer
## The clock and the list of keys.

@export var clock: Clock

@onready var _time: Label = %Time


func _process(_delta: float) -> void:
	_time.text = "%02d:%d0" % [int(clock.hour), int(fmod(clock.hour, 1.0) * 6.0)]
