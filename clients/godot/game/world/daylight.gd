class_name Daylight
extends DirectionalLight3D
## The sun, the moon and the lamps, as the clock has them.

@export var clock: Clock
@export var environment: Environment
## The colour of this light from midnight to midnight.
@export var direct: Gradient
## The colour of the shade, likewise.
@export var ambient: Gradient


func _ready() -> void:
	Sculpt.glow.emission_enabled = true


func _process(_delta: float) -> void:
	var hour := clock.hour
	light_color = direct.sample(hour / 24.0)
	environment.ambient_light_color = ambient.sample(hour / 24.0)
	# The light swings from left to right by day and back by night, so that what faces the camera is always lit.
	var day := inverse_lerp(Clock.DAWN, Clock.DUSK, hour)
	var night := fposmod(hour - Clock.DUSK, 24.0) / (24.0 - Clock.DUSK + Clock.DAWN)
	var across := day if day >= 0.0 and day <= 1.0 else 1.0 - night
	rotation_degrees = Vector3(-18.0 - 24.0 * sin(across * PI), lerpf(-70.0, 70.0, across), 0.0)
	var darkness := (
		1.0 - smoothstep(Clock.DAWN - 0.5, Clock.DAWN + 1.0, hour) + smoothstep(Clock.DUSK - 2.0, Clock.DUSK, hour)
	)
	Sculpt.glow.albedo_color = Color.WHITE.darkened(darkness)
	Sculpt.glow.emission = Palette.LAMPLIGHT * darkness
	for lamp: OmniLight3D in get_tree().get_nodes_in_group(&"lamps"):
		lamp.light_energy = darkness * 1.6
		lamp.visible = darkness > 0.0
