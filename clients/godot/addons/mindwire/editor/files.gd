@tool
extends RefCounted
## The project's files, as the editor sees them.


## Every file with this extension, but for those in hidden folders, ignored ones and other projects.
static func find(extension: String, folder: String = "res://") -> PackedStringArray:
	var found := PackedStringArray()
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == extension:
			found.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		if not inner.begins_with(".") and not _is_ignored(folder.path_join(inner)):
			found.append_array(find(extension, folder.path_join(inner)))
	return found


## Opens a text file in the script editor. Godot has no call for that, so this activates it in the FileSystem dock.
static func open(path: String, line: int) -> void:
	var dock := EditorInterface.get_file_system_dock()
	dock.navigate_to_path(path)
	for list: ItemList in dock.find_children("*", "ItemList", true, false):
		for item: int in list.get_selected_items():
			if str(list.get_item_metadata(item)) == path:
				list.item_activated.emit(item)
				_go_to(line)
				return
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		if tree.get_selected() and str(tree.get_selected().get_metadata(0)) == path:
			tree.item_activated.emit()
			_go_to(line)
			return


static func _go_to(line: int) -> void:
	EditorInterface.set_main_screen_editor("Script")
	EditorInterface.get_script_editor().goto_line(line - 1)


static func _is_ignored(folder: String) -> bool:
	return (
		FileAccess.file_exists(folder.path_join(".gdignore"))
		or FileAccess.file_exists(folder.path_join("project.godot"))
	)
