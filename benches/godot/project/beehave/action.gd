extends ActionLeaf

const Character := preload("../character.gd")

var number := 0


func before_run(actor: Node, _blackboard: Blackboard) -> void:
	(actor as Character).start(number)


func tick(_actor: Node, _blackboard: Blackboard) -> int:
	return RUNNING


func interrupt(actor: Node, _blackboard: Blackboard) -> void:
	(actor as Character).stop(number)
