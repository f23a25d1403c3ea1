@tool
extends Tree
## The characters of a world, each with what it does. Rows are kept between updates, so that clicks and scrolling last.

signal chosen(agent: String)

const TITLES: PackedStringArray = ["Character", "Behavior", "Does"]


func _init() -> void:
	columns = TITLES.size()
	column_titles_visible = true
	hide_root = true
	hide_folding = true
	select_mode = SELECT_ROW
	size_flags_vertical = SIZE_EXPAND_FILL
	for column: int in columns:
		set_column_title(column, TITLES[column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_clip_content(column, true)
		set_column_expand_ratio(column, 2 + column)
	create_item()
	item_selected.connect(func() -> void: chosen.emit(get_selected().get_text(0)))


## Takes the `agents` of a ListAgentsResponse, and how many more there are.
func show_agents(agents: Array, more: int, selected: String) -> void:
	var root := get_root()
	var rows := agents.size() + signi(more)
	while root.get_child_count() > rows:
		root.get_child(-1).free()
	while root.get_child_count() < rows:
		root.create_child()
	set_block_signals(true)
	deselect_all()
	for index: int in agents.size():
		var agent: Dictionary = agents[index]
		var actions: Array = agent.actions
		_fill(root.get_child(index), [agent.name, agent.behavior, ", ".join(actions)], str(agent.warning), true)
		if agent.name == selected:
			root.get_child(index).select(0)
	if more > 0:
		_fill(root.get_child(-1), ["%d more" % more, "", ""], "", false)
	set_block_signals(false)


func _fill(row: TreeItem, texts: PackedStringArray, warning: String, is_agent: bool) -> void:
	for column: int in columns:
		row.set_text(column, texts[column])
		row.set_selectable(column, is_agent)
	row.set_icon(0, get_theme_icon("StatusWarning", "EditorIcons") if warning else null)
	row.set_tooltip_text(0, warning)
