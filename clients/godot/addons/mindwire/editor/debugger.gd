@tool
extends EditorDebuggerPlugin
## Gives each debugger session a tab, and passes messages between that and the game's probe.gd.

const DebuggerTab := preload("debugger_tab.gd")

var _tabs: Dictionary[int, DebuggerTab] = {}


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := DebuggerTab.new()
	_tabs[session_id] = tab
	tab.asked.connect(_look.bind(session_id))
	session.stopped.connect(tab.set_listening.bind(false))
	session.add_session_tab(tab)


func _has_capture(capture: String) -> bool:
	return capture == "mindwire"


func _capture(message: String, data: Array, session_id: int) -> bool:
	match message:
		"mindwire:listening":
			_tabs[session_id].set_listening(data[0] == true)
		"mindwire:worlds":
			_tabs[session_id].show_worlds(data)
		_:
			return false
	return true


func _look(session_id: int) -> void:
	get_session(session_id).send_message("mindwire:look", [_selected_remote_node()])


## The editor shows a node of the Remote tree in its inspector, through an object that has the node's path.
static func _selected_remote_node() -> NodePath:
	var shown := EditorInterface.get_inspector().get_edited_object()
	var path: Variant = shown.get("Node/path") if shown else null
	return path if path is NodePath else NodePath()
