#!/usr/bin/env python3
"""Builds the small levels of how-it-works.md, and draws its pictures into guide/ beside this file.

    docs/figures/guide.py QINGGONG [FOLDER]
"""

import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

Point = tuple[float, float, float]
Solid = list[Point]  # eight corners; bits 0, 1 and 2 of an index choose the high x, y and z
Spot = tuple[float, float]  # x and z

STAGES = {"spans": "spans", "floor": "floor", "distance": "distance", "regions": "regions",
          "raw-outlines": "floor,raw-outlines", "outlines": "floor,outlines",
          "polygons": "polygons", "links": "polygons,links"}
CHORD_DEVIATION, CELL = 5, 0.2  # cells; metres
PIXELS, PANEL = 40, (10.4, 6.4)  # in a metre; metres


def box(low: Point, high: Point) -> Solid:
    return [((high if i & 1 else low)[0], (high if i & 2 else low)[1], (high if i & 4 else low)[2])
            for i in range(8)]


def placed(solid: Solid, degrees: float, east: float, south: float) -> Solid:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(east + x * cos + z * sin, y, south + z * cos - x * sin) for x, y, z in solid]


def yard() -> list[Solid]:
    """Ground with a pit, a ramp up to a deck, a turned crate, and a tower too high to jump."""
    ramp = [(x, 0.01 if y > 0 and x < 4 else y, z) for x, y, z in box((3, 0, 1), (9, 2.6, 3.6))]
    return [box((1, -0.6, 1), (19, 0, 9)), box((1, -0.6, 9), (9, 0, 14)),
            box((12, -0.6, 9), (19, 0, 14)), box((9, -0.6, 12), (12, 0, 14)),
            ramp, box((9, 2.3, 1), (14.5, 2.6, 6.5)), box((9, 0, 6.1), (9.4, 2.3, 6.5)),
            box((14.1, 0, 6.1), (14.5, 2.3, 6.5)), box((16, 0, 1), (19, 7, 4.5)),
            placed(box((-1.2, 0, -1.2), (1.2, 1.2, 1.2)), 25, 5, 9.5)]


def bridges() -> list[Solid]:
    """One broken bridge along the grid, and its twin across it."""
    halves = [box((-6, -0.4, -1.5), (-1.5, 0, 1.5)), box((1.5, -0.4, -1.5), (6, 0, 1.5))]
    return [placed(half, *at) for at in ((0, 7, 12), (45, 26, 12)) for half in halves]


def hall() -> list[Solid]:
    """A wall with a buttress, across from a wall with an alcove as deep."""
    walls = [((0, 0), (10.4, 0.4)), ((0, 0), (0.4, 6.4)), ((10, 0), (10.4, 6.4)),
             ((4.6, 0), (5.8, 1.2)), ((0, 5.2), (4, 6.4)), ((6.4, 5.2), (10.4, 6.4)),
             ((4, 6), (6.4, 6.4))]
    return [box((0, -0.4, 0), (10.4, 0, 6.4)),
            *(box((a[0], 0, a[1]), (b[0], 1.5, b[1])) for a, b in walls)]


def write_level(path: Path, solids: list[Solid]) -> Path:
    faces = ["f " + " ".join(str(int(i) - 8) for i in face)
             for face in ("2673", "0154", "0462", "1375", "0231", "4576")]
    lines = [line for solid in solids
             for line in [*(f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in solid), *faces]]
    path.write_text("\n".join(lines) + "\n")
    return path


def export(tool: str, level: Path, stages: str, output: Path, flags: str) -> None:
    subprocess.run([tool, "export", level, "--stage", stages, "-o", output, *flags.split()],
                   check=True)


def read_ground(path: Path) -> dict[str, list[tuple[str, list[Spot]]]]:
    """By feature, the colour and the points of each primitive that lies on the ground."""
    found, group, vertices = defaultdict(list), "", []
    for kind, *words in map(str.split, path.read_text().splitlines()):
        if kind == "g":
            group = words[0]
        elif kind == "v":
            vertices.append(list(map(float, words)))
        elif kind != "#":
            own = [vertices[int(word) - 1] for word in words]
            colour = "#" + "".join(f"{round(255 * part):02x}" for part in own[0][3:])
            if own[0][1] < 1:
                found[group].append((colour, [(x, z) for x, _, z, *_ in own]))
    return found


def ring_of(edges: list[tuple[str, list[Spot]]]) -> list[Spot]:
    following = {start: end for _, (start, end) in edges}
    ring = [min(following)]
    while len(ring) <= len(following):
        ring.append(following[ring[-1]])
    return ring


def douglas_peucker(line: list[Spot], tolerance: float) -> list[Spot]:
    """The plain method, which asks of a chord only how far it strays."""
    (ax, az), (bx, bz) = line[0], line[-1]
    chord = math.dist(line[0], line[-1])
    strays = [abs((bx - ax) * (z - az) - (bz - az) * (x - ax)) / chord if chord
              else math.dist((x, z), line[0]) for x, z in line]
    if max(strays) <= tolerance:
        return [line[0], line[-1]]
    worst = strays.index(max(strays))
    return (douglas_peucker(line[:worst + 1], tolerance)[:-1]
            + douglas_peucker(line[worst:], tolerance))


def panel(left: int, title: str, cells: str, outline: list[Spot]) -> str:
    points = " ".join(f"{x:g},{z:g}" for x, z in outline)
    dots = "".join(f'<circle cx="{x:g}" cy="{z:g}" r="0.08"/>' for x, z in outline)
    middle = left + PIXELS * PANEL[0] / 2
    return (f'<text x="{middle:g}" y="22" text-anchor="middle">{title}</text>\n'
            f'<g transform="translate({left} 34) scale({PIXELS})">\n{cells}\n'
            f'<polyline points="{points}" fill="none" stroke="#0c2a78" stroke-width="0.06"/>\n'
            f"{dots}</g>\n")


def chords_svg(stages: Path) -> str:
    ground = read_ground(stages)
    cells = f'<g id="cells"><rect width="{PANEL[0]}" height="{PANEL[1]}" fill="#6b6e76"/>'
    for feature in ("kept", "margin", "unsafe"):
        squares = "".join(f"M{min(spots)[0]:g} {min(spots)[1]:g}h.2v.2h-.2z"
                          for _, spots in ground[feature])
        cells += (f'\n<path d="{squares}" fill="{ground[feature][0][0]}" stroke="white" '
                  'stroke-opacity="0.3" stroke-width="0.015"/>')
    plain = douglas_peucker(ring_of(ground["raw_outline"]), CHORD_DEVIATION * CELL)
    return ('<svg xmlns="http://www.w3.org/2000/svg" width="880" height="304" '
            'font-family="sans-serif" font-size="14">\n'
            '<rect width="880" height="304" fill="white"/>\n'
            + panel(14, "Distance alone: a chord cuts through the buttress", cells + "</g>", plain)
            + panel(450, "With the chord test: it goes round", '<use href="#cells"/>',
                    ring_of(ground["outline"])) + "</svg>\n")


def draw_all(tool: str, work: Path, folder: Path) -> None:
    level = write_level(work / "yard.obj", yard())
    for name, stages in STAGES.items():
        export(tool, level, stages, folder / f"{name}.png",
               "--size 880x600 --azimuth 15 --elevation 42 --box 0 -1 0 20 9 15")
    export(tool, write_level(work / "bridges.obj", bridges()), "floor,outlines,links",
           folder / "bridges.png", "--size 880x440 --azimuth 0 --elevation 65")
    export(tool, write_level(work / "hall.obj", hall()), "floor,raw-outlines,outlines",
           work / "stages.obj", f"--max-deviation {CHORD_DEVIATION}")
    (folder / "chords.svg").write_text(chords_svg(work / "stages.obj"))


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder = Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).with_suffix("")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        draw_all(sys.argv[1], Path(work), folder)


if __name__ == "__main__":
    main()
