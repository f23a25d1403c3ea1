@tool
extends EditorExportPlugin
## Adds the programs to an export, and leaves this folder out.

const Files := preload("files.gd")

const EDITOR_FOLDER := "res://addons/mindwire/editor/"
## An exported script has no source, from which the extension otherwise learns which methods await.
const AWAITING := "res://addons/mindwire/awaiting.json"


## Export plugins run in the order of their names. This one must skip a script before "GDScript" compiles it.
func _get_name() -> String:
	return "AgentSpeak"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	for path: String in Files.find("asl"):
		if not _is_excluded(path):
			add_file(path, FileAccess.get_file_as_bytes(path), false)
	var awaiting: Dictionary[String, PackedStringArray] = {}
	for path: String in Files.find("gd"):
		if not _is_excluded(path):
			awaiting[path] = Mind.awaiting_methods(FileAccess.get_file_as_string(path))
	add_file(AWAITING, JSON.stringify(awaiting).to_utf8_buffer(), false)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	# A program comes here only if the preset's filter names it, and has been added already.
	if path.begins_with(EDITOR_FOLDER) or path.get_extension() == "asl":
		skip()


func _is_excluded(path: String) -> bool:
	for filter: String in get_export_preset().get_exclude_filter().split(",", false):
		if path.matchn(filter.strip_edges()) or path.trim_prefix("res://").matchn(filter.strip_edges()):
			return true
	return path.begins_with(EDITOR_FOLDER)
