extends "side.gd"

const AwaitingBody := preload("awaiting_body.gd")


func _new_body() -> Body:
	return AwaitingBody.new()
