@tool
extends RichTextLabel
## Says what a character does and why, from a GetAgentResponse. A click on a place emits meta_clicked("file:line").

const SIGNS: Dictionary[String, String] = {
	"VERDICT_CHOSEN": "▶",
	"VERDICT_CONDITION_FAILS": "✕",
	"VERDICT_FAILED_BEFORE": "!",
	"VERDICT_ERROR": "!",
	"VERDICT_UNKNOWN": "?",
}
const BAR_CELLS := 10

var _lines := PackedStringArray()


func _init() -> void:
	bbcode_enabled = true
	selection_enabled = true
	size_flags_vertical = SIZE_EXPAND_FILL


func _ready() -> void:
	add_theme_font_override("mono_font", get_theme_font("source", "EditorFonts"))
	add_theme_constant_override("line_separation", roundi(3 * EditorInterface.get_editor_scale()))


func show_note(note: String) -> void:
	_lines = [_tinted(_plain(note), "font_readonly_color")]
	_update()


func show_agent(agent: Dictionary) -> void:
	_lines = []
	if agent.warning:
		_lines.append("[code]%s[/code]" % _tinted(_plain(agent.warning).strip_edges(), "warning_color"))
	for sentence: String in agent.summary:
		_lines.append(_sentence(sentence))
	_section("Emotions", agent.emotions, _emotion)
	_section("Behaviors", agent.behaviors, _behavior)
	_section("Actions", agent.actions, _action)
	_section("Goals", agent.intentions, _intention)
	_section("What went wrong", agent.setbacks, func(entry: Dictionary) -> void: _add(1, _sentence(entry.text)))
	_update()


func _update() -> void:
	# Setting the same text again would drop what the user has selected.
	if text != "\n".join(_lines):
		text = "\n".join(_lines)


func _section(title: String, items: Variant, describe: Callable) -> void:
	if items:
		_lines.append("[b]%s[/b]" % title)
	for item: Dictionary in items:
		describe.call(item)


func _emotion(emotion: Dictionary) -> void:
	var level: float = emotion.level
	var full := roundi(level * BAR_CELLS)
	var bar := _tinted("■".repeat(full), "accent_color") + _tinted("■".repeat(BAR_CELLS - full), "font_disabled_color")
	_add(1, "[code]%s %.2f[/code]  %s" % [bar, level, _plain(emotion.name)])


func _behavior(behavior: Dictionary) -> void:
	var phase := "is in %s" % _code(behavior.phase) if behavior.phase else "waits for its turn"
	_add(1, "%s %s  %s" % [_code(behavior.goal), phase, _link(behavior)])
	if behavior.has("switchedOut"):
		_add(2, _sentence(behavior.switchedOut.reason))
	for sentence: String in behavior.get("company", []):
		_add(2, _sentence(sentence))


func _action(action: Dictionary) -> void:
	var channels: Array = action.channels
	var on := " on %s" % _plain(", ".join(channels)) if channels else ""
	_add(1, "%s is %s%s  %s" % [_code(action.action), action.stage, on, _sentence(action.waitsFor)])
	for frame: Dictionary in action.chain:
		_add(2, "%s %s  %s" % [frame.kind, _code(frame.title), _link(frame)])
		_choice(frame.get("choice", {"candidates": []}))


## The candidates down to the one that was taken. One alone was no choice.
func _choice(choice: Variant) -> void:
	if len(choice.candidates) < 2:
		return
	if not choice.recorded:
		_add(3, _tinted("As of now, since this was chosen before anybody looked:", "font_readonly_color"))
	for candidate: Dictionary in choice.candidates:
		if candidate.verdict == "VERDICT_TRIGGER_DIFFERS":
			continue
		var taken: bool = candidate.verdict == "VERDICT_CHOSEN"
		var sign_text: String = SIGNS.get(candidate.verdict, "–")
		var mark := _tinted(sign_text, "success_color" if taken else "error_color")
		_add(3, "%s %s  %s" % [mark, _sentence(candidate.reason), _link(candidate)])
		if taken:
			return


func _intention(intention: Dictionary) -> void:
	var giver := ", from %s" % _plain(intention.giver) if intention.giver else ""
	var activity := _sentence(intention.stacks[-1].activity) if intention.stacks else ""
	_add(1, "%s (priority %d%s): %s" % [_code(intention.trigger), intention.priority, giver, activity])


func _add(depth: int, line: String) -> void:
	_lines.append("[indent]".repeat(depth) + line + "[/indent]".repeat(depth))


func _link(part: Dictionary) -> String:
	var place: Dictionary = part.get("place", {})
	if not place.get("file"):
		return ""
	var file: String = place.file
	var target := "%s:%d" % [file.uri_encode(), place.line]
	return _tinted("[url=%s]%s:%d[/url]" % [target, _plain(file.get_file()), place.line], "font_readonly_color")


## The service puts terms in backticks.
func _sentence(sentence: Variant) -> String:
	var parts := str(sentence).split("`")
	for index: int in parts.size():
		parts[index] = _code(parts[index]) if index % 2 == 1 else _plain(parts[index])
	return "".join(parts)


func _code(term: Variant) -> String:
	return "[code]%s[/code]" % _tinted(_plain(term), "accent_color")


func _tinted(markup: String, color: StringName) -> String:
	return "[color=#%s]%s[/color]" % [get_theme_color(color, "Editor").to_html(), markup]


static func _plain(words: Variant) -> String:
	return str(words).replace("[", "[lb]")
