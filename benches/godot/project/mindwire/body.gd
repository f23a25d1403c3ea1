extends "../character.gd"
## Tells its mind of each change. Its action has nothing to do between its start and its end.

const CHANNELS := {perform = "body"}
const OPEN := ["perform"]

static var _senses: PackedStringArray = []
static var _percepts: Array[MindTerm] = []

var mind := Mind.new()


static func prepare(fact_count: int) -> void:
	for fact: int in fact_count:
		_senses.append("fact%d" % fact)
		_percepts.append(MindTerm.parse(_senses[fact]))


func _ready() -> void:
	for fact: int in _senses.size():
		_tell(fact)


func flip(fact: int) -> void:
	super(fact)
	_tell(fact)


func perform(act: MindAct, action: int) -> void:
	start(action)
	act.ended.connect(stop.bind(action).unbind(1))


func _tell(fact: int) -> void:
	mind.perceive(_senses[fact], [_percepts[fact]] if holds(fact) else [])
