@tool
extends EditorPlugin
## Mindwire's part of the editor. The extension starts it, so there is nothing to enable.

const Checker := preload("checker.gd")
const Debugger := preload("debugger.gd")
const Exporter := preload("exporter.gd")
const ProgramHighlighter := preload("program_highlighter.gd")
const StoryHighlighter := preload("story_highlighter.gd")

const TEXT_FILES_SETTING := "docks/filesystem/textfile_extensions"
const TEXT_FILES: PackedStringArray = ["asl", "body", "story"]

var _checker := Checker.new()
var _debugger := Debugger.new()
var _exporter := Exporter.new()
var _highlighters: Array[EditorSyntaxHighlighter] = [ProgramHighlighter.new(), StoryHighlighter.new()]


func _enter_tree() -> void:
	_show_text_files()
	for highlighter: EditorSyntaxHighlighter in _highlighters:
		EditorInterface.get_script_editor().register_syntax_highlighter(highlighter)
	add_export_plugin(_exporter)
	add_debugger_plugin(_debugger)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_checker.report_changes)
	if DisplayServer.get_name() == "headless":
		_wait_for_help.call_deferred()


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_checker.report_changes)
	remove_debugger_plugin(_debugger)
	remove_export_plugin(_exporter)
	for highlighter: EditorSyntaxHighlighter in _highlighters:
		EditorInterface.get_script_editor().unregister_syntax_highlighter(highlighter)


func _show_text_files() -> void:
	var settings := EditorInterface.get_editor_settings()
	var before: String = settings.get_setting(TEXT_FILES_SETTING)
	var extensions := before.split(",", false)
	for extension: String in TEXT_FILES:
		if extension not in extensions:
			extensions.append(extension)
	if ",".join(extensions) != before:
		settings.set_setting(TEXT_FILES_SETTING, ",".join(extensions))


## When Godot finds a new extension it loads its help on a thread, which ends with a deferred call. A first --import
## quits before then, and crashes as that call meets the freed help (godotengine/godot#111048). Any change to the help
## waits for the thread, so the call is made in time.
func _wait_for_help() -> void:
	EditorInterface.get_script_editor().clear_docs_from_script(get_script() as Script)
