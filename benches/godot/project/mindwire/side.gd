extends "../side.gd"
## Each character has a Mind, whose program has a behavior for each node that chooses.

const Body := preload("body.gd")
const MINDS := "user://minds"


func prepare(fact_count: int) -> void:
	super(fact_count)
	Body.prepare(facts)
	DirAccess.make_dir_absolute(MINDS)
	FileAccess.open(MINDS + "/chooser.asl", FileAccess.WRITE).store_string(_program())
	var world := MindWorld.new()
	world.minds = MINDS
	# So that one action gives way to the next within a tick, as in a tree.
	world.lockstep = true
	add_child(world)


func new_character() -> Character:
	var body := _new_body()
	body.mind.mind = "chooser"
	body.add_child(body.mind)
	return body


func _new_body() -> Body:
	return Body.new()


func _program() -> String:
	var text := "!choose0.\n"
	for node: int in CHOOSERS:
		text += "behavior choose%d { execute {\n" % node
		for rule: int in GUARDS + 1:
			var condition := "fact%d" % guard(node, rule) if rule < GUARDS else "true"
			var next := child(node, rule)
			text += "    %s -> %s.\n" % [condition, ("!choose%d" if next < CHOOSERS else "perform(%d)") % next]
		text += "} }\n"
	return text
