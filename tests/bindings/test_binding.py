"""The installed Python package does the job of reference.c, and gets the same bytes."""

import array
import gc
import importlib
import importlib.util
import itertools
import math
import unittest
from pathlib import Path
from typing import Any

import qinggong
from qinggong import Link, Move, Obstacle, Volume

VERTICES, TRIANGLES = Path("vertices.bin").read_bytes(), Path("triangles.bin").read_bytes()
START, GOAL = (5, 0, 5), (70, 1, 30)
SOAR = Move("soar", "jump", rise=2, reach=12, fall=5)


def bake(vertices: Any = VERTICES, triangles: Any = TRIANGLES, **options: Any) -> qinggong.World:
    return qinggong.bake(vertices, triangles, moves=[SOAR], keep_spans=True, **options)


class Binding(unittest.TestCase):
    def expect(self, data: bytes, file: str) -> None:
        self.assertEqual(Path(file).read_bytes(), data)

    def test_any_kind_of_buffer_bakes_the_same_bytes(self) -> None:
        floats, indices = array.array("f", VERTICES), array.array("I", TRIANGLES)
        inputs: list[Any] = [(VERTICES, TRIANGLES), (floats, indices),
                             (array.array("d", floats), array.array("q", indices)),
                             (list(qinggong.Points(VERTICES)), list(indices))]
        if importlib.util.find_spec("numpy"):
            numpy = importlib.import_module("numpy")
            rows = numpy.array(floats, "f8").reshape(-1, 3)
            inputs += [(numpy.asfortranarray(rows), numpy.array(indices, "i8").reshape(-1, 3))]
            self.assertEqual(rows.tolist(), numpy.asarray(qinggong.Points(VERTICES)).tolist())
        for vertices, triangles in inputs:
            self.expect(bake(vertices, triangles).to_bytes(), "reference.qgnav")

    def test_a_path_names_its_moves(self) -> None:
        bake().save(Path("python.qgnav"))
        world = qinggong.load("python.qgnav")
        path = world.find_path(START, GOAL)
        self.expect(path.points.data, "path.bin")
        self.assertEqual((True, ["walk", "soar", "walk"]), (path.complete, path.moves))
        self.assertIsNone(world.track(0))
        self.assertGreater(max(y for _, y, _ in world.track(1) or ()), 1)
        guard = world.filter(forbid=["soar"])
        self.assertEqual("partial", world.find_path(START, GOAL, guard).status)
        world.add_link(Link((6, 0, 6), (69, 1, 29), id=3))
        self.assertIn("teleport", world.find_path(START, GOAL, guard).moves)
        world.switch(3, False)
        self.assertFalse(world.find_path(START, GOAL, guard).complete)
        self.assertEqual((5, 0, 5), world.nearest_point((5, 1, 5)))
        self.assertTrue(world.raycast(START, GOAL).blocked)

    def test_stamina_limits_a_path_and_a_move_is_tested(self) -> None:
        world = qinggong.load("reference.qgnav")
        self.assertEqual("partial", world.find_path(START, GOAL, world.filter(stamina=5)).status)
        path = world.find_path(START, GOAL, world.filter(stamina=5, drains={"soar": 0.25}))
        self.assertTrue(path.complete and 69 < path.length < path.cost)
        self.assertEqual(("failed", [], [], 0, 0), world.find_path((0, 90, 0), GOAL))
        found = world.test_move((39, 0, 20), (49, 1, 20))
        self.assertEqual((True, "soar"), (found.possible, found.move))
        self.assertEqual((49, 1, 20), (found.track or [])[-1])
        self.assertEqual(("out_of_reach", None, None), world.test_move(START, GOAL, ["soar"]))

    def test_obstacles_come_and_go_in_one_instance(self) -> None:
        world = qinggong.load(Path("reference.qgnav").read_bytes())
        world.change(put=[Obstacle(7, (20, 0, 11), height=9, size=(4, 6))])
        self.expect(world.find_path(START, GOAL).points.data, "around.bin")
        self.expect(world.new_instance().find_path(START, GOAL).points.data, "path.bin")
        world.change(remove=[7])
        self.expect(world.find_path(START, GOAL).points.data, "path.bin")

    def test_a_crowd_outlives_its_closed_world(self) -> None:
        with qinggong.load("reference.qgnav") as world:
            crowd = world.crowd()
        for i in range(4):
            crowd.set_goal(crowd.add((30, 0, 10 + 2 * i)), (60, 1, 20 - 2 * i))
        for _ in range(100):
            crowd.update(0.0625)
        self.expect(crowd.positions.data, "crowd.bin")
        self.assertLessEqual(set(crowd.moves), {"walk", "soar"})
        self.assertLessEqual(set(crowd.statuses), {"walking", "waiting", "on_link"})

    def test_a_frame_converts_the_level_and_every_point(self) -> None:
        centimetres = [(100 * x, 100 * z, 100 * y) for x, y, z in qinggong.Points(VERTICES)]
        self.expect(bake(centimetres, frame="unreal").to_bytes(), "reference.qgnav")
        door = Volume([(2000, -100), (2100, -100), (2100, 4100), (2000, 4100)], -100, 900, id=4)
        world = bake(centimetres, frame="unreal", volumes=[door])
        start, goal = (500, 500, 0), (7000, 3000, 100)
        self.assertEqual(goal, world.find_path(start, goal).points[-1])
        world.switch(4, False)
        self.assertFalse(world.find_path(start, goal).complete)
        with self.assertWarnsRegex(UserWarning, "inside out"), self.assertRaises(qinggong.Error):
            bake(frame="godot")

    def test_objects_are_freed_in_any_order_and_then_refuse(self) -> None:
        for order in itertools.permutations(range(3)):
            world = qinggong.load("reference.qgnav")
            crowd, other = world.crowd(), world.new_instance()
            crowd.add(START, world.filter(shortest=True), speed=3)
            positions = crowd.positions
            for index in order:
                (world, crowd, other)[index].close()
                gc.collect()
            self.assertEqual([START], positions)
            self.assertRaisesRegex(qinggong.Error, "closed", world.find_path, START, GOAL)
            self.assertRaisesRegex(qinggong.Error, "closed", world.crowd)
            self.assertRaisesRegex(qinggong.Error, "closed", crowd.update, 1)

    def test_a_bad_argument_raises_with_its_cause(self) -> None:
        world = qinggong.load("reference.qgnav")
        wrong: Any = 7
        mistakes: list[Any] = [
            ("absent.qgnav", lambda: qinggong.load("absent.qgnav")),
            ("need finite", lambda: world.find_path((math.nan, 0, 0), GOAL)),
            ("three finite numbers", lambda: world.find_path((1, 2), GOAL)),
            ("made by World.filter", lambda: world.find_path(START, GOAL, wrong)),
            ("made by World.filter", lambda: world.crowd().add(START, wrong)),
            ("no area type 64", lambda: world.filter(area_costs={64: 2})),
            ("radius", lambda: bake(radius=-5)),
            ("no setting named 'radious'", lambda: bake(radious=1)),
            ("names vertex 99", lambda: bake(triangles=[0, 1, 99])),
            ("triples", lambda: bake(vertices=[1.0, 2.0])),
            ("no move named 'fly'", lambda: world.filter(forbid=["fly"])),
            ("agent", lambda: world.crowd().set_goal(5, GOAL)),
            ("quake", lambda: bake(frame="quake"))]
        for message, mistake in mistakes:
            self.assertRaisesRegex(qinggong.Error, message, mistake)


unittest.main()
