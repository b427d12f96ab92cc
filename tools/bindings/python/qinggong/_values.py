"""The plain values that go into the library and come out of it."""

import ctypes
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from . import raw
from ._native import Error, Frame, Point, PointLike, Points, new

MoveType = Literal["jump", "flight", "drop", "mantle", "vault", "climb", "glide", "wall_run"]


@dataclass(frozen=True)
class Move:
    """One row of a table of named moves. Lengths are metres; None is the type's own default."""

    name: str
    type: MoveType
    rise: float = 0
    reach: float = 0
    fall: float = 0
    ratio: float = 0
    factor: float | None = None
    penalty: float | None = None
    speed: float = 0

    def _struct(self) -> Any:
        types = {raw.qg_move_type_name(number): number for number in range(1, raw.QG_MOVE_COUNT)}
        if self.type.encode() not in types:
            raise Error(f"move {self.name}: there is no type named {self.type!r}")
        fields = {name: value for name, value in vars(self).items() if value is not None}
        name = self.name.encode()[:raw.QG_MOVE_NAME_SIZE]  # The library refuses one that fills it.
        return new(raw.qg_named_move, fields | {"name": name, "type": types[self.type.encode()]})


@dataclass(frozen=True)
class Obstacle:
    """An upright box if it has a `size` along the two level axes, or else a cylinder. `position` is
    the middle of its bottom, and `turn` is in degrees, counter-clockwise seen from above."""

    id: int
    position: PointLike
    height: float
    size: tuple[float, float] | None = None
    radius: float = 0
    turn: float = 0

    def _struct(self) -> Any:
        size_x, size_z = self.size or (0, 0)
        return new(raw.qg_obstacle, {
            "id": self.id, "position": Frame("mesh").to_mesh(self.position), "height": self.height,
            "shape": raw.QG_OBSTACLE_BOX if self.size else raw.QG_OBSTACLE_CYLINDER,
            "size_x": size_x, "size_z": size_z, "radius": self.radius, "turn": self.turn})


@dataclass(frozen=True)
class Volume:
    """An upright convex prism that marks what is in it: a lake with an area type, a door with an
    id. The outline lies along the two level axes."""

    outline: Sequence[tuple[float, float]]
    bottom: float
    top: float
    id: int = 0
    area: int = 0
    flags: int = 0
    rules: int = 0

    def _struct(self) -> Any:
        numbers = [number for a, b in self.outline for number in (a, b)]
        surface = raw.qg_surface(self.area, self.rules, self.flags)
        if (surface.area, surface.rules, surface.flags) != (self.area, self.rules, self.flags):
            raise Error("a volume's area, rules or flags is out of range")
        struct = new(raw.qg_volume, {"corner_count": len(self.outline), "bottom": self.bottom,
                                     "top": self.top, "user_id": self.id, "surface": surface})
        struct.corners = (ctypes.c_float * len(numbers))(*numbers)  # This keeps them alive.
        struct.outline = ctypes.addressof(struct.corners)
        return struct


@dataclass(frozen=True)
class Link:
    """A link placed by hand, from a point to a point."""

    start: PointLike
    end: PointLike
    move: str = "teleport"
    id: int = 0
    cost: float = 0
    two_way: bool = False

    def _struct(self, frame: Frame, move_names: Sequence[str]) -> Any:
        start, end = frame.to_mesh(self.start), frame.to_mesh(self.end)
        return new(raw.qg_hand_link, {
            "from_": (start, start), "to": (end, end), "move": move_number(move_names, self.move),
            "user_id": self.id, "cost": self.cost, "two_way": int(self.two_way)})


class Path(NamedTuple):
    """Leg i runs from points[i] to points[i + 1] by moves[i]. Length and cost are in metres."""

    status: Literal["failed", "partial", "complete"]
    points: Points
    moves: list[str]
    length: float
    cost: float

    @property
    def complete(self) -> bool:
        return self.status == "complete"


class RayHit(NamedTuple):
    blocked: bool
    end: Point | None
    fraction: float


class MoveTest(NamedTuple):
    """`verdict` is "possible", "shut_door", "no_track", "out_of_reach", "no_such_move" or
    "off_mesh". If it is possible, `move` names the move that makes it, along `track`."""

    verdict: str
    move: str | None
    track: Points | None

    @property
    def possible(self) -> bool:
        return self.verdict == "possible"


class Filter:
    """What one character may do, and what it costs. World.filter() makes one."""

    def __init__(self, struct: Any) -> None:
        self._as_parameter_ = ctypes.pointer(struct)


def checked(filter: Filter) -> Filter:
    if not isinstance(filter, Filter):
        raise Error("a filter is made by World.filter()")
    return filter


def move_names_of(settings: Any) -> list[str]:
    return [(raw.qg_settings_move_name(settings, move) or b"").decode()
            for move in range(raw.QG_MOVE_COUNT)]


def move_number(names: Sequence[str], name: str) -> int:
    if not name or name not in names:
        raise Error(f"there is no move named {name!r}")
    return names.index(name)


def move_bits(names: Sequence[str], moves: Iterable[str]) -> int:
    """A set of moves, as the library takes it. One name stands for a list of that one."""
    listed = [moves] if isinstance(moves, str) else moves
    return sum({1 << move_number(names, name) for name in listed})


def track_of(crossing: Any, frame: Frame) -> Points:
    return frame.points_from_mesh(ctypes.addressof(crossing.points), crossing.point_count)
