@tool
extends Node3D
## The ground, the paths, the flowers and the woods round an area. None of it matters to a mind.

const CELL := 1.6
const CROWNS: Array[Color] = [Palette.LEAF, Palette.GRASS, Palette.LEAF, Palette.ORANGE, Palette.GRASS_LIGHT]

## The level ground on which characters walk.
@export var clearing := Rect2(-15, -9, 30, 18)
## Lines over the ground.
@export var paths: Array[PackedVector2Array] = []
## Circles that are kept free of plants, as x, z and radius.
@export var bare := PackedVector3Array()
## The paved circle, likewise.
@export var square := Vector3(0, 0, 3)

var _noise := FastNoiseLite.new()
var _trodden := PackedVector3Array()


func _ready() -> void:
	_noise.frequency = 0.11
	var ground := Sculpt.new(1)
	_lay_grass(ground)
	_lay_paths(ground)
	ground.attach_to(self).cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var plants := Sculpt.new(2)
	_plant_woods(plants)
	_plant_meadow(plants)
	plants.attach_to(self)


## How far a point lies outside the clearing.
func _beyond(point: Vector2) -> float:
	return point.distance_to(point.clamp(clearing.position, clearing.end))


func _on_ground(point: Vector2) -> Vector3:
	var rise := maxf(_beyond(point) - 2.5, 0.0)
	return Vector3(point.x, rise * (0.12 + _noise.get_noise_2dv(point) * 0.12), point.y)


func _corner(column: int, row: int) -> Vector3:
	var point := Vector2(column, row) * CELL
	return _on_ground(point + Vector2.from_angle(hash(point) % 628 / 100.0) * CELL * 0.3)


func _lay_grass(s: Sculpt) -> void:
	for row: int in range(-20, 12):
		for column: int in range(-24, 24):
			var a := _corner(column, row)
			var c := _corner(column + 1, row + 1)
			var shade := _noise.get_noise_2d(a.x, a.z) * 1.6
			var colour := Palette.GRASS.lerp(Palette.GRASS_LIGHT if shade > 0.0 else Palette.GRASS_DARK, absf(shade))
			s.triangle(a, _corner(column + 1, row), c, s.vary(colour, 0.025))
			s.triangle(a, c, _corner(column, row + 1), s.vary(colour, 0.025))


func _lay_paths(s: Sculpt) -> void:
	_trodden = [square]
	for path: PackedVector2Array in paths:
		for i: int in path.size() - 1:
			var steps := ceili(path[i].distance_to(path[i + 1]) / 0.35)
			for step: int in steps + 1:
				var at := path[i].lerp(path[i + 1], float(step) / steps)
				_trodden.append(
					Vector3(at.x, at.y, s.dice.randf_range(0.62, 0.7) + _noise.get_noise_2dv(at * 3.0) * 0.3)
				)
	for patch: Vector3 in _trodden:
		var at := Vector3(patch.x, 0, patch.y)
		var turn := Vector3(0, s.dice.randf() * 90.0, 0)
		var sides := 12 if patch.z < 2.0 else 20
		s.post(patch.z + 0.16, 0.008, at, Palette.SAND.lerp(Palette.GRASS, 0.45), 1.0, sides, turn)
		s.post(patch.z, 0.016, at, Palette.SAND, 1.0, sides, turn)
		if s.dice.randf() < 0.45:
			s.post(s.dice.randf_range(0.06, 0.15), 0.04, at + s.scatter(0.55), s.vary(Palette.SAND, 0.2), 0.8, 5, turn)
	for i: int in 150:
		var at := (
			Vector3(square.x, 0, square.y)
			+ Vector3.RIGHT.rotated(Vector3.UP, i * 2.4) * sqrt(i / 150.0) * (square.z - 0.3)
		)
		var colour := s.vary(Palette.SAND.lerp(Palette.STONE, s.dice.randf_range(0.1, 0.6)), 0.1)
		s.post(square.z * s.dice.randf_range(0.058, 0.072), 0.035, at, colour, 0.85, 6, Vector3(0, i * 25, 0))


func _is_free(point: Vector2, margin: float) -> bool:
	for patch: Vector3 in _trodden + bare:
		if point.distance_to(Vector2(patch.x, patch.y)) < patch.z + margin:
			return false
	return true


func _stand_at(s: Sculpt, point: Vector2, size: float, turn: float) -> void:
	s.frame = Transform3D(Basis(Vector3.UP, turn).scaled(Vector3.ONE * size), _on_ground(point))


func _plant_woods(s: Sculpt) -> void:
	for row: int in range(-9, 6):
		for column: int in range(-11, 12):
			var point := Vector2(column + (row % 2) * 0.5, row) * 2.7 + Vector2(s.dice.randf(), s.dice.randf()) * 1.4
			var beyond := _beyond(point)
			if beyond < 0.6 or not _is_free(point, 0.8):
				continue
			_stand_at(s, point, s.dice.randf_range(0.9, 1.45), s.dice.randf() * TAU)
			# Trees to the south would stand before the camera.
			if beyond < 1.5 or (point.y > clearing.end.y and absf(point.x) < clearing.end.x + 2.0):
				Flora.bush(s, Palette.BLOSSOMS[s.dice.randi() % Palette.BLOSSOMS.size()])
			elif s.dice.randf() < 0.5:
				Flora.pine(s, s.vary(Palette.PINE, 0.12))
			else:
				Flora.oak(s, CROWNS[s.dice.randi() % CROWNS.size()])


func _plant_meadow(s: Sculpt) -> void:
	var meadow := clearing.grow(2.5)
	for i: int in 950:
		var point := meadow.position + meadow.size * Vector2(s.dice.randf(), s.dice.randf())
		if not _is_free(point, 0.35):
			continue
		_stand_at(s, point, s.dice.randf_range(0.8, 1.2), s.dice.randf_range(-0.6, 0.6))
		if i % 5 == 0:
			Flora.flowers(s, Palette.BLOSSOMS[s.dice.randi() % Palette.BLOSSOMS.size()])
		elif i % 61 == 1:
			Flora.toadstools(s, Palette.RED)
		else:
			Flora.tuft(s, s.vary(Palette.GRASS_DARK if i % 2 else Palette.GRASS_LIGHT, 0.1))
