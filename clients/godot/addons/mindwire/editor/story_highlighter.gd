@tool
extends "highlighter.gd"
## Highlights .story and .body files, whose lines begin with a keyword.

const AFTER_THE_FIRST: PackedStringArray = ["atomic", "fixed", "open", "priority", "with"]


func _get_name() -> String:
	return "Mindwire story"


func _get_supported_languages() -> PackedStringArray:
	return ["story", "body"]


func kinds_in(line: int) -> Dictionary[int, String]:
	var text := get_text_edit().get_line(line)
	var kinds: Dictionary[int, String] = {}
	var wants_keyword := true
	for token: RegExMatch in _token.search_all(text):
		var word := token.get_string()
		if word == "#":
			kinds[token.get_start()] = "comment"
			break
		var kind := kind_of(token)
		if wants_keyword and (word == ":" or text.substr(token.get_end(), 1) == ":"):
			kind = "label"
		elif wants_keyword or word in AFTER_THE_FIRST:
			kind = "keyword"
			wants_keyword = word == "expect"
		kinds[token.get_start()] = "word" if kind == "internal" else kind
	return kinds
