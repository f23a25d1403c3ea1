@tool
extends HTTPRequest
## Calls the JSON form of mindwire.v1.InspectService, one call at a time.

const PATIENCE := 5.0


func _init() -> void:
	timeout = PATIENCE


## Gives the response, or {"error": why}.
func ask(url: String, method: String, question: Dictionary) -> Dictionary:
	var headers: PackedStringArray = ["Content-Type: application/json"]
	if request("%s/inspect/%s" % [url, method], headers, HTTPClient.METHOD_POST, JSON.stringify(question)) != OK:
		return {"error": "The inspector at %s cannot be asked." % url}
	var reply: Array = await request_completed
	var status: int = reply[1]
	var body: PackedByteArray = reply[3]
	if reply[0] != RESULT_SUCCESS:
		return {"error": "The inspector at %s does not answer." % url}
	if status == HTTPClient.RESPONSE_UNAUTHORIZED:
		return {"error": "The server wants the operators' token. Open the inspector, and give it there."}
	var json := JSON.new()
	if json.parse(body.get_string_from_utf8()) != OK or json.data is not Dictionary:
		return {"error": "The inspector at %s answered with the status %d." % [url, status]}
	var response: Dictionary = json.data
	return response if status == HTTPClient.RESPONSE_OK else {"error": response.get("message", "")}
