@tool
class_name Sculpt
extends RefCounted
## Joins coloured, flat-shaded primitives into one mesh. Angles are in degrees.

## The material of everything but what glows.
static var matte := _material()
## The material of windows and lamps. [Daylight] turns its emission up at night.
static var glow := _material()
static var _shapes: Dictionary[String, Array] = {}

## Is applied to each primitive that is added.
var frame := Transform3D.IDENTITY
## For variations that are the same in every run.
var dice := RandomNumberGenerator.new()

var _surfaces: Dictionary[Material, Array] = {}


static func _material() -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	return material


## The corners and normals of a primitive's triangles, with no vertex shared.
static func _faceted(mesh: PrimitiveMesh) -> Array:
	var faces := mesh.get_faces()
	var corners := PackedVector3Array()
	var normals := PackedVector3Array()
	for i: int in range(0, faces.size(), 3):
		var normal := (faces[i + 2] - faces[i]).cross(faces[i + 1] - faces[i]).normalized()
		if not normal.is_zero_approx():
			corners.append_array(faces.slice(i, i + 3))
			normals.append_array([normal, normal, normal])
	return [corners, normals]


func _init(variant := 0) -> void:
	dice.seed = hash(variant)


func box(size: Vector3, at: Vector3, colour: Color, turn := Vector3.ZERO, material := matte) -> void:
	if not _shapes.has("box"):
		_shapes["box"] = _faceted(BoxMesh.new())
	_add(_shapes["box"], size, at, turn, colour, material)


## A triangular prism whose ridge runs along Z.
func gable(size: Vector3, at: Vector3, colour: Color, turn := Vector3.ZERO) -> void:
	if not _shapes.has("gable"):
		_shapes["gable"] = _faceted(PrismMesh.new())
	_add(_shapes["gable"], size, at, turn, colour, matte)


func ball(radii: Vector3, at: Vector3, colour: Color, sides := 8, turn := Vector3.ZERO) -> void:
	var key := "ball %d" % sides
	if not _shapes.has(key):
		var sphere := SphereMesh.new()
		sphere.radial_segments = sides
		sphere.rings = maxi(floori(sides / 2.0) - 1, 1)
		_shapes[key] = _faceted(sphere)
	_add(_shapes[key], radii * 2.0, at, turn, colour, matte)


## A cylinder or a cone that stands on [param at]. Its top is [param taper] times as wide as its foot.
func post(
	radius: float, height: float, at: Vector3, colour: Color, taper := 1.0, sides := 8, turn := Vector3.ZERO
) -> void:
	var key := "post %d %f" % [sides, taper]
	if not _shapes.has(key):
		var cylinder := CylinderMesh.new()
		cylinder.radial_segments = sides
		cylinder.rings = 0
		cylinder.height = 1.0
		cylinder.bottom_radius = 1.0
		cylinder.top_radius = taper
		_shapes[key] = _faceted(cylinder)
	var middle := at + Basis.from_euler(turn * PI / 180.0).y * height / 2.0
	_add(_shapes[key], Vector3(radius, height, radius), middle, turn, colour, matte)


## A square bar between two points.
func beam(from: Vector3, to: Vector3, thickness: float, colour: Color) -> void:
	var turn := Quaternion(Vector3.UP, from.direction_to(to)).get_euler() * 180.0 / PI
	box(Vector3(thickness, from.distance_to(to), thickness), (from + to) / 2.0, colour, turn)


## One triangle, seen from the side where its corners run clockwise.
func triangle(a: Vector3, b: Vector3, c: Vector3, colour: Color) -> void:
	var normal := (c - a).cross(b - a).normalized()
	var shape := [PackedVector3Array([a, b, c]), PackedVector3Array([normal, normal, normal])]
	_add(shape, Vector3.ONE, Vector3.ZERO, Vector3.ZERO, colour, matte)


## A colour made a little lighter or darker.
func vary(colour: Color, amount := 0.07) -> Color:
	var shift := dice.randf_range(-amount, amount)
	return colour.lightened(shift) if shift > 0.0 else colour.darkened(-shift)


## A random offset over the ground.
func scatter(radius: float) -> Vector3:
	return Vector3.RIGHT.rotated(Vector3.UP, dice.randf() * TAU) * radius * sqrt(dice.randf())


func to_mesh() -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for material: Material in _surfaces:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _surfaces[material])
		mesh.surface_set_material(mesh.get_surface_count() - 1, material)
	return mesh


## Adds the mesh to a node, as a child that is not saved with the scene.
func attach_to(parent: Node) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = to_mesh()
	parent.add_child(instance, false, Node.INTERNAL_MODE_BACK)
	return instance


func _add(shape: Array, size: Vector3, at: Vector3, turn: Vector3, colour: Color, material: Material) -> void:
	if not _surfaces.has(material):
		var empty := []
		empty.resize(Mesh.ARRAY_MAX)
		empty[Mesh.ARRAY_VERTEX] = PackedVector3Array()
		empty[Mesh.ARRAY_NORMAL] = PackedVector3Array()
		empty[Mesh.ARRAY_COLOR] = PackedColorArray()
		_surfaces[material] = empty
	var placed := frame * Transform3D(Basis.from_euler(turn * PI / 180.0).scaled_local(size), at)
	var corners: PackedVector3Array = shape[0]
	var normals: PackedVector3Array = shape[1]
	var colours := PackedColorArray()
	colours.resize(corners.size())
	colours.fill(colour)
	var arrays := _surfaces[material]
	arrays[Mesh.ARRAY_VERTEX].append_array(placed * corners)
	arrays[Mesh.ARRAY_NORMAL].append_array(Transform3D(placed.basis.inverse().transposed()) * normals)
	arrays[Mesh.ARRAY_COLOR].append_array(colours)
