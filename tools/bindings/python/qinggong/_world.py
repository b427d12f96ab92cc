"""A world: one instance of a mesh, and the questions that can be asked of it."""

import ctypes
import os
import threading
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import raw
from ._crowd import Crowd
from ._native import (Error, Frame, Handle, Owner, Point, PointLike, Points, call, new, triples,
                      uint32)
from ._paths import PathFinder
from ._values import (Filter, Link, Move, MoveTest, Obstacle, Path, RayHit, Volume, move_bits,
                      move_names_of, move_number, track_of)

FileName = str | os.PathLike[str]


class World(Owner):
    """bake() and load() make one. Threads may share it, but take turns: give each its own
    new_instance() to run them at once."""

    def __init__(self, mesh: Handle, frame: Frame) -> None:
        self._frame, self._lock = frame, threading.Lock()
        world = Handle(raw.qg_world_create, raw.qg_world_destroy, mesh, mesh)
        self._handle = Handle(raw.qg_query_create, raw.qg_query_destroy, world, world)
        self._parents: tuple[Handle, Handle] | None = mesh, world
        self._rebuilder: Handle | None = None
        self._tester: Handle | None = None
        settings = new(raw.qg_settings)
        call(raw.qg_mesh_get_settings, mesh, settings)
        self._move_names = move_names_of(settings)
        self._finder = PathFinder(frame, self._move_names)

    def close(self) -> None:
        self._handle = self._parents = self._rebuilder = self._tester = None

    def _mesh_and_world(self) -> tuple[Handle, Handle]:
        if (parents := self._parents) is None:
            raise Error("the world is closed")
        return parents

    def new_instance(self) -> "World":
        """Another world on the same mesh, with none of this one's changes."""
        return World(self._mesh_and_world()[0], self._frame)

    def save(self, file: FileName) -> None:
        """Writes the mesh as it was baked, as a .qgnav."""
        call(raw.qg_mesh_save_file, self._mesh_and_world()[0], file_name(file))

    def to_bytes(self) -> bytes:
        parts = []

        def write(_: int, address: int, size: int) -> bool:
            parts.append(ctypes.string_at(address, size))
            return True

        call(raw.qg_mesh_save, self._mesh_and_world()[0], raw.qg_writer(write), None)
        return b"".join(parts)

    def filter(self, *, forbid: Iterable[str] = (), shortest: bool = False,
               area_costs: Mapping[int, float] | None = None,
               factors: Mapping[str, float] | None = None,
               penalties: Mapping[str, float] | None = None,
               drains: Mapping[str, float] | None = None, **fields: float) -> Filter:
        """`forbid`, `factors`, `penalties` and `drains` name moves. `fields` are those of
        qg_filter, such as jump_height and stamina."""
        struct = new(raw.qg_filter, fields)
        if shortest:
            raw.qg_filter_set_shortest(struct)
        struct.forbidden_moves |= move_bits(self._move_names, forbid)
        for table, array in ((factors, struct.move_factor), (penalties, struct.move_penalty),
                             (drains, struct.move_drain)):
            for name, value in (table or {}).items():
                array[move_number(self._move_names, name)] = value
        for area, cost in (area_costs or {}).items():
            if not 0 <= area < raw.QG_AREA_COUNT:
                raise Error(f"there is no area type {area}")
            struct.area_cost[area] = cost
        return Filter(struct)

    def find_path(self, start: PointLike, goal: PointLike, filter: Filter | None = None) -> Path:
        with self._lock:
            return self._finder.find(self._handle or self._open(), start, goal, filter)

    def test_move(self, start: PointLike, end: PointLike, moves: Iterable[str] | None = None,
                  filter: Filter | None = None) -> MoveTest:
        """Tests whether one of `moves`, or else any move, goes straight from one point to another,
        whether or not a link does. The mesh must be baked with keep_spans."""
        mesh, frame = self._mesh_and_world()[0], self._frame
        bits = 0xFFFFFFFF if moves is None else move_bits(self._move_names, moves)
        verdict, crossing = ctypes.c_uint32(), new(raw.qg_crossing)
        with self._lock:
            self._tester = tester = self._tester or Handle(
                raw.qg_tester_create, raw.qg_tester_destroy, mesh, mesh)
            call(raw.qg_test_move, tester, self._open(), bits, frame.to_mesh(start),
                 frame.to_mesh(end), filter, ctypes.byref(verdict), crossing)
        name = raw.qg_move_verdict_name(verdict).decode()
        if verdict.value != raw.QG_VERDICT_POSSIBLE:
            return MoveTest(name, None, None)
        return MoveTest(name, self._move_names[crossing.move], track_of(crossing, frame))

    def track(self, leg: int) -> Points | None:
        """The track of one leg of the last path, or None if that is a walk."""
        crossing = new(raw.qg_crossing)
        with self._lock:
            found = raw.qg_path_crossing(self._open(), uint32(leg, "leg"), crossing)
        return track_of(crossing, self._frame) if found else None

    def _position(self, spot: Any) -> Point | None:
        return self._frame.from_mesh(spot.position) if spot.polygon else None

    def nearest_point(self, point: PointLike, filter: Filter | None = None) -> Point | None:
        spot = raw.qg_spot()
        with self._lock:
            call(raw.qg_nearest_point, self._open(), self._frame.to_mesh(point), filter, spot)
        return self._position(spot)

    def raycast(self, start: PointLike, target: PointLike, filter: Filter | None = None) -> RayHit:
        spot, hit = raw.qg_spot(position=self._frame.to_mesh(start)), new(raw.qg_ray_hit)
        with self._lock:
            call(raw.qg_raycast, self._open(), spot, self._frame.to_mesh(target), filter, hit)
        return RayHit(bool(hit.blocked), self._position(hit.end), hit.fraction)

    def switch(self, id: int, on: bool) -> None:
        """Opens or shuts the volumes and the links that carry an id."""
        for function in (raw.qg_world_switch_polygons, raw.qg_world_switch_links):
            call(function, self._mesh_and_world()[1], uint32(id, "id"), on)

    def add_link(self, link: Link) -> int:
        """Returns a handle for remove_link()."""
        struct, handle = link._struct(self._frame, self._move_names), ctypes.c_uint64()
        call(raw.qg_world_add_link, self._mesh_and_world()[1], struct, ctypes.sizeof(struct),
             ctypes.byref(handle))
        return handle.value

    def remove_link(self, handle: int) -> None:
        call(raw.qg_world_remove_link, self._mesh_and_world()[1], handle)

    def change(self, put: Sequence[Obstacle] = (), remove: Sequence[int] = ()) -> None:
        """Adds, moves and removes obstacles, by id. The mesh must be baked with keep_spans."""
        mesh, world = self._mesh_and_world()
        obstacles = array_of(raw.qg_obstacle, [obstacle._struct() for obstacle in put])
        for obstacle in obstacles:
            raw.qg_obstacle_to_mesh(self._frame.struct, obstacle, None)
        ids = array_of(ctypes.c_uint32, [uint32(id, "id") for id in remove])
        change = new(raw.qg_change, {"obstacle_count": len(obstacles), "removed_count": len(ids)})
        change.obstacles, change.removed = ctypes.addressof(obstacles), ctypes.addressof(ids)
        with self._lock:
            self._rebuilder = self._rebuilder or Handle(
                raw.qg_rebuilder_create, raw.qg_rebuilder_destroy, mesh, mesh, None)
            call(raw.qg_rebuild, self._rebuilder, world, change)

    def crowd(self, **settings: float) -> Crowd:
        """`settings` are those of qg_crowd_settings."""
        return Crowd(self._mesh_and_world()[1], self._frame, self._move_names, settings)


def array_of(kind: Any, items: Sequence[Any]) -> Any:
    return (kind * len(items))(*items)


def file_name(file: FileName) -> bytes:
    if b"\0" in (name := os.fsencode(file)):
        raise Error("a file's name cannot hold a NUL")
    return name


def load(file: FileName | bytes, frame: str = "mesh") -> World:
    """Reads a .qgnav, by name or from its bytes."""
    converter = Frame(frame)
    if isinstance(file, (bytes, bytearray, memoryview)):
        data = bytes(file)
        mesh = Handle(raw.qg_mesh_load, raw.qg_mesh_destroy, None, data, len(data), None)
    else:
        mesh = Handle(raw.qg_mesh_load_file, raw.qg_mesh_destroy, None, file_name(file), None)
    return World(mesh, converter)


def bake(vertices: Any, triangles: Any, *, frame: str = "mesh", moves: Sequence[Move] = (),
         volumes: Sequence[Volume] = (), links: Sequence[Link] = (),
         obstacles: Sequence[Obstacle] = (), keep_spans: bool = False, two_sided: bool = False,
         threads: int = 0, **settings: float) -> World:
    """Bakes triangles, given as NumPy arrays, buffers or lists. `settings` are those of
    qg_settings, in metres, such as radius and jump_height. A level that seems to be in another
    frame than `frame` gets a warning."""
    converter, config = Frame(frame), new(raw.qg_settings, settings)
    config.flags |= raw.QG_KEEP_SPANS * keep_spans | raw.QG_TWO_SIDED * two_sided
    config.move_count = len(moves)  # The library refuses more than fit.
    for row, move in zip(range(raw.QG_MAX_NAMED_MOVES), moves):
        config.moves[row] = move._struct()
    call(raw.qg_settings_check, config)

    corners, indices = triples(vertices, "f", "vertices"), triples(triangles, "I", "triangles")
    prisms, names = [volume._struct() for volume in volumes], move_names_of(config)
    arrays = {
        "vertices": corners, "triangles": indices, "volumes": array_of(raw.qg_volume, prisms),
        "links": array_of(raw.qg_hand_link, [link._struct(Frame("mesh"), names) for link in links]),
        "obstacles": array_of(raw.qg_obstacle, [obstacle._struct() for obstacle in obstacles]),
        "frame": converter.struct}
    level = new(raw.qg_input, {
        "vertex_count": len(corners) // 3, "triangle_count": len(indices) // 3,
        "volume_count": len(volumes), "link_count": len(links), "obstacle_count": len(obstacles)})
    for name, data in arrays.items():
        setattr(level, name, None if data is None else ctypes.addressof(data))

    hints = new(raw.qg_hints)
    call(raw.qg_input_hints, level, config, None, hints)
    if hints.flags:
        warnings.warn(hints.message.decode(), stacklevel=2)
    options = new(raw.qg_bake_options, {"threads": threads})
    return World(Handle(raw.qg_bake, raw.qg_mesh_destroy, None, level, config, options), converter)
