extends Node
## With [code]-- --trace FILE[/code], writes the trace as JSON Lines. With [code]--ticks N[/code], quits after N.

@export var world: MindWorld

var _file: FileAccess
var _ticks_left := 0


func _enter_tree() -> void:
	if _option("--trace"):
		_file = FileAccess.open(_option("--trace"), FileAccess.WRITE)
		if _file == null:
			push_error("Cannot write %s: %s" % [_option("--trace"), error_string(FileAccess.get_open_error())])
			get_tree().quit(1)
			return
		world.trace = true
		world.traced.connect(_write)
	_ticks_left = _option("--ticks").to_int()
	if _ticks_left > 0:
		world.ticked.connect(_count)


func _ready() -> void:
	if _ticks_left > 0 and DisplayServer.get_name() == "headless":
		# What runs in _process is only for show.
		owner.propagate_call.call_deferred(&"set_process", [false])


func _option(option: String) -> String:
	var arguments := OS.get_cmdline_user_args()
	var index := arguments.find(option)
	return arguments[index + 1] if index >= 0 and index + 1 < arguments.size() else ""


func _write(line: Dictionary) -> void:
	_file.store_line(JSON.stringify(line))


func _count(_delta: float) -> void:
	_ticks_left -= 1
	if _ticks_left == 0:
		get_tree().quit()
