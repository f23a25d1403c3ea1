extends SceneTree
## Plays the game without drawing it, and saves a picture of one moment.
##
## [codeblock lang=text]
## godot --path clients/godot --fixed-fps 60 --script game/tools/picture.gd -- FILE.png [SEED [FRAME]]
## [/codeblock]

## The moment of docs/godot-game.png.
const SEED := 6
const FRAME := 618


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.is_empty():
		push_error("Name the picture's file after --.")
		quit(1)
		return
	var game := (load("res://game/main.tscn") as PackedScene).instantiate()
	game.get_node("MindWorld").seed = arguments[1].to_int() if arguments.size() > 1 else SEED
	root.add_child(game)
	RenderingServer.render_loop_enabled = false
	for frame: int in arguments[2].to_int() if arguments.size() > 2 else FRAME:
		await process_frame
	RenderingServer.render_loop_enabled = true
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(arguments[0]))
