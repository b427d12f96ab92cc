#!/usr/bin/env python3
"""Measures how many walks the default cells lose or lengthen, and prints that as Markdown.

Each level is baked twice without links: at the defaults, and as a reference with cells a fifth as
wide and a body 0.05 m larger in radius. Points are drawn evenly over the reference's floor, and
each is paired with another that is at most 12 m away. Every pair that the reference can walk
between is a walk, and is tried on the default bake. Each miss is named on the standard error
stream, and the exit status is 1 if any level misses 0.2% of its walks or more.
"""

import argparse
import itertools
import json
import math
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Optional, Sequence

from completeness import SHARED, run

REFERENCE = "--cell-size 0.04 --radius 0.45".split()
POINTS = 20_000
FARTHEST = 12.0  # metres between the ends of a walk, in a straight line
DETOUR = 1.0  # metres by which a walk may be longer than the reference's
MOST_MISSED = 0.002

Point = Sequence[float]
Pair = tuple[Point, Point]


def plan_area(triangle: Sequence[Point]) -> float:
    a, b, c = triangle
    return abs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2


def random_points(export: Path, rng: random.Random) -> list[Point]:
    """Returns points that are evenly spread over an exported mesh."""
    polygons = json.loads(export.read_text())["polygons"]
    triangles = [triangle for polygon in polygons for triangle in polygon["surface"]]
    points: list[Point] = []
    for triangle in rng.choices(triangles, [plan_area(t) for t in triangles], k=POINTS):
        u, v = sorted((rng.random(), rng.random()))
        points.append([a * u + b * (v - u) + c * (1 - v) for a, b, c in zip(*triangle)])
    return points


def random_pairs(points: Sequence[Point], rng: random.Random) -> list[Pair]:
    """Pairs each point with a random one of the others that are near enough, if it has any."""
    squares: dict[tuple[int, int], list[Point]] = defaultdict(list)
    for point in points:
        squares[int(point[0] // FARTHEST), int(point[2] // FARTHEST)].append(point)
    pairs = []
    for (x, z), starts in squares.items():
        around = itertools.product((x - 1, x, x + 1), (z - 1, z, z + 1))
        goals = [goal for square in around for goal in squares.get(square, [])]
        for start in starts:
            if any(0 < math.dist(start, goal) <= FARTHEST for goal in goals):
                goal = start
                while not 0 < math.dist(start, goal) <= FARTHEST:
                    goal = rng.choice(goals)
                pairs.append((start, goal))
    return pairs


def walk_lengths(tool: Path, nav: Path, pairs: Sequence[Pair]) -> list[Optional[float]]:
    """Returns the length of the shortest walk between each pair, or None if there is none.

    It includes the way from each point to the mesh, so a walk gains nothing by starting elsewhere.
    """
    batch = nav.with_suffix(".txt")
    batch.write_text("".join(" ".join(map(str, [*a, *b])) + "\n" for a, b in pairs))
    paths = map(json.loads, run(tool, "path", nav, "--batch", batch, "--shortest"))
    return [
        math.dist(start, path["points"][0]) + path["length"] + math.dist(path["points"][-1], goal)
        if path["status"] == "complete"
        else None
        for (start, goal), path in zip(pairs, paths, strict=True)
    ]


def measure(tool: Path, level: Path, folder: Path, seed: int) -> tuple[int, int, int]:
    """Returns how many walks were tried, how many were lost, and how many were too long."""
    default, reference = folder / f"{level.stem}.qgnav", folder / f"{level.stem}-reference.qgnav"
    export = reference.with_suffix(".json")
    run(tool, "bake", level, "-o", default, "--no-links")
    if not export.exists():
        run(tool, "bake", level, "-o", reference, "--no-links", *REFERENCE)
        run(tool, "export", reference, "-o", export)
    rng = random.Random(seed)
    pairs = random_pairs(random_points(export, rng), rng)
    walks = lost = longer = 0
    for (start, goal), best, found in zip(
        pairs, walk_lengths(tool, reference, pairs), walk_lengths(tool, default, pairs)
    ):
        if best is None:
            continue
        walks += 1
        if found is not None and found <= best + DETOUR:
            continue
        lost += found is None
        longer += found is not None
        fault = "lost" if found is None else f"{found - best:.1f} m longer"
        ends = " ".join(f"{value:.2f}" for value in (*start, *goal))
        print(f"{level.stem}: {ends} ({best:.1f} m) is {fault}", file=sys.stderr)
    return walks, lost, longer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the qinggong executable")
    parser.add_argument("levels", type=Path, nargs="*", help="default: all of ../shared/levels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder to bake in; its references are reused")
    args = parser.parse_args()
    levels = args.levels or sorted(SHARED.glob("levels/**/*.obj"))
    if not levels:
        sys.exit(f"there are no levels in {SHARED}")
    print("| Level | Walks | Lost | Longer | Missed |\n|---|--:|--:|--:|--:|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for level in levels:
            walks, lost, longer = measure(args.tool.resolve(), level, folder, args.seed)
            if walks == 0:
                sys.exit(f"{level} has no walks")
            missed = (lost + longer) / walks
            worst = max(worst, missed)
            print(f"| {level.stem} | {walks} | {lost} | {longer} | {missed:.2%} |", flush=True)
    sys.exit(worst >= MOST_MISSED)


if __name__ == "__main__":
    main()
