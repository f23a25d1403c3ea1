extends NavigationRegion3D
## Bakes the navigation mesh at the start: the clearing, less every [Solid].

@export var clearing := Rect2(-15, -9, 30, 18)


func _ready() -> void:
	_bake.call_deferred()


func _bake() -> void:
	var floor_plane := PlaneMesh.new()
	floor_plane.size = clearing.size
	floor_plane.center_offset = Vector3(clearing.get_center().x, 0.0, clearing.get_center().y)
	var geometry := NavigationMeshSourceGeometryData3D.new()
	geometry.add_faces(floor_plane.get_faces(), Transform3D.IDENTITY)
	for solid: Solid in get_tree().get_nodes_in_group(&"solids"):
		geometry.add_projected_obstruction(solid.global_transform * solid.footprint(), -1.0, 3.0, false)
	var mesh := navigation_mesh.duplicate() as NavigationMesh
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	navigation_mesh = mesh
