class_name Clock
extends Node
## The time of day, which everybody perceives as [code]hour(H)[/code] and [code]daylight[/code].

const DAWN := 5
const DUSK := 21

## Seconds in a day.
@export var day_length := 240.0
@export_range(0.0, 24.0) var hour := 8.0

var state: Dictionary:
	get:
		return {hour = hour}
	set(value):
		hour = value.hour
		_publish()

var _published := -1


func _ready() -> void:
	_publish()


func _physics_process(delta: float) -> void:
	hour = fmod(hour + delta * 24.0 / day_length, 24.0)
	_publish()


func _publish() -> void:
	if int(hour) == _published:
		return
	_published = int(hour)
	var percepts := [["hour", _published]]
	if hour >= DAWN and hour < DUSK:
		percepts.append(["daylight"])
	MindWorld.of(self).perceive("clock", percepts)
