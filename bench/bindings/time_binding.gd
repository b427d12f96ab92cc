# The twin of time_binding.c, through the Godot add-on. A tick also moves each agent's node.
# GDScript has no clock of processor time, so these are wall times.
extends SceneTree


func _initialize() -> void:
	await process_frame
	var mesh := QinggongMesh.new()
	mesh.data = FileAccess.get_file_as_bytes("res://reference.qgnav")
	var path := INF
	var tick := INF
	for attempt in 5:
		var world := QinggongWorld3D.new()
		world.mesh = mesh
		root.add_child(world)
		var start := Time.get_ticks_usec()
		for i in 20000:
			world.find_path(Vector3(35, 0, 5), Vector3(55, 1, 9))
		path = minf(path, (Time.get_ticks_usec() - start) / 20000.0)

		for i in 1000:
			var agent := QinggongAgent3D.new()
			agent.position = Vector3(1 + floori(i / 40.0), 0, 1 + 0.9375 * (i % 40))
			world.add_child(agent)
			agent.go_to(agent.position + Vector3(14, 0, 0))
		start = Time.get_ticks_usec()
		for i in 100:
			world.step(0.0625)
		tick = minf(tick, (Time.get_ticks_usec() - start) / 100.0)
		world.free()
	print("| Godot | %.1f | %.0f |" % [path, tick])
	quit()
