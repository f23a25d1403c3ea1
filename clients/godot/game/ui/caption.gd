class_name Caption
extends PanelContainer
## The label over a character: its name and what it is doing, or for a moment, what it cries out.

## Seconds for which a cry is shown.
const CRY := 0.9
const WORDS := {
	move_to = "to the %s",
	run_to = "running to %s",
	run_from = "fleeing %s",
	wander = "searching",
	stroll = "strolling",
	look_around = "looking round",
	pick_up = "taking the %s",
	put_down = "putting the %s back",
	wield = "readying the %s",
	stow = "stowing the %s",
	eat = "eating",
	gobble = "eating",
	sleep = "asleep",
	water = "watering",
	weed = "weeding",
	chop = "chopping",
	hone = "honing the axe",
	grind = "grinding the axe",
	stack = "stacking logs",
	bark = "barking",
	wag = "wagging",
}

## How far above the character's feet it floats.
@export var height := 2.3
## Replaces some of [constant WORDS].
@export var own_words: Dictionary[String, String] = {}

var title := "":
	set(value):
		title = value
		$Row/Title.text = value

var _doing := ""
var _cry := ""
var _cry_left := 0.0
var _lift := 0.0

@onready var _label: Label = $Row/Doing


func _process(delta: float) -> void:
	_cry_left -= delta
	_label.text = _cry if _cry_left > 0.0 else _doing
	_label.visible = not _label.text.is_empty()
	self_modulate = Palette.YELLOW if _cry_left > 0.0 else Color.WHITE
	reset_size()
	var above := (get_parent() as Node3D).global_position + Vector3.UP * height
	var corner := get_viewport().get_camera_3d().unproject_position(above) - size * Vector2(0.5, 1.0)
	_lift = lerpf(_lift, _clearance(Rect2(corner, size)), 1.0 - exp(-14.0 * delta))
	position = (corner + Vector2.UP * _lift).round()


func describe(actions: Array) -> void:
	if actions.is_empty():
		_doing = ""
		return
	var action: MindTerm = actions[0]
	_doing = own_words.get(action.name, WORDS.get(action.name, action.name))
	if "%s" in _doing:
		var target: Variant = action.args[0]
		# Things are numbered, as in axe_2, and a point is a term.
		var noun: String = target.get_slice("_", 0) if target is String else "spot"
		_doing %= noun if "the" in _doing else "you" if noun == "player" else noun.capitalize()


func exclaim(words: String) -> void:
	_cry = words
	_cry_left = CRY


## How far up this caption must move to clear those that come before it.
func _clearance(wanted: Rect2) -> float:
	var earlier := get_tree().get_nodes_in_group(&"captions")
	earlier.resize(earlier.find(self))
	earlier.sort_custom(func(a: Caption, b: Caption) -> bool: return a.position.y > b.position.y)
	var placed := wanted
	for other: Caption in earlier:
		if placed.intersects(other.get_rect()):
			placed.position.y = other.position.y - size.y - 2.0
	return wanted.position.y - placed.position.y
