extends "body.gd"
## Its action resumes in every tick, as one that moves the character does.


func perform(act: MindAct, action: int) -> void:
	start(action)
	while await act.tick():
		pass
	stop(action)
