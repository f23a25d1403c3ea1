extends Node
## The parent of a side's characters. As it stands, it is the scene with no AI.
##
## The decisions are those of benches/src/reacting. Nodes are numbered level by level from the root, 0. The first 21
## choose, each by three rules with a guard and one without, and the 64 after them act.

const Character := preload("character.gd")

const CHOOSERS := 21
const GUARDS := 3

var facts := 0


func prepare(fact_count: int) -> void:
	facts = fact_count


func new_character() -> Character:
	return Character.new()


func child(node: int, rule: int) -> int:
	return node * 4 + 1 + rule


## Either each guard has a fact of its own, or the nodes of a level share three.
func guard(node: int, rule: int) -> int:
	var level := int(node >= 1) + int(node >= 5)
	return GUARDS * (node if facts == CHOOSERS * GUARDS else level) + rule
