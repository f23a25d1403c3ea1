class_name Plant
extends Node3D
## A rose or a bean, which dries out and is overgrown. Every gardener knows its state, wherever they are.

const DRYING := 0.016
const WEED_GROWTH := 0.008
const WILTED := Color("a9a548")

@export var crop := "rose"
@export var water := 0.0:
	set(value):
		water = maxf(value, 0.0)
		_publish()
@export var weeds := 0.7:
	set(value):
		weeds = minf(value, 1.0)
		_publish()

var state: Dictionary:
	get:
		return {water = water, weeds = weeds}
	set(value):
		water = value.water
		weeds = value.weeds

var _percepts: Array = []

@onready var _model: Model = $Model
@onready var _weeds: Model = $Weeds


func _ready() -> void:
	_publish()


func _exit_tree() -> void:
	var world := MindWorld.of(self)
	if world != null:
		world.perceive(name, [])


func _physics_process(delta: float) -> void:
	water -= DRYING * delta
	weeds += WEED_GROWTH * delta
	_weeds.scale = Vector3.ONE * maxf(weeds * weeds, 0.01)


func _publish() -> void:
	if not is_node_ready():
		return
	var percepts := []
	if water == 0.0:
		percepts.append(["dry", self, crop])
	if weeds == 1.0:
		percepts.append(["weedy", self, crop])
	if percepts != _percepts:
		_percepts = percepts
		MindWorld.of(self).perceive(name, percepts)
		_model.colour = WILTED if water == 0.0 else Palette.LEAF
