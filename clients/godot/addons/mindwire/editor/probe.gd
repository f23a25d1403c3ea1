extends Node
## The debugger tab's end in the running game. A MindWorld has one as a child while the editor's debugger is attached.
##
## It opens the inspector's port only when the tab asks, which the tab does only while it can be seen.

static var _probes: Array[Node] = []

var _url := ""
var _was_asked := false

@onready var _world := get_parent() as MindWorld


func _enter_tree() -> void:
	if _probes.is_empty():
		EngineDebugger.register_message_capture("mindwire", _capture)
		EngineDebugger.send_message("mindwire:listening", [true])
	_probes.append(self)


func _exit_tree() -> void:
	_probes.erase(self)
	if _probes.is_empty():
		EngineDebugger.unregister_message_capture("mindwire")
		EngineDebugger.send_message("mindwire:listening", [false])


## Where the tab can ask about this world, and which of its characters the node at `selected` is part of.
func describe(selected: NodePath) -> Dictionary:
	if not _was_asked:
		_was_asked = true
		_url = _world.open_inspector()
	var agent := _agent_around(get_node_or_null(selected))
	return {"url": _url, "id": _world.world_id, "path": str(_world.get_path()), "minds": _world.minds, "agent": agent}


static func _capture(message: String, data: Array) -> bool:
	if message != "look":
		return false
	var worlds := _probes.map(func(probe: Node) -> Dictionary: return probe.call("describe", data[0]))
	EngineDebugger.send_message("mindwire:worlds", worlds)
	return true


func _agent_around(node: Node) -> String:
	while node:
		for child: Node in node.get_children():
			var mind := child as Mind
			if mind and mind.get_mind_world() == _world:
				return mind.get_agent()
		node = node.get_parent()
	return ""
