class_name Cutscene
extends CanvasLayer
## A talk with a villager, whom the game takes out of any job and then hands back.

## How near a villager must be to be hailed, and how near they come.
const EARSHOT := 6.0
const GAP := 1.7
const SPEED := 3.0
const TURN_RATE := 8.0
## Seconds for each line.
const LINE := 2.2

@export var player: Player
@export var camera: FollowCamera

## Whom the game has possessed, or null.
var villager: Villager
var state: Dictionary:
	get:
		return {villager = str(get_path_to(villager)) if villager else "", lines = _lines, time = _time}
	set(value):
		if villager != null:
			_end()
		if value.villager:
			_begin(get_node(value.villager), value.lines, value.time)

var _lines := PackedStringArray()
var _time := 0.0

@onready var _line: Label = %Line


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_action_pressed(&"talk") or villager != null:
		return
	var near := get_tree().get_nodes_in_group(&"villagers").filter(
		func(other: Villager) -> bool: return other.figure.visible and _distance_to(other) <= EARSHOT
	)
	near.sort_custom(func(a: Villager, b: Villager) -> bool: return _distance_to(a) < _distance_to(b))
	if near:
		_begin(near[0], _lines_with(near[0]), 0.0)


func _physics_process(delta: float) -> void:
	if villager == null:
		return
	_time += delta
	if _time >= _lines.size() * LINE:
		_end()
		return
	_line.text = _lines[int(_time / LINE)]
	_turn(player, villager, delta)
	_turn(villager, player, delta)
	var is_far := _distance_to(villager) > GAP and _time < LINE
	villager.velocity = villager.global_position.direction_to(player.global_position) * (SPEED if is_far else 0.0)
	villager.move_and_slide()


## The villager's answers come from what the mind believes.
func _lines_with(other: Villager) -> PackedStringArray:
	var crops := other.mind.ask("tends(Crop)")
	var news := "These %ss drink more than I do." % crops[0].Crop if crops else "These trees won't fell themselves."
	var farewell := "And I am starving!" if other.mind.ask("hungry") else "Back to it!"
	return [
		"You: %s! How goes the work?" % other.name, "%s: %s" % [other.name, news], "%s: %s" % [other.name, farewell]
	]


func _begin(other: Villager, lines: PackedStringArray, time: float) -> void:
	villager = other
	_lines = lines
	_time = time
	_line.text = _lines[int(_time / LINE)]
	villager.mind.possess()
	_show(true)


func _end() -> void:
	# A load may have freed the villager's area.
	if is_instance_valid(villager):
		villager.velocity = Vector3.ZERO
		villager.mind.release()
	villager = null
	_show(false)


func _show(is_on: bool) -> void:
	visible = is_on
	get_tree().set_group(&"captions", "visible", not is_on)
	camera.guest = villager
	player.is_held = is_on


func _turn(body: Node3D, towards: Node3D, delta: float) -> void:
	var away := body.global_position - towards.global_position
	body.rotation.y = rotate_toward(body.rotation.y, atan2(away.x, away.z), TURN_RATE * delta)


func _distance_to(other: Node3D) -> float:
	return player.global_position.distance_to(other.global_position)
