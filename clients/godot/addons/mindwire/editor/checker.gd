@tool
extends RefCounted
## Checks programs as they change on disk, and puts their mistakes in the output.

const Files := preload("files.gd")

var _sources: Dictionary[String, String] = {}
var _faulty_folders: Dictionary[String, bool] = {}
var _heading := RegEx.create_from_string(r"(?m)^error: (.*)\n *--> (.*)")
var _excerpt := RegEx.create_from_string(r"^[ \d]*([|=]|$)")


func report_changes() -> void:
	for folder: String in _changed_folders():
		var mistakes := MindWorld.check(folder)
		if mistakes:
			_faulty_folders[folder] = true
			_print(mistakes)
		elif _faulty_folders.erase(folder):
			print("Mindwire: the programs in %s have no mistakes now." % folder)


## The output counts each line of an error as one, so only a mistake's place and cause go there. Its excerpt is plain.
func _print(mistakes: String) -> void:
	for line: String in _heading.sub(mistakes, "$2 - $1", true).strip_edges().split("\n"):
		if _excerpt.search(line):
			print(line)
		else:
			printerr(line)


func _changed_folders() -> Array[String]:
	var before := _sources
	_sources = {}
	for path: String in Files.find("asl"):
		_sources[path] = FileAccess.get_file_as_string(path)
	var folders: Dictionary[String, bool] = {}
	for path: String in _sources.merged(before):
		if before.get(path) != _sources.get(path):
			for program: String in _programs_with(path, []):
				folders[program.get_base_dir()] = true
	return folders.keys()


## The file, or else the programs that include it: on its own it may lack what they define.
func _programs_with(path: String, seen: Array[String]) -> PackedStringArray:
	seen.append(path)
	var programs := PackedStringArray()
	for other: String in _sources:
		if other not in seen and _sources[other].contains(path.get_file() + '"'):
			programs.append_array(_programs_with(other, seen))
	if programs.is_empty() and path in _sources:
		programs.append(path)
	return programs
