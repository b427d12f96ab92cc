"""A crowd: agents that walk to their goals and avoid each other."""

import ctypes
import threading
from collections.abc import Callable, Sequence
from typing import Any

from . import raw
from ._native import Error, Frame, Handle, Owner, PointLike, Points, call, new, uint32
from ._values import Filter, checked, track_of


class Crowd(Owner):
    """World.crowd() makes one. An agent is its index in `positions` and the other lists."""

    def __init__(self, world: Handle, frame: Frame, move_names: Sequence[str],
                 settings: dict[str, float]) -> None:
        self._frame, self._move_names, self._lock = frame, move_names, threading.Lock()
        self._filters: dict[int, Filter | None] = {}  # The library keeps only pointers to them.
        self._handle = Handle(raw.qg_crowd_create, raw.qg_crowd_destroy, (world, self._filters),
                              world, new(raw.qg_crowd_settings, settings))

    def add(self, position: PointLike, filter: Filter | None = None, **settings: float) -> int:
        """Adds an idle agent. `settings` are those of qg_agent_settings: speed and so on."""
        struct, agent = new(raw.qg_agent_settings, settings), ctypes.c_uint32()
        if filter is not None:
            struct.filter = ctypes.addressof(checked(filter)._as_parameter_.contents)
        with self._lock:
            call(raw.qg_crowd_add, self._open(), self._frame.to_mesh(position), struct,
                 ctypes.byref(agent))
            self._filters[agent.value] = filter
        return agent.value

    def remove(self, agent: int) -> None:
        with self._lock:
            if not raw.qg_crowd_remove(self._open(), uint32(agent, "agent")):
                raise Error(f"agent {agent} is not in the crowd")

    def _tell(self, function: Callable[..., int], agent: int, *points: PointLike) -> None:
        with self._lock:
            call(function, self._open(), uint32(agent, "agent"), *map(self._frame.to_mesh, points))

    def set_goal(self, agent: int, goal: PointLike) -> None:
        self._tell(raw.qg_crowd_set_goal, agent, goal)

    def set_velocity(self, agent: int, velocity: PointLike) -> None:
        self._tell(raw.qg_crowd_set_velocity, agent, velocity)

    def move(self, agent: int, position: PointLike, velocity: PointLike = (0, 0, 0)) -> None:
        """Says where the game has moved an agent, such as a player. The others avoid it."""
        self._tell(raw.qg_crowd_move, agent, position, velocity)

    def place(self, agent: int, position: PointLike) -> None:
        self._tell(raw.qg_crowd_place, agent, position)

    def stop(self, agent: int) -> None:
        self._tell(raw.qg_crowd_stop, agent)

    def update(self, seconds: float) -> None:
        with self._lock:
            call(raw.qg_crowd_update, self._open(), seconds)

    def _read(self, field: str, copy: Callable[[int, int], Any]) -> Any:
        agents = new(raw.qg_crowd_agents)
        with self._lock:
            handle = self._open()
            call(raw.qg_crowd_get_agents, handle, agents)
            return copy(getattr(agents, field), agents.count)

    def _numbers(self, field: str) -> Sequence[int]:
        data: bytes = self._read(field, lambda at, count: ctypes.string_at(at or 0, 4 * count))
        return memoryview(data).cast("I")

    @property
    def positions(self) -> Points:
        """Every agent's feet, as a copy that is made in one piece."""
        points: Points = self._read("positions", self._frame.points_from_mesh)
        return points

    @property
    def velocities(self) -> Points:
        points: Points = self._read("velocities", self._frame.points_from_mesh)
        return points

    @property
    def events(self) -> Sequence[int]:
        """The raw.QG_EVENT_* bits of the last update."""
        return self._numbers("events")

    @property
    def statuses(self) -> list[str]:
        """"walking", "waiting", "arrived" and so on."""
        numbers = self._numbers("statuses")
        names = {number: raw.qg_agent_status_name(number).decode() for number in set(numbers)}
        return list(map(names.__getitem__, numbers))

    @property
    def moves(self) -> list[str]:
        return list(map(self._move_names.__getitem__, self._numbers("moves")))

    def track(self, agent: int) -> Points | None:
        """The track of the link that an agent is on, or of the next on its way."""
        crossing = new(raw.qg_crossing)
        with self._lock:
            found = raw.qg_crowd_crossing(self._open(), uint32(agent, "agent"), crossing)
        return track_of(crossing, self._frame) if found else None
