class_name Player
extends CharacterBody3D
## The player. It has hands and is seen and smelt like anybody else, but has no mind.

const SPEED := 4.0
const TURN_RATE := 12.0
## How far the player's bark carries.
const EARSHOT := 6.0
## Seconds for which a bark or a reach is shown.
const GESTURE := 0.4

@export var larder: Larder
## Where the player may walk.
@export var bounds := Rect2(-15, -9, 30, 17)

## The middle of the area, from which [member bounds] count.
var centre := Vector3.ZERO
## In a cutscene, the keys do nothing.
var is_held := false
var state: Dictionary:
	get:
		return {transform = transform}
	set(value):
		transform = value.transform

@onready var _hands: MindHands3D = $Hands
@onready var _figure: PersonFigure = $Figure
@onready var _caption: Caption = $Caption


func _ready() -> void:
	_hands.grips = _figure.grips
	_caption.title = "You"


func _physics_process(delta: float) -> void:
	var wish := Vector2.ZERO if is_held else Input.get_vector(&"walk_left", &"walk_right", &"walk_up", &"walk_down")
	velocity = Vector3(wish.x, 0.0, wish.y) * SPEED
	if wish:
		rotation.y = rotate_toward(rotation.y, atan2(-wish.x, -wish.y), TURN_RATE * delta)
		move_and_slide()
		var inside := Vector2(position.x - centre.x, position.z - centre.z).clamp(bounds.position, bounds.end)
		position = centre + Vector3(inside.x, 0.0, inside.y)
	_figure.held = _hands.in_hand.size()
	if _figure.pose_time > GESTURE:
		_figure.pose = &""


func _unhandled_input(event: InputEvent) -> void:
	if is_held:
		return
	if event.is_action_pressed(&"bark"):
		_bark()
	elif event.is_action_pressed(&"feed"):
		_figure.pose = &"put_down"
		larder.add("food", global_position - global_basis.z * 0.6)
	elif event.is_action_pressed(&"take"):
		_figure.pose = &"pick_up"
		_take_or_drop()


func put_down() -> void:
	for item: Item in _hands.carried:
		item.object.put_down()


func _bark() -> void:
	_figure.pose = &"bark"
	_caption.exclaim("Woof!")
	for dog: Dog in get_tree().get_nodes_in_group(&"dogs"):
		if dog.global_position.distance_to(global_position) <= EARSHOT:
			dog.mind.event(["barked_at", self])


## Takes the nearest item within reach, even out of somebody's hand.
func _take_or_drop() -> void:
	if _hands.carried:
		put_down()
		return
	var nearest: Item = null
	for item: Item in get_tree().get_nodes_in_group(&"items"):
		var within_reach := item.object.portable and item.object.gap_to(global_position) <= _hands.reach
		if within_reach and (nearest == null or _distance_to(item) < _distance_to(nearest)):
			nearest = item
	if nearest != null:
		nearest.object.give_to(self)


func _distance_to(item: Item) -> float:
	return global_position.distance_to(item.global_position)
