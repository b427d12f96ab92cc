#!/usr/bin/env python3
"""Measures the share of a level's shortcuts that a bake finds, and prints it as Markdown.

A shortcut is a pair of points that the body can jump, drop or climb between. They are picked by the
referee: a checker in ../shared/referee, outside this repository, that works on the level's
triangles and shares no code with Qinggong. Each level's shortcuts are picked once, then tried as
they stand, with the level turned, and for a weaker character, both by a query and by a bake.
"""

import argparse
import importlib
import itertools
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

SHARED = Path(__file__).resolve().parents[2] / "shared"
MOST_PAIRS = 400
TURN = 30
WEAKER = "--jump-height 1.5 --leap-distance 4".split()
GAME = (
    "--height 1.7 --step 0.6 --jump-height 2 --drop-height 30 --leap-distance 12 --climb-height 0"
).split()

Points = Sequence[Sequence[float]]


def referee(module: str) -> Any:
    return importlib.import_module(module)


@dataclass
class Bake:
    """One bake of some triangles, and the referee's oracle on it."""

    tool: Path
    nav: Path
    oracle: Any

    def found(self, pairs: Sequence[Points], flags: Sequence[str] = ()) -> int:
        batch = self.nav.with_suffix(".txt")
        batch.write_text("".join(referee("course").words(*pair) + "\n" for pair in pairs))
        if not pairs:
            return 0
        lines = run(self.tool, "path", self.nav, "--batch", batch, "--shortest", *flags)
        results = [self.oracle.is_found(p, json.loads(line)) for p, line in zip(pairs, lines)]
        for pair in (pair for pair, found in zip(pairs, results) if not found):
            print(f"missed in {self.nav.stem} {' '.join(flags)}: {pair}", file=sys.stderr)
        return sum(results)


def run(*command: object) -> list[str]:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout.splitlines()


def bake(tool: Path, triangles: Sequence[Points], stem: Path, flags: Sequence[str] = ()) -> Bake:
    obj, nav, export = (stem.with_suffix(suffix) for suffix in (".obj", ".qgnav", ".json"))
    vertices = [f"v {x} {y} {z}\n" for triangle in triangles for x, y, z in triangle]
    faces = [f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, len(vertices), 3)]
    obj.write_text("".join(vertices + faces))
    run(tool, "bake", obj, "-o", nav, *flags)
    run(tool, "export", nav, "-o", export)
    oracle = referee("shortcuts").Oracle(triangles, json.loads(export.read_text()))
    return Bake(tool, nav, oracle)


def measure(tool: Path, level: Path, folder: Path) -> list[int]:
    """Polygons and links; then shortcuts and how many are found, for each of the columns."""
    triangles = referee("soup").read_obj(level)
    plain = bake(tool, triangles, folder / level.stem)
    pairs = list(itertools.islice(plain.oracle.random_shortcuts(), MOST_PAIRS))
    row = [len(plain.oracle.polygons), len(plain.oracle.links), len(pairs), plain.found(pairs)]

    place = referee("course").placement(TURN, (0, 0, 0))
    turned_triangles = [[place(p) for p in triangle] for triangle in triangles]
    turned = bake(tool, turned_triangles, folder / f"{level.stem}-turned")
    row.append(turned.found([[place(p) for p in pair] for pair in pairs]))

    weak = bake(tool, triangles, folder / f"{level.stem}-weaker", WEAKER)
    easy = list(itertools.islice(weak.oracle.random_shortcuts(), MOST_PAIRS))
    row += [len(easy), weak.found(easy), plain.found(easy, WEAKER)]

    moves_file = level.with_suffix(".moves.json")
    if not moves_file.exists():
        return row + [0, 0]
    game = bake(tool, triangles, folder / f"{level.stem}-game", GAME)
    moves = json.loads(moves_file.read_text())["moves"]
    shuffled = random.Random(1).sample(moves, len(moves))
    own = list(itertools.islice(game.oracle.game_shortcuts(shuffled), MOST_PAIRS))
    return row + [len(own), game.found(own)]


def print_row(name: str, row: Sequence[int]) -> None:
    print(f"| {name} | {' | '.join(str(count) for count in row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the qinggong executable")
    parser.add_argument("levels", type=Path, nargs="*", help="default: all of ../shared/levels")
    args = parser.parse_args()
    if not (SHARED / "referee").is_dir():
        sys.exit(f"the referee is not in {SHARED}")
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED / "referee"))
    print("| Level | Polygons | Links | Shortcuts | found | found, turned", end=" ")
    print("| Weaker | found by bake | found by query | Game's moves | found |")
    print("|---" + "|--:" * 10 + "|")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for level in args.levels or sorted(SHARED.glob("levels/*.obj")):
            rows.append(measure(args.tool.resolve(), level, Path(folder)))
            print_row(level.stem, rows[-1])
    print_row("all", [sum(column) for column in zip(*rows)])


if __name__ == "__main__":
    main()
