@tool
extends EditorSyntaxHighlighter
## Colours terms as the editor's theme says. Programs and stories add their own words and comments.

const TOKEN := (
	r"(?<string>\x22(?:[^\x22\\]|\\.)*\x22?|'(?:[^'\\]|\\.)*')"
	+ r"|(?<number>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?(?:ms|s|min|h|d(?!iv))?)"
	+ r"|(?<internal>(?:[\p{Ll}\p{Lo}][\p{L}\p{N}\p{M}_]*)?(?:\.[\p{Ll}\p{Lo}][\p{L}\p{N}\p{M}_]*)+)"
	+ r"|(?<goal>(?:[+^-]?!!?|[+-]?\?)\s*~?[\p{Ll}\p{Lo}][\p{L}\p{N}\p{M}_]*)"
	+ r"|(?<label>@[\p{L}\p{N}\p{M}_]*)"
	+ r"|(?<variable>[\p{Lu}_][\p{L}\p{N}\p{M}_]*)"
	+ r"|(?<word>[\p{Ll}\p{Lo}][\p{L}\p{N}\p{M}_]*)"
	+ r"|(?<control><-|->|:-|<:)"
	+ r"|(?<symbol>//|/\*|\S)"
)
const COLOR_SETTINGS: Dictionary[String, String] = {
	"comment": "comment_color",
	"control": "control_flow_keyword_color",
	"goal": "gdscript/function_definition_color",
	"internal": "gdscript/global_function_color",
	"keyword": "keyword_color",
	"label": "gdscript/annotation_color",
	"number": "number_color",
	"string": "string_color",
	"symbol": "symbol_color",
	"variable": "base_type_color",
	"word": "text_color",
}

var _token := RegEx.create_from_string(TOKEN)


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	var settings := EditorInterface.get_editor_settings()
	var kinds := kinds_in(line)
	var colors := {}
	for column: int in kinds:
		var setting := "text_editor/theme/highlighting/" + COLOR_SETTINGS[kinds[column]]
		colors[column] = {"color": settings.get_setting(setting)}
	return colors


## The kind of each token of a line, by the column where it begins.
func kinds_in(_line: int) -> Dictionary[int, String]:
	return {}


static func kind_of(token: RegExMatch) -> String:
	return token.names.keys()[0]
