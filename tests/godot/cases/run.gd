extends Node
## An autoload that runs each test_ method of the script that the first user argument names, on a node of its own.


func _ready() -> void:
	var script: GDScript = load(OS.get_cmdline_user_args()[0])
	await get_tree().process_frame
	for method in script.get_script_method_list():
		if method.name.begins_with("test_"):
			print("== ", method.name)
			var case: Node = script.new()
			get_tree().root.add_child(case)
			await case.call(method.name)
			get_tree().paused = false
			Engine.time_scale = 1.0
			case.queue_free()
			await get_tree().process_frame
			await get_tree().process_frame
	print("== exit")
	get_tree().quit()
