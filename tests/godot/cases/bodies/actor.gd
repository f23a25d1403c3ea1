extends Node
## The body of minds/actor.asl. It notes what happens to it.

const CHANNELS := {walk = "legs", rest = ["legs", "mouth"], hum = "mouth"}
const OPEN := ["hum"]

var said := []
var endings := []
var steps := 0
var sees := []

@onready var mind: Mind = $Mind


func say(words: String) -> void:
	said.append(words)


func walk(act: MindAct, count: int) -> void:
	act.ended.connect(_on_ended)
	for step in count:
		if not await act.tick():
			return
		steps += 1


func rest(act: MindAct, seconds: float) -> void:
	await act.wait(seconds)


func hum(act: MindAct) -> void:
	act.ended.connect(_on_ended)


func _on_ended(outcome: String) -> void:
	endings.append(outcome)


func _sense() -> Array:
	return sees


func _query_key(_pattern: MindTerm) -> Array:
	return ["key(brass)", ["key", "iron"]]
