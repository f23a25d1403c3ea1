@tool
extends HSplitContainer
## The debugger's Minds tab. While it can be seen, it asks the game for its worlds, and their inspector for the rest.

## Asks the game for a call of show_worlds.
signal asked

const AgentList := preload("agent_list.gd")
const Explanation := preload("explanation.gd")
const Files := preload("files.gd")
const InspectClient := preload("inspect_client.gd")

const POLL_SECONDS := 0.3
const ROWS := 200
const NO_GAME := "Run a scene that has a MindWorld, and its characters appear here."

var _is_listening := false
var _is_refreshing := false
## As probe.gd describes them.
var _worlds: Array[Dictionary] = []
var _agent := ""
## The character last selected in the Remote tree.
var _followed := ""

var _client := InspectClient.new()
var _world_menu := OptionButton.new()
var _search := LineEdit.new()
var _list := AgentList.new()
var _title := Label.new()
var _open := Button.new()
var _explanation := Explanation.new()


func _init() -> void:
	name = "Minds"
	_search.placeholder_text = "Filter by name, mind or behavior"
	_search.clear_button_enabled = true
	_title.theme_type_variation = &"HeaderSmall"
	_title.clip_text = true
	_open.text = "Open Inspector"
	_open.tooltip_text = "Opens the full inspector in the browser, with beliefs, a timeline and breakpoints."
	_add_side([_search, _world_menu], _list, 2)
	_add_side([_title, _open], _explanation, 3)
	_list.chosen.connect(_choose)
	_open.pressed.connect(func() -> void: OS.shell_open(page_url()))
	_explanation.meta_clicked.connect(_open_place)

	var timer := Timer.new()
	timer.wait_time = POLL_SECONDS
	timer.autostart = true
	timer.timeout.connect(_poll)
	add_child(timer)
	add_child(_client)


func _ready() -> void:
	_search.right_icon = get_theme_icon("Search", "EditorIcons")
	_open.icon = get_theme_icon("ExternalLink", "EditorIcons")
	show_worlds([])


func set_listening(is_listening: bool) -> void:
	_is_listening = is_listening
	show_worlds([])


func show_worlds(worlds: Array) -> void:
	_worlds.assign(worlds)
	_world_menu.item_count = _worlds.size()
	_world_menu.visible = _worlds.size() > 1
	var followed := ""
	for index: int in _worlds.size():
		_world_menu.set_item_text(index, str(_worlds[index].path).get_file())
		if _worlds[index].agent:
			followed = _worlds[index].agent
			if followed != _followed:
				_world_menu.select(index)
				_agent = followed
	_followed = followed
	if _worlds and _world_menu.selected < 0:
		_world_menu.select(0)
	_open.disabled = not _world().get("url")
	if _open.disabled:
		_show_only("This build of the addon has no inspector." if _worlds else NO_GAME)
	else:
		_refresh()


## The selected character in the full inspector.
func page_url() -> String:
	return "%s/#world=%s&agent=%s" % [_world().url, str(_world().id).uri_encode(), _agent.uri_encode()]


func _add_side(header: Array[Control], content: Control, share: float) -> void:
	var row := HBoxContainer.new()
	header[0].size_flags_horizontal = SIZE_EXPAND_FILL
	for control: Control in header:
		row.add_child(control)
	var side := VBoxContainer.new()
	side.size_flags_horizontal = SIZE_EXPAND_FILL
	side.size_flags_stretch_ratio = share
	side.add_child(row)
	side.add_child(content)
	add_child(side)


func _world() -> Dictionary:
	return _worlds[_world_menu.selected] if _worlds else {}


func _poll() -> void:
	if _is_listening and is_visible_in_tree():
		asked.emit()


func _choose(agent: String) -> void:
	_agent = agent
	_poll()


func _refresh() -> void:
	if _is_refreshing:
		return
	_is_refreshing = true
	var url: String = _world().url
	var id: String = _world().id
	var page := await _client.ask(url, "ListAgents", {"world": id, "search": _search.text, "limit": ROWS})
	var agents: Array = page.get("agents", [])
	if _agent.is_empty() and agents:
		_agent = agents[0].name
	var answer := await _client.ask(url, "GetAgent", {"world": id, "agent": _agent}) if _agent else {}
	_is_refreshing = false
	if _worlds.is_empty():
		return
	if page.has("error"):
		_show_only(str(page.error))
		return
	# The second answer is some ticks newer, and the two sides should agree.
	var newer: Dictionary = answer.get("agent", {})
	agents = agents.map(func(row: Dictionary) -> Dictionary: return newer if row.name == newer.get("name") else row)
	var total: int = page.total
	_list.show_agents(agents, total - agents.size(), _agent)
	_title.text = "%s (%s)" % [_agent, answer.agent.mind] if answer.has("agent") else _agent
	if answer.has("agent"):
		_explanation.show_agent(answer)
	else:
		_explanation.show_note(str(answer.get("error", "No character has a mind yet.")))


func _show_only(note: String) -> void:
	_list.show_agents([], 0, "")
	_title.text = ""
	_explanation.show_note(note)


func _open_place(place: String) -> void:
	var file := place.get_slice(":", 0).uri_decode()
	# A server names files from its own folder, which is most likely the world's.
	for path: String in [file, str(_world().get("minds", "")).path_join(file.get_file())]:
		if path.begins_with("res://") and FileAccess.file_exists(path):
			Files.open(path, place.get_slice(":", 1).to_int())
			return
