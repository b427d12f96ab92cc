"""Finding a path with as little work in Python as can be.

Each step through ctypes costs about a tenth of what a short search does. So all the arguments are
made once and written in place, and the answer is read with one unpacking and two slices.
"""

import ctypes
import struct
from collections.abc import Sequence
from typing import Any

from . import raw
from ._native import Frame, Handle, PointLike, Points, failure, new, write_point
from ._values import Filter, Path, checked

STATUSES = {raw.QG_PATH_FAILED: "failed", raw.QG_PATH_PARTIAL: "partial",
            raw.QG_PATH_COMPLETE: "complete"}

# Indexing the library makes a function that has no argument types, and so converts nothing.
find_path = raw.library["qg_find_path"]
# This reads a qg_path's status, point count, length and cost, and passes over its two pointers.
unpack_path = struct.Struct(f"4xIN{2 * ctypes.sizeof(ctypes.c_void_p)}xff").unpack_from


class PathFinder:
    """The arguments of qg_find_path(). One thread at a time may use it."""

    def __init__(self, frame: Frame, move_names: Sequence[str]) -> None:
        self.frame, self.move_names = frame, move_names
        self.ends = (raw.qg_vec3 * 2)()
        self.start, self.goal = self.ends  # These share the array's memory.
        self.path, self.error = new(raw.qg_path), raw.qg_error()
        self.path_pointer, self.error_pointer = ctypes.byref(self.path), ctypes.byref(self.error)
        # These are the path's own two pointers, with types that a slice can copy from.
        self.points: Any = ctypes.POINTER(ctypes.c_char).from_buffer(
            self.path, raw.qg_path.points.offset)
        self.moves: Any = ctypes.POINTER(ctypes.c_uint32).from_buffer(
            self.path, raw.qg_path.moves.offset)

    def find(self, query: Handle, start: PointLike, goal: PointLike, filter: Filter | None) -> Path:
        frame = self.frame
        write_point(self.start, start)
        write_point(self.goal, goal)
        if frame.struct:
            raw.qg_points_to_mesh(frame.struct, self.ends, 2, self.ends)
        rules = None if filter is None else checked(filter)._as_parameter_
        if find_path(query._as_parameter_, self.start, self.goal, rules, self.path_pointer,
                     self.error_pointer):
            raise failure(self.error)
        status, count, length, cost = unpack_path(self.path)
        if frame.struct:
            points = frame.points_from_mesh(self.path.points, count)
        else:
            points = Points(self.points[:12 * count])
        moves = []
        for move in self.moves[:count - 1] if count else ():
            moves.append(self.move_names[move])
        # This is Path(...), without the call of a constructor that is written in Python.
        return tuple.__new__(Path, (STATUSES[status], points, moves, length, cost))
