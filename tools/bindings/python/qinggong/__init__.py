"""Qinggong: navigation meshes, with the jumps, drops, leaps and climbs across them.

    world = qinggong.load("level.qgnav")
    print(world.find_path((0, 0, 0), (20, 4, 5)).moves)

The whole C API is in `qinggong.raw`, under its own names.
"""

from . import raw
from ._crowd import Crowd
from ._native import Error, Points
from ._values import Filter, Link, Move, MoveTest, Obstacle, Path, RayHit, Volume
from ._world import World, bake, load

__version__: str = raw.qg_version().decode()
__all__ = ["Crowd", "Error", "Filter", "Link", "Move", "MoveTest", "Obstacle", "Path", "Points",
           "RayHit", "Volume", "World", "bake", "load", "raw"]
