extends SceneTree
## Plays the game unseen, and saves a picture of the first lively moment after some seconds of play.
##
## [codeblock lang=text]
## godot --path clients/godot --fixed-fps 60 --script game/tools/picture.gd -- FILE.png [SECONDS]
## [/codeblock]

## A lively moment has each of these in it.
const WANTED: Array[Array] = [["water", "weed"], ["chop"], ["bark", "run_from", "run_to", "eat"]]
## No two characters are nearer than this on the ground, so that none hides another.
const ELBOW_ROOM := 1.15
const PATIENCE := 120.0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var earliest := arguments[1].to_float() if arguments.size() > 1 else 0.0
	RenderingServer.render_loop_enabled = false
	var game: Node = (load("res://game/main.tscn") as PackedScene).instantiate()
	root.add_child(game)
	var world := game.get_node("MindWorld") as MindWorld
	while world.get_time() < earliest or not _is_lively(world) or not _is_uncrowded():
		if world.get_time() > earliest + PATIENCE:
			push_error("No lively moment came.")
			quit(1)
			return
		await process_frame
	RenderingServer.render_loop_enabled = true
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	print("The picture is of %.1f s." % world.get_time())
	quit(root.get_texture().get_image().save_png(ProjectSettings.globalize_path(arguments[0])))


func _is_lively(world: MindWorld) -> bool:
	var poses := []
	for mind: Mind in world.get_minds():
		var figure: Figure = mind.get_character().figure
		# An axe is best seen at the top of its swing.
		var is_clear := (
			absf(fmod(figure.pose_time, 1.0) - 0.5) < 0.15 if figure.pose == &"chop" else figure.pose_time > 0.3
		)
		if is_clear:
			poses.append(str(figure.pose))
	return WANTED.all(func(choices: Array) -> bool: return choices.any(poses.has))


func _is_uncrowded() -> bool:
	var characters := root.find_children("*", "CharacterBody3D", true, false)
	for one: Node3D in characters:
		for other: Node3D in characters:
			if one != other and one.position.distance_to(other.position) < ELBOW_ROOM:
				return false
	return true
