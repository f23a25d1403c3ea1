extends "actor.gd"
## Takes control of minds from within its actions and its sense.

signal signalled

var parked := PackedByteArray()
## Called in the next sense.
var on_sense := Callable()


func freeze() -> void:
	mind.possess()


func leave() -> void:
	parked = mind.get_mind_world().park(mind)


func ponder(act: MindAct) -> void:
	say(str(mind.ask("memory(Number)")[0].Number))
	if await act.tick() and parked.is_empty():
		leave()


func arrive(act: MindAct) -> void:
	if await act.tick():
		say("here")
		mind.possess()


func await_signal(act: MindAct) -> void:
	await act.until(signalled)


func _sense() -> Array:
	var once := on_sense
	on_sense = Callable()
	if once.is_valid():
		once.call()
	return sees
