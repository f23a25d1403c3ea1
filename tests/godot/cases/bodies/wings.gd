extends Node

const CHANNELS := {fly = "legs"}

var flights := 0


func fly(act: MindAct) -> void:
	await act.tick()
	flights += 1


func say(_words) -> void:
	push_error("the character's own method should have won")
