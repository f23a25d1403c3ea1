extends SceneTree
## Compiles every script under the folders that the user arguments name.

const Files := preload("res://addons/mindwire/editor/files.gd")


func _initialize() -> void:
	for folder: String in OS.get_cmdline_user_args():
		for path: String in Files.find("gd", folder):
			load(path)
			print("compiled ", path)
	quit()
