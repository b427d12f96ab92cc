# The Godot add-on gives the bytes of reference.c, bakes each kind of geometry, and turns mistakes
# into errors. Each test returns true at its end, so one that a script error stops is a failure.
extends SceneTree

const START := Vector3(5, 0, 5)
const GOAL := Vector3(70, 1, 30)

var failures := 0


func _initialize() -> void:
	await process_frame
	for test: Callable in [
		bakes_the_reference_from_a_scene, a_saved_scene_keeps_its_mesh, obstacles_come_move_and_go,
		agents_match_the_reference_and_name_their_moves, a_teleport_is_named_too,
		stamina_limits_a_path_and_a_move_is_tested, an_agent_under_a_moved_parent_is_placed_globally,
		every_kind_of_geometry_is_baked, mistakes_are_errors, anything_can_be_freed_first
	]:
		check(test.call() == true, test.get_method())
	quit(1 if failures > 0 else 0)


func check(is_true: bool, what: String) -> void:
	if not is_true:
		failures += 1
		print("FAILED: ", what)


func file(name: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes("res://" + name)


func empty_world() -> QinggongWorld3D:
	var world := QinggongWorld3D.new()
	world.bake_on_ready = false
	world.auto_step = false
	root.add_child(world)
	return world


func loaded_world() -> QinggongWorld3D:
	var world := empty_world()
	var mesh := QinggongMesh.new()
	mesh.data = file("reference.qgnav")
	world.mesh = mesh
	return world


func add_agent(parent: Node, at: Vector3, goal: Vector3) -> QinggongAgent3D:
	var agent := QinggongAgent3D.new()
	agent.position = at
	parent.add_child(agent)
	check(agent.go_to(goal) == OK, "an agent takes a goal")
	return agent


func path_bytes(world: QinggongWorld3D) -> PackedByteArray:
	return world.find_path(START, GOAL).points.to_byte_array()


func bakes_the_reference_from_a_scene() -> bool:
	var world := empty_world()
	for centre: Vector3 in [Vector3(20, 0, 20), Vector3(68, 1, 20)]:
		var plane := PlaneMesh.new()
		plane.size = Vector2(40, 40)
		var platform := MeshInstance3D.new()
		platform.mesh = plane
		platform.position = centre
		platform.scale.x = -1  # The mirror gives each square the diagonal that it has in C.
		world.add_child(platform)
	var soar := QinggongMove.new()
	soar.move_name = "soar"
	soar.rise = 2
	soar.reach = 12
	soar.fall = 5
	world.moves = QinggongMoves.new()
	world.moves.moves = [soar]
	check(world.bake_button.call() == OK, "the bake succeeds")
	check(world.mesh.data == file("reference.qgnav"), "the mesh has C's bytes")
	check(path_bytes(world) == file("path.bin"), "the path has C's bytes")
	check(world.find_path(START, GOAL).moves == PackedStringArray(["walk", "soar", "walk"]), "moves")
	check(world.find_path(START, GOAL, ["soar"]).status == "partial", "a move can be forbidden")
	world.show_mesh = true
	check(world.get_child(-1, true).mesh.get_surface_count() == 2, "faces and lines are drawn")
	check(world.bake() == OK and world.mesh.data == file("reference.qgnav"), "but not baked")
	soar.reach = -1
	check(world.bake() == FAILED and "soar" in world.get_last_error(), "a bad move is named")
	check(path_bytes(world) == file("path.bin"), "a failed bake keeps the old mesh")
	world.free()
	return true


func a_saved_scene_keeps_its_mesh() -> bool:
	var world := loaded_world()
	var scene := PackedScene.new()
	scene.pack(world)
	world.free()
	check(ResourceSaver.save(scene, "res://saved.tscn") == OK, "the scene is saved")
	world = load("res://saved.tscn").instantiate()
	check(path_bytes(world) == file("path.bin"), "the loaded scene has C's path")
	world.free()
	return true


func obstacles_come_move_and_go() -> bool:
	var world := loaded_world()
	var crate := QinggongObstacle3D.new()
	crate.size = Vector3(4, 9, 6)
	crate.position = Vector3(20, 0, 11)
	world.add_child(crate)
	check(world.update_obstacles() == OK and path_bytes(world) == file("around.bin"), "it comes")
	crate.position = Vector3(10, 0, 30)
	crate.size = Vector3(12, 9, 1)
	crate.rotation_degrees.y = 45
	world.step(0.1)
	var inside := crate.global_transform * Vector3(4, 0, 0)
	check(world.nearest_point(inside).distance_to(inside) > 0.5, "it turns as the node does")
	check(world.nearest_point(Vector3(20, 0, 11)).is_equal_approx(Vector3(20, 0, 11)), "it moved")
	crate.free()
	check(world.update_obstacles() == OK and path_bytes(world) == file("path.bin"), "it goes")
	world.free()
	return true


func listen(agent: QinggongAgent3D) -> Array[String]:
	var heard: Array[String] = []
	agent.move_started.connect(func(move: String, _from: Vector3, _to: Vector3) -> void:
		heard.append("start " + move))
	agent.move_finished.connect(func(move: String) -> void: heard.append("finish " + move))
	agent.arrived.connect(func() -> void: heard.append("arrived"))
	agent.blocked.connect(func() -> void: heard.append("blocked"))
	return heard


func agents_match_the_reference_and_name_their_moves() -> bool:
	var world := loaded_world()
	var agents: Array[QinggongAgent3D] = []
	for i in 4:
		agents.append(add_agent(world, Vector3(30, 0, 10 + 2 * i), Vector3(60, 1, 20 - 2 * i)))
	var heard := listen(agents[0])
	for tick in 100:
		world.step(0.0625)
	var positions := PackedVector3Array()
	for agent in agents:
		positions.append(agent.global_position)
	check(positions.to_byte_array() == file("crowd.bin"), "the crowd has C's bytes")
	for tick in 400:
		world.step(0.0625)
	check(heard == ["start soar", "finish soar", "arrived"], "signals: %s" % [heard])
	agents[0].forbidden_moves = ["soar"]
	agents[0].go_to(START)
	world.mesh = world.mesh
	for tick in 400:
		world.step(0.0625)
	check(heard.slice(3) == ["blocked"], "orders outlast a new mesh: %s" % [heard])
	world.free()
	return true


func a_teleport_is_named_too() -> bool:
	var world := loaded_world()
	check(world.add_teleport(START, GOAL) == OK, "a teleport is added")
	var far := listen(add_agent(world, START + Vector3(3, 0, 0), GOAL + Vector3(3, 0, 0)))
	var near := listen(add_agent(world, START, GOAL + Vector3(0, 0, 3)))
	for tick in 200:
		world.step(0.0625)
	for heard: Array[String] in [far, near]:
		check(heard == ["start teleport", "finish teleport", "arrived"], "signals: %s" % [heard])
	world.free()
	return true


func stamina_limits_a_path_and_a_move_is_tested() -> bool:
	var world := loaded_world()
	check(world.find_path(START, GOAL, [], {most = 5}).status == "partial", "too tired")
	var fit := {most = 5, spent = 1, recovery = 0.5, drains = {soar = 0.25}}
	check(world.find_path(START, GOAL, [], fit).status == "complete", "a lighter drain")
	check(world.find_path(START, GOAL, [], {mots = 5}).is_empty(), "a misspelt key")
	check(world.find_path(START, GOAL, [], {most = "5"}).is_empty(), "a text for a number")
	var test := world.test_move(Vector3(39, 0, 20), Vector3(49, 1, 20))
	check(test.verdict == "possible" and test.move == "soar" and test.track[-1].x == 49, "possible")
	check(world.test_move(START, GOAL, ["soar"]) == {"verdict": "out_of_reach"}, "out of reach")
	world.free()
	return true


func an_agent_under_a_moved_parent_is_placed_globally() -> bool:
	var world := loaded_world()
	var squad := Node3D.new()
	squad.position = Vector3(10, 0, 10)
	squad.rotation_degrees.y = 90
	world.add_child(squad)
	var inner := add_agent(squad, Vector3.ZERO, Vector3(14, 0, 10))
	var outer := add_agent(world, START, Vector3(9, 0, 5))
	for tick in 100:
		world.step(0.0625)
	check(inner.global_position.distance_to(Vector3(14, 0, 10)) < 0.1, "under a moved parent")
	check(outer.global_position.distance_to(Vector3(9, 0, 5)) < 0.1, "under the world")
	world.free()
	return true


func body_of(shape: Shape3D) -> StaticBody3D:
	var body := StaticBody3D.new()
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	return body


func every_kind_of_geometry_is_baked() -> bool:
	# Each of these has its top 1 m above its origin.
	var cube := BoxMesh.new()
	cube.size = Vector3(6, 2, 6)
	var box := BoxShape3D.new()
	box.size = cube.size
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 3
	var hills := HeightMapShape3D.new()
	hills.map_width = 5
	hills.map_depth = 5
	hills.map_data = PackedFloat32Array(range(25).map(func(_i: int) -> float: return 1.0))
	var mirrored := MeshInstance3D.new()
	mirrored.mesh = cube
	mirrored.scale.x = -1
	var csg := CSGBox3D.new()
	csg.size = cube.size
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, cube)
	grid.cell_center_y = false
	grid.set_cell_item(Vector3i.ZERO, 0)
	var ignored := body_of(box)
	ignored.add_to_group("qinggong_ignore")
	var nodes: Array[Node3D] = [
		body_of(box), body_of(cylinder), body_of(hills), body_of(cube.create_convex_shape()),
		body_of(cube.create_trimesh_shape()), mirrored, csg, grid, ignored
	]
	var world := QinggongWorld3D.new()
	world.position.y = 3
	for i in nodes.size():
		nodes[i].position.x = 20 * i
		world.add_child(nodes[i])
	root.add_child(world)
	for i in nodes.size():
		var top := Vector3(20 * i, 4, 0)
		var has_floor := world.nearest_point(top).distance_to(top) < 0.11
		check(has_floor == (nodes[i] != ignored), "the floor of node %d" % i)
	world.free()
	return true


func mistakes_are_errors() -> bool:
	var world := empty_world()
	check(world.find_path(START, GOAL).is_empty() and "no mesh" in world.get_last_error(), "no mesh")
	check(world.bake() == FAILED and "no triangles" in world.get_last_error(), "nothing to bake")
	world.cell_size = -1
	check(world.bake_faces(BoxMesh.new().get_faces()) == FAILED, "a bad setting fails")
	check("cell_size" in world.get_last_error(), "with the library's message")
	var damaged := QinggongMesh.new()
	damaged.data = file("reference.qgnav").slice(0, 100)
	world.mesh = damaged
	check(not "cell_size" in world.get_last_error() and world.step(0.1) == FAILED, "a damaged mesh")
	world.free()
	world = loaded_world()
	check(world.find_path(Vector3(NAN, 0, 0), GOAL).is_empty(), "a start that is not a number")
	check(world.find_path(START, GOAL, ["fly"]).is_empty() and "fly" in world.get_last_error(), "fly")
	check(add_agent(world, START, GOAL).go_to(Vector3.INF) == FAILED, "a goal at infinity")
	check(world.step(-1) == FAILED, "a step back in time")
	world.free()
	return true


func anything_can_be_freed_first() -> bool:
	var world := loaded_world()
	var outsider := QinggongAgent3D.new()
	outsider.world_path = world.get_path()
	outsider.position = Vector3(38, 0, 5)
	root.add_child(outsider)
	outsider.go_to(GOAL)
	var victim := add_agent(world, START, GOAL)
	outsider.move_started.connect(func(_move: String, _from: Vector3, _to: Vector3) -> void:
		victim.free()
		world.mesh = null)
	var result: int = OK
	for tick in 200:
		if result == OK:
			result = world.step(0.0625)
	check(result == FAILED and not is_instance_valid(victim), "a handler frees an agent and the mesh")
	world.free()
	check(outsider.go_to(START) == FAILED and "freed" in outsider.get_last_error(), "a freed world")
	check(outsider.get_status() == "none", "its agent is in no crowd")
	outsider.free()
	return true
