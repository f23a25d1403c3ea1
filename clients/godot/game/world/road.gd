extends Node
## Takes the player from the village's gate to the farm's, and back.

@export var player: Player
@export var camera: FollowCamera
@export var gate: Gate
@export var larder: Larder
@export var farm: StreamedArea


func _ready() -> void:
	farm.opened.connect(func() -> void: _stay_at(farm.position, farm.content.get_node("Larder")))
	farm.closed.connect(_stay_at.bind(Vector3.ZERO, larder))


func _physics_process(_delta: float) -> void:
	if farm.content == null and gate.is_reached_by(player):
		player.put_down()
		farm.open()
		_arrive_by(farm.content.get_node("Gate"))
	elif farm.content != null and (farm.content.get_node("Gate") as Gate).is_reached_by(player):
		player.put_down()
		farm.close()
		_arrive_by(gate)


func _stay_at(centre: Vector3, its_larder: Larder) -> void:
	player.centre = centre
	player.larder = its_larder
	camera.centre = centre
	camera.cut.call_deferred()


func _arrive_by(entrance: Gate) -> void:
	player.global_position = entrance.inside()
