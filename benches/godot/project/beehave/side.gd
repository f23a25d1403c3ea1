extends "../side.gd"
## Each character has a tree of reactive selectors and sequences.

const Action := preload("action.gd")
const Condition := preload("condition.gd")


func new_character() -> Character:
	var tree := BeehaveTree.new()
	tree.add_child(_subtree(0))
	var character := Character.new()
	character.add_child(tree)
	return character


func _subtree(node: int) -> BeehaveNode:
	if node >= CHOOSERS:
		var action := Action.new()
		action.number = node
		return action
	var selector := SelectorReactiveComposite.new()
	for rule: int in GUARDS:
		var condition := Condition.new()
		condition.fact = guard(node, rule)
		var sequence := SequenceReactiveComposite.new()
		sequence.add_child(condition)
		sequence.add_child(_subtree(child(node, rule)))
		selector.add_child(sequence)
	selector.add_child(_subtree(child(node, GUARDS)))
	return selector
