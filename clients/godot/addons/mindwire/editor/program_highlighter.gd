@tool
extends "highlighter.gd"
## Highlights .asl files. As in editors/vscode's grammar, most words are keywords only in their places.

const CONTROL: PackedStringArray = ["if", "elif", "else", "for", "while"]
const ANYWHERE: PackedStringArray = ["not", "div", "mod", "true", "false"]
const DIRECTIVES := "begin namespace include end"
const FLAGS := (
	"priority maintain single expires resume atomic lookahead cheapest cost"
	+ " sticky uninterruptible timeout cooldown score min max"
)
const IN_BEHAVIOR := (
	"priority uses needs until while timeout deadline persistent slack prepare none seen offering"
	+ " claims token role gather inertia weighted rescore"
	+ " execute init terminate finish cleanup switch_out switched switch_in emergency"
	+ " only to from success failure dropped"
)
## The keywords that stand directly within the braces of each declaration.
const DECLARATIONS: Dictionary[String, String] = {
	"behavior": IN_BEHAVIOR,
	"behaviour": IN_BEHAVIOR,
	"joint": IN_BEHAVIOR,
	"emotion": "start rate halflife while above below until",
}


## What is open at some point of the text.
class Context:
	var in_comment := false
	var in_flags := false
	var braces := 0
	var declaration := ""
	var previous := ""

	func copy() -> Context:
		var other := Context.new()
		other.in_comment = in_comment
		other.in_flags = in_flags
		other.braces = braces
		other.declaration = declaration
		other.previous = previous
		return other

	func pass_over(token: String) -> void:
		match token:
			"{":
				braces += 1
			"}":
				braces = maxi(braces - 1, 0)
				declaration = declaration if braces > 0 else ""
			"[":
				in_flags = in_flags or previous.begins_with("@") or (braces == 2 and previous in ["{", "."])
				in_flags = in_flags or (braces == 0 and previous == "effect")
			"]":
				in_flags = false
		previous = token


## The context at the start of each line, as far as it is known.
var _contexts: Array[Context] = [Context.new()]
var _name := RegEx.create_from_string(r"\G[ \t]+[\p{Ll}\p{Lo}]")
var _cost := RegEx.create_from_string(r"\G[ \t]*\[\s*cost\(")


func _get_name() -> String:
	return "AgentSpeak"


func _get_supported_languages() -> PackedStringArray:
	return ["asl"]


func _update_cache() -> void:
	_contexts.resize(1)
	if get_text_edit() and not get_text_edit().lines_edited_from.is_connected(_forget_from):
		get_text_edit().lines_edited_from.connect(_forget_from)


func kinds_in(line: int) -> Dictionary[int, String]:
	while _contexts.size() <= line:
		var context := _contexts[-1].copy()
		_scan(get_text_edit().get_line(_contexts.size() - 1), context)
		_contexts.append(context)
	return _scan(get_text_edit().get_line(line), _contexts[line].copy())


func _forget_from(from_line: int, to_line: int) -> void:
	_contexts.resize(clampi(mini(from_line, to_line), 1, _contexts.size()))


func _scan(text: String, context: Context) -> Dictionary[int, String]:
	var kinds: Dictionary[int, String] = {}
	var at := 0
	while true:
		if context.in_comment:
			kinds[maxi(at - 2, 0)] = "comment"
			at = text.find("*/", at) + 2
			if at < 2:
				break
			context.in_comment = false
		var token := _token.search(text, at)
		if not token:
			break
		at = token.get_end()
		if token.get_string() == "//":
			kinds[token.get_start()] = "comment"
			break
		if token.get_string() == "/*":
			context.in_comment = true
			continue
		kinds[token.get_start()] = _kind_of_word(token, context) if kind_of(token) == "word" else kind_of(token)
		context.pass_over(token.get_string())
	return kinds


func _kind_of_word(token: RegExMatch, context: Context) -> String:
	var word := token.get_string()
	if context.braces == 0 and word in DECLARATIONS and _name.search(token.subject, token.get_end()):
		context.declaration = word
		return "keyword"
	var has_cost := word == "effect" and _cost.search(token.subject, token.get_end()) != null
	var is_named := word in ["remember", "effect"] and _name.search(token.subject, token.get_end()) != null
	if context.braces == 0 and (is_named or has_cost):
		return "keyword"
	if context.braces == 0 and context.declaration and context.previous == context.declaration:
		return "goal"
	var keywords := ""
	if context.in_flags:
		keywords = FLAGS
	elif context.braces == 1 and context.declaration:
		keywords = DECLARATIONS[context.declaration]
	elif context.braces == 1 and context.previous in ["{", "begin"]:
		keywords = DIRECTIVES
	if word in ANYWHERE or word in keywords.split(" "):
		return "keyword"
	return "control" if word in CONTROL else "word"
