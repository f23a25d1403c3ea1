extends Node2D
## What a character is on every side: facts that the game flips, and the one action that it shows.

## Over all characters, a sum that depends on who does what.
static var sum := 0
static var starts := 0

var number := 0
## A bit for each fact.
var facts := 0
## The action's number, or 0.
var doing := 0


func flip(fact: int) -> void:
	facts ^= 1 << fact


func holds(fact: int) -> bool:
	return facts >> fact & 1 == 1


func start(action: int) -> void:
	starts += 1
	_show(action)


## A behavior tree interrupts the old action after it has started the new one.
func stop(action: int) -> void:
	if doing == action:
		_show(0)


func _show(action: int) -> void:
	sum += hash(number << 8 | action) - hash(number << 8 | doing)
	doing = action
