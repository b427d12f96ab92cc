# The hero crosses the town's roofs, and back, and each move's name is shown as it is made.
# With `-- --once`, the demo ends when the first goal is reached.
extends Node3D

const GOALS: Array[Vector3] = [Vector3(40, 19.3, -30), Vector3(-22, 0, 36)]
const CAMERA_OFFSET := Vector3(14, 15, 18)

var trips := 0

@onready var hero: QinggongAgent3D = $World/Hero
@onready var label: Label3D = $World/Hero/Move
@onready var camera: Camera3D = $Camera


func _ready() -> void:
	hero.move_started.connect(_on_move_started)
	hero.move_finished.connect(func(_move: String) -> void: label.text = "")
	hero.arrived.connect(_on_arrived)
	hero.go_to(GOALS[0])


func _process(_delta: float) -> void:
	camera.look_at_from_position(hero.global_position + CAMERA_OFFSET, hero.global_position)


func _on_move_started(move: String, from: Vector3, to: Vector3) -> void:
	label.text = move
	print("%s from %.1v to %.1v" % [move, from, to])


func _on_arrived() -> void:
	print("arrived at %.1v" % hero.global_position)
	trips += 1
	hero.go_to(GOALS[trips % GOALS.size()])
	if "--once" in OS.get_cmdline_user_args():
		get_tree().quit()
