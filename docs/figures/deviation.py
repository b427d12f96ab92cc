#!/usr/bin/env python3
"""Bakes the demo town at many deviations, prints a table, and draws deviation.svg beside this file.

    docs/figures/deviation.py BUILD_DIR
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

DEVIATIONS = [0, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 50]  # cells
RADII = {0.0: "#c2571a", 0.4: "#1f6fb2", 1.0: "#2e8b57"}  # metres, and each one's colour
WIDTH, HEIGHT, TOP = 330, 220, 60  # of one panel


class Bake(NamedTuple):
    polygons: int
    area: float


class Panel(NamedTuple):
    title: str
    left: int
    ticks: list[float]  # evenly spaced up the panel
    value: Callable[[list[Bake], int], float]


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def bake(tool: Path, town: Path, radius: float, deviation: float) -> Bake:
    mesh = town.with_suffix(".qgnav")
    run(tool, "bake", town, "-o", mesh, "--no-links", "--radius", radius,
        "--max-deviation", deviation)
    info = json.loads(run(tool, "info", mesh, "--json"))
    return Bake(info["polygons"], info["floor_area"])


def polygons(series: list[Bake], i: int) -> float:
    return series[i].polygons


def lost_percent(series: list[Bake], i: int) -> float:
    return 100 * (1 - series[i].area / series[0].area)


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def place(panel: Panel, i: int, value: float) -> tuple[float, float]:
    low, high = panel.ticks[0], panel.ticks[-1]
    return (panel.left + WIDTH * i / (len(DEVIATIONS) - 1),
            TOP + HEIGHT * (high - value) / (high - low))


def draw_axes(panel: Panel) -> list[str]:
    middle = panel.left + WIDTH / 2
    shapes = [text(middle, TOP - 14, panel.title),
              text(middle, TOP + HEIGHT + 40, "max deviation, in cells (not to scale)")]
    for tick in panel.ticks:
        x, y = place(panel, 0, tick)
        shapes.append(f'<path d="M{x:.0f} {y:.0f}h{WIDTH}" stroke="#ddd"/>')
        shapes.append(text(x - 8, y + 4, f"{tick:g}", "end"))
    for i, deviation in enumerate(DEVIATIONS):
        shapes.append(text(place(panel, i, 0)[0], TOP + HEIGHT + 20, f"{deviation:g}"))
    return shapes


def draw_series(panel: Panel, series: list[Bake], colour: str) -> list[str]:
    points = [place(panel, i, panel.value(series, i)) for i in range(len(series))]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return [f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>',
            *(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points)]


def ticks_for(values: list[float], step: float) -> list[float]:
    return [step * i for i in range(int(min(0, *values) // step), int(max(values) // step) + 2)]


def chart(results: dict[float, list[Bake]]) -> str:
    cases = [(series, i) for series in results.values() for i in range(len(series))]
    counts, losses = [polygons(*case) for case in cases], [lost_percent(*case) for case in cases]
    shapes = ['<svg xmlns="http://www.w3.org/2000/svg" width="830" height="335" '
              'font-family="sans-serif" font-size="13">',
              '<rect width="830" height="335" fill="white"/>']
    for panel in (Panel("Polygons", 60, ticks_for(counts, 500), polygons),
                  Panel("Floor lost, net, in percent", 470, ticks_for(losses, 5), lost_percent)):
        shapes += draw_axes(panel)
        for radius, series in results.items():
            shapes += draw_series(panel, series, RADII[radius])
    for i, (radius, colour) in enumerate(RADII.items()):
        shapes.append(text(305 + 110 * i, 20, f"radius {radius:g} m", colour=colour))
    return "\n".join([*shapes, "</svg>\n"])


def print_table(results: dict[float, list[Bake]]) -> None:
    print("| Deviation |", *(f"Radius {radius:g} m: polygons | lost |" for radius in results))
    print("|--:|" + "--:|--:|" * len(results))
    for i, deviation in enumerate(DEVIATIONS):
        print(f"| {deviation:g} |", *(f"{series[i].polygons} | {lost_percent(series, i):.1f}% |"
                                      for series in results.values()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    tools = Path(sys.argv[1]).resolve() / "tools"
    with tempfile.TemporaryDirectory() as folder:
        town = Path(folder) / "town.obj"
        run(tools / "demo" / "qinggong-town", town, town.with_suffix(".links"))
        results = {radius: [bake(tools / "qinggong", town, radius, d) for d in DEVIATIONS]
                   for radius in RADII}
    print_table(results)
    Path(__file__).with_suffix(".svg").write_text(chart(results))


if __name__ == "__main__":
    main()
