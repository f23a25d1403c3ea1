extends "actor.gd"

signal rang

var got := []


func take(value) -> void:
	got.append(value)


func place(flat: Vector2, deep: Vector3, title: StringName, share: float) -> void:
	got.append_array([flat, deep, title, share])


func push(thing: Node2D, force := 1) -> void:
	got.append_array([thing, force])


func refuse() -> bool:
	return false


func trip(act: MindAct) -> void:
	await act.tick()
	act.fail(["blocked", "gate"])


func listen(act: MindAct) -> void:
	got.append("heard" if await act.until(rang) else "stopped listening")


func carry(act: MindAct, _load: MindTerm) -> void:
	var tween := create_tween()
	tween.tween_interval(100)
	if not await _stagger(act):
		got.append("put down")
	tween.kill()


func _stagger(act: MindAct) -> bool:
	return await act.wait(100)


func overhear(act: MindAct) -> void:
	await rang
	got.append(act.is_over)


func plot(cell: Vector2i, path: Array[Vector2], counts: PackedInt32Array, words: Array[String]) -> void:
	got.append_array([cell, path, counts, words])


func juggle(act: MindAct) -> void:
	_throw(act, "high", 0.2)
	_throw(act, "low", 0.1)
	await act.wait(0.3)


func watch(act: MindAct, thing: Node) -> void:
	await act.until(thing.renamed)


func slide(act: MindAct) -> void:
	var tween := create_tween()
	tween.tween_interval(100)
	rang.connect(tween.kill)
	await act.until(tween.finished)


func hurry(act: MindAct) -> void:
	act.wait(1)


func blunder() -> void:
	got.pop_back().missing()


func blunder_later(act: MindAct) -> void:
	await act.tick()
	got.pop_back().missing()


func _throw(act: MindAct, ball: String, seconds: float) -> void:
	if await act.wait(seconds):
		got.append(ball)
