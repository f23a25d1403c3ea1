class_name Villager
extends Character
## The body for villager.asl. Walking, seeing and handling come from the parts, and the trades are written here.

const CHANNELS := {
	say = "mouth",
	sleep = "legs",
	eat = ["legs", "hands", "mouth"],
	water = ["legs", "hands"],
	weed = ["legs", "hands"],
	chop = ["legs", "hands"],
	hone = "hands",
	grind = ["legs", "hands"],
	stack = ["legs", "hands"],
}
const OPEN := ["sleep"]
## What must be in hand for each action.
const TOOLS := {water = "can", weed = "hoe", chop = "axe", hone = "whetstone", grind = "axe"}
const FULL_LOAD := 3

## The tree that this villager is heading for or chopping. The others leave it alone.
var own_tree: TimberTree
var logs := 0:
	set(value):
		logs = value
		_person.logs = value
var state: Dictionary:
	get:
		return {logs = logs}
	set(value):
		logs = value.logs
		_sense_work()

@onready var _mover: MindMover3D = $Mover
@onready var _hands: MindHands3D = $Hands
@onready var _sight: MindSight3D = $Sight
@onready var _person: PersonFigure = $Figure


func _ready() -> void:
	super()
	_hands.grips = _person.grips
	_hands.bag = _person.back
	_sight.looked.connect(_sense_work)
	mind.action_started.connect(_note_own_tree)


func _process(_delta: float) -> void:
	_person.held = _hands.in_hand.size()
	_person.rotation.y = _sight.rotation.y


func say(words: String) -> void:
	caption.exclaim(words)


func sleep(act: MindAct) -> void:
	_go_indoors(true)
	act.ended.connect(_go_indoors.bind(false).unbind(1))


func eat(act: MindAct, meal: Item) -> void:
	if await _work(act, meal, 3.0):
		meal.use_up()


func water(act: MindAct, plant: Plant) -> void:
	if await _work(act, plant, 2.0):
		plant.water = 1.0


func weed(act: MindAct, plant: Plant) -> void:
	if await _work(act, plant, 3.0):
		plant.weeds = 0.0


func chop(act: MindAct, tree: TimberTree) -> void:
	if await _work(act, tree, 3.0):
		tree.wood = maxf(tree.wood - 1.0, 0.0)
		logs += 1
		_in_hand("axe").wear += 1
		_sense_work()


func hone(act: MindAct, axe: Item) -> void:
	if await _work(act, axe, 2.0):
		axe.wear = 0
		_sense_work()


func grind(act: MindAct, grindstone: Node3D) -> void:
	if await _work(act, grindstone, 4.0):
		_in_hand("axe").wear = 0
		_sense_work()


func stack(act: MindAct, woodpile: Woodpile) -> void:
	if await _work(act, woodpile, 2.0):
		woodpile.logs += logs
		logs = 0
		_sense_work()


func _obstacle(verb: String, target: Node3D) -> String:
	if verb in TOOLS and _in_hand(TOOLS[verb]) == null:
		return "no_tool"
	if verb == "eat" and target not in _hands.carried:
		return "not_carried"
	if verb == "chop" and _in_hand("axe").is_blunt():
		return "blunt"
	if verb == "chop" and not target.is_standing():
		return "felled"
	return super(verb, target)


func _in_hand(kind: String) -> Item:
	for item: Item in _hands.in_hand:
		if item.kind == kind:
			return item
	return null


func _go_indoors(indoors: bool) -> void:
	_person.visible = not indoors
	_mover.avoidance_enabled = not indoors


func _note_own_tree(action: MindTerm) -> void:
	var target: Variant = action.args[0] if action.name in ["move_to", "chop"] else null
	own_tree = mind.get_mind_world().node_named(target) as TimberTree if target is String else null
	if own_tree != null:
		get_tree().call_group(&"villagers", &"_sense_work")


func _is_anothers(tree: TimberTree) -> bool:
	var villagers := get_tree().get_nodes_in_group(&"villagers")
	return villagers.any(func(other: Villager) -> bool: return other != self and other.own_tree == tree)


## What the parts do not know of: standing trees, a blunt axe and a full load.
func _sense_work() -> void:
	var percepts := []
	for node: Node3D in _sight.seen:
		if node is TimberTree and node.is_standing() and not _is_anothers(node):
			percepts.append(["tree", node, roundi(global_position.distance_to(node.global_position))])
	for item: Item in _hands.carried:
		if item.is_blunt():
			percepts.append(["blunt", item])
	if logs >= FULL_LOAD:
		percepts.append("laden")
	mind.perceive("work", percepts)
