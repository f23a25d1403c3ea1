extends ConditionLeaf

const Character := preload("../character.gd")

var fact := 0


func tick(actor: Node, _blackboard: Blackboard) -> int:
	return SUCCESS if (actor as Character).holds(fact) else FAILURE
