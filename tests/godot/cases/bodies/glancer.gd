extends "actor.gd"
## Notes the world time at which its sense is asked.

var looks := []
var _sense_every := 0.25


func _sense() -> Array:
	looks.append(mind.get_mind_world().get_time())
	return sees
