extends NavigationRegion3D
## Bakes the navigation mesh at the start: the clearing, less every [Solid].
##
## A streamed area keeps this node while its scene is gone, and bakes again when that comes. A new mesh reaches the map
## only after a tick, in which a walker with no mesh at all would head for another area's.

@export var clearing := Rect2(-15, -9, 30, 18)


func _ready() -> void:
	bake.call_deferred()


func bake() -> void:
	var floor_plane := PlaneMesh.new()
	floor_plane.size = clearing.size
	floor_plane.center_offset = Vector3(clearing.get_center().x, 0.0, clearing.get_center().y)
	var geometry := NavigationMeshSourceGeometryData3D.new()
	geometry.add_faces(floor_plane.get_faces(), Transform3D.IDENTITY)
	for solid: Solid in get_tree().get_nodes_in_group(&"solids"):
		var outline := global_transform.affine_inverse() * solid.global_transform * solid.footprint()
		geometry.add_projected_obstruction(outline, -1.0, 3.0, false)
	var mesh := navigation_mesh.duplicate() as NavigationMesh
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	navigation_mesh = mesh
