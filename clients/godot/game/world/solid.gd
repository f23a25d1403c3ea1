@tool
class_name Solid
extends StaticBody3D
## A box or a cylinder that stands on the ground. It stops walking, and on collision layer 1, sight too.

@export var size := Vector3.ONE
@export var is_round := false


func _ready() -> void:
	add_to_group(&"solids")
	var holder := create_shape_owner(self)
	shape_owner_add_shape(holder, _shape())
	shape_owner_set_transform(holder, Transform3D(Basis.IDENTITY, Vector3.UP * size.y / 2.0))


## The outline on the ground, in its own space.
func footprint() -> PackedVector3Array:
	var outline := PackedVector3Array()
	var count := 12 if is_round else 4
	for i: int in count:
		var corner := Vector3.RIGHT.rotated(Vector3.UP, (i + 0.5) * TAU / count)
		outline.append((corner if is_round else corner.sign()) * size / 2.0)
	return outline


func _shape() -> Shape3D:
	if not is_round:
		var box := BoxShape3D.new()
		box.size = size
		return box
	var prism := ConvexPolygonShape3D.new()
	var outline := footprint()
	var half := Vector3.UP * size.y / 2.0
	prism.points = Transform3D(Basis.IDENTITY, half) * outline + Transform3D(Basis.IDENTITY, -half) * outline
	return prism
