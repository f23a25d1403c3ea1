extends Node
## The body of tests/clients/minds/porter.asl.

const CHANNELS := {walk = "legs", open = "hands", hum = "mouth"}
const OPEN := ["hum"]

var sees := []


func walk(act: MindAct, ticks: int) -> void:
	for step in ticks:
		if not await act.tick():
			return


func open(act: MindAct, _door) -> void:
	if await act.tick():
		act.fail("locked")


func hum() -> void:
	pass


func say(_words) -> void:
	pass


func _sense() -> Array:
	return sees


func _query_key(_pattern: MindTerm) -> Array:
	return ["key(brass)", "key(iron)"]
