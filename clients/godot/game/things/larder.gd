class_name Larder
extends Node3D
## Keeps the table laid and the dogs' yard strewn with food. Everything that can be eaten is its child.

## Of each kind: how many there should be, and the seconds until a missing one is replaced.
const STOCK := {bread = [2, 40.0], apple = [3, 15.0], food = [3, 6.0]}
const SCENES := {bread = preload("bread.tscn"), apple = preload("apple.tscn"), food = preload("food.tscn")}

@export var table: Node3D
## Where food for the dogs appears.
@export var yard := Rect2()
## The number in the last item's name. Each larder counts from its own, so that no two items have one name.
@export var serial := 0

var state: Dictionary:
	get:
		var kinds := {}
		for item: Item in get_children():
			kinds[item.name] = item.kind
		return {kinds = kinds, time = _time, serial = serial, dice = _dice.state}
	set(value):
		for item: Item in get_children():
			if value.kinds.get(item.name) != item.kind:
				item.free()
		for item_name: String in value.kinds:
			if not has_node(item_name):
				_create(value.kinds[item_name], item_name)
		_time = value.time
		serial = value.serial
		_dice.state = value.dice

var _time := 0.0
var _dice := RandomNumberGenerator.new()


func _ready() -> void:
	_dice.seed = MindWorld.of(self).seed
	for kind: String in ["bread", "apple", "apple", "food", "food"]:
		_restock(kind)


func _physics_process(delta: float) -> void:
	for kind: String in STOCK:
		var period: float = STOCK[kind][1]
		if floori((_time + delta) / period) > floori(_time / period) and _count(kind) < STOCK[kind][0]:
			_restock(kind)
	_time += delta


## Makes a new item at a point.
func add(kind: String, at: Vector3) -> Item:
	serial += 1
	var item := _create(kind, "%s_%d" % [kind, serial])
	item.global_position = at
	item.rotation.y = _dice.randf() * TAU
	return item


func _create(kind: String, item_name: String) -> Item:
	var item: Item = SCENES[kind].instantiate()
	item.name = item_name
	add_child(item)
	return item


func _count(kind: String) -> int:
	return get_children().filter(func(item: Item) -> bool: return item.kind == kind).size()


func _restock(kind: String) -> void:
	var spot := yard.position + yard.size * Vector2(_dice.randf(), _dice.randf())
	var item := add(kind, to_global(Vector3(spot.x, 0.0, spot.y)))
	if kind != "food" and not item.object.put_in(table):
		item.free()
