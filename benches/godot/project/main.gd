extends Node
## One side of the benchmark. Its user arguments are the side's script, the number of agents and the number of facts.
##
## It answers each line of standard input with a line. `plan CHANGED TICKS` draws the changes of a round, and `play`
## plays them, one physics tick after another. So the runner can time the round alone.

const Character := preload("character.gd")
const Crowd := preload("side.gd")

const SETTLING_TICKS := 5

var _random := RandomNumberGenerator.new()
var _characters: Array[Character] = []
var _facts := 0
## For each tick, pairs of an agent and the fact to flip.
var _round: Array[PackedInt32Array] = []


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var script: GDScript = load(arguments[0])
	var side: Crowd = script.new()
	_facts = arguments[2].to_int()
	_random.seed = 1
	side.prepare(_facts)
	for number: int in arguments[1].to_int():
		var character := side.new_character()
		character.name = "Agent%d" % number
		character.number = number
		for fact: int in _facts:
			character.facts |= (_random.randi() & 1) << fact
		_characters.append(character)
		side.add_child(character)
	add_child(side)
	for tick: int in SETTLING_TICKS:
		await get_tree().physics_frame
	_serve()


func _serve() -> void:
	print("ready")
	while true:
		var words := OS.read_string_from_stdin().split(" ")
		if words[0] == "plan":
			_plan(words[1].to_int(), words[2].to_int())
			print("planned")
		elif words[0] == "play":
			print(await _play())
		else:
			get_tree().quit()
			return


func _plan(changed: int, ticks: int) -> void:
	_round.clear()
	for tick: int in ticks:
		var changes := PackedInt32Array()
		for agent: int in _characters.size():
			if _random.randi() % (_characters.size() - agent) < changed - (changes.size() >> 1):
				changes.append_array([agent, _random.randi() % _facts])
		_round.append(changes)


## Gives the number of actions started, and a checksum over every agent's action after every tick.
func _play() -> String:
	var checksum := 0
	var starts := Character.starts
	for changes: PackedInt32Array in _round:
		for index: int in range(0, changes.size(), 2):
			_characters[changes[index]].flip(changes[index + 1])
		await get_tree().physics_frame
		checksum = hash([checksum, Character.sum])
	return "%d %d" % [Character.starts - starts, checksum]
