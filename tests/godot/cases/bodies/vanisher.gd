extends "actor.gd"


func vanish(act: MindAct) -> void:
	act.ended.connect(_on_ended)
	await act.tick()
	queue_free()
	while await act.tick():
		pass


func pop() -> void:
	queue_free()


func leave() -> void:
	get_parent().remove_child(self)
