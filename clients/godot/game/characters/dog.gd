class_name Dog
extends Character
## The body for dog.asl and village_dog.asl. Its nose is a [MindSight3D] that sends [code]smell(Obj, Class)[/code].

const CHANNELS := {
	eat = ["legs", "mouth"],
	gobble = ["legs", "mouth"],
	bark = ["legs", "mouth"],
	sleep = "legs",
	wag = "tail",
}
const OPEN := ["sleep", "wag"]
## How far a bark carries.
const EARSHOT := 9.0

@onready var _nose: MindSight3D = $Nose


func eat(act: MindAct, food: Item) -> void:
	if await _work(act, food, 0.9):
		food.wear += 1


func gobble(act: MindAct, food: Item) -> void:
	if await _work(act, food, 2.0):
		food.use_up()


func bark(act: MindAct, other: Node3D) -> void:
	caption.exclaim("Woof!")
	if await _work(act, other, 0.6, EARSHOT) and other is Dog:
		other.mind.event(["barked_at", self])


func sleep() -> void:
	pass


func wag(act: MindAct) -> void:
	_set_wagging(true)
	act.ended.connect(_set_wagging.bind(false).unbind(1))


func _set_wagging(wagging: bool) -> void:
	(figure as DogFigure).wagging = wagging


## Answers [code].sense(scent(Food, Distance))[/code], nearest first.
func _query_scent(_pattern: MindTerm) -> Array:
	var scents := []
	for node: Node3D in _nose.seen:
		if node is Item and node.kind == "food":
			scents.append(["scent", node, roundi(global_position.distance_to(node.global_position))])
	return scents
