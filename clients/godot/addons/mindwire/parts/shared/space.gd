extends RefCounted
## Lets the parts' logic be written once for 2D and 3D.
##
## That logic works in [Vector3]. A 2D point (x, y) is (x, 0, y), so the ground is the same plane in both.

## Differences in height up to this do not count as distance, since origins lie at feet, hips or on tables.
const HEADROOM := 2.0


## Whether a node has a position.
static func is_spatial(node: Variant) -> bool:
	return is_instance_valid(node) and (node is Node3D or node is Node2D)


## Turns a [Vector2] or a [Vector3] into the common form.
static func lift(vector: Variant) -> Vector3:
	return Vector3(vector.x, 0.0, vector.y) if vector is Vector2 else vector


## Turns a vector of the common form into the kind that [param node] uses.
static func lower(vector: Vector3, node: Node) -> Variant:
	if node is Node2D:
		return Vector2(vector.x, vector.z)
	return vector


static func position_of(node: Node) -> Vector3:
	return lift(node.global_position)


static func flat(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0.0, vector.z)


## The distance over the ground, unless one point is well above the other.
static func gap(from: Vector3, to: Vector3) -> float:
	var offset := to - from
	offset.y = maxf(absf(offset.y) - HEADROOM, 0.0)
	return offset.length()


## Where a node faces: along -Z in 3D, and along +X in 2D.
static func forward(node: Node) -> Vector3:
	if node is Node2D:
		return lift(node.global_transform.x).normalized()
	return flat(-node.global_basis.z).normalized()


## Turns a node about the vertical.
static func turn(node: Node, angle: float) -> void:
	if node is Node2D:
		node.rotate(-angle)
	else:
		node.rotate_y(angle)


## Turns a node towards a direction, by at most [param limit] radians.
static func turn_towards(node: Node, direction: Vector3, limit: float) -> void:
	turn(node, clampf(forward(node).signed_angle_to(direction, Vector3.UP), -limit, limit))


## A point as programs see it: [code]at(X, Y)[/code] in 2D, and [code]at(X, Y, Z)[/code] in 3D.
static func point_term(point: Vector3, node: Node) -> MindTerm:
	if node is Node2D:
		return MindTerm.of("at", [roundi(point.x), roundi(point.z)])
	return MindTerm.of("at", [roundf(point.x * 10) / 10, roundf(point.y * 10) / 10, roundf(point.z * 10) / 10])


## The point in a vector, a list of numbers or an [code]at(..)[/code], or else [constant Vector3.INF].
## Two numbers are a point on the ground, at [param height].
static func point_in(value: Variant, height: float) -> Vector3:
	if value is Vector2 or value is Vector3:
		return lift(value)
	var numbers: Variant = value.args if value is MindTerm and value.name == "at" else value
	if not numbers is Array or not numbers.all(func(item: Variant) -> bool: return item is int or item is float):
		return Vector3.INF
	if numbers.size() == 2:
		return Vector3(numbers[0], height, numbers[1])
	return Vector3(numbers[0], numbers[1], numbers[2]) if numbers.size() == 3 else Vector3.INF
