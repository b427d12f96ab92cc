#!/usr/bin/env python3
"""Rewrites the figures and the chart of docs/benchmarks.md from the JSON of benchmark runs.

The first file is a run over many levels. Each other is a run on one large level. All that stands
between the page's two markers is replaced; the method, below them, is left alone.
"""

import argparse
import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Sequence

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"
BEGIN = "<!-- figures: written by bench/publish.py -->"
END = "<!-- end of figures -->"

Json = dict[str, Any]


@dataclass
class Ratio:
    """One of a run's headlines, such as our speed against Detour's."""

    headline: str
    target: str
    mean: float
    levels: dict[str, float]

    @property
    def is_speed(self) -> bool:
        """More is better. The other ratios are of costs."""
        return "speed against" in self.headline

    @property
    def losses(self) -> dict[str, float]:
        """The levels on which the other library wins, worst first."""
        lost = [(name, value) for name, value in self.levels.items()
                if (value < 0.995 if self.is_speed else value > 1.005)]
        return dict(sorted(lost, key=lambda loss: loss[1], reverse=not self.is_speed))


def ratios_of(run: Json) -> list[Ratio]:
    return [
        Ratio(column["headline"], column["target"], column["geometric_mean"],
              {level: cell["value"] for level, cell in column["levels"].items()
               if cell["value"] is not None})
        for table in run["tables"].values() for column in table.values() if "headline" in column
    ]


def levels_of(run: Json) -> list[str]:
    columns = [column for table in run["tables"].values() for column in table.values()]
    return list(columns[0]["levels"])


# ---- Words and tables ----


def short(level: str) -> str:
    return Path(level).stem


def number(value: Optional[float], spread: Optional[float] = None, is_ratio: bool = False) -> str:
    """Three significant digits, or every digit of a whole number."""
    if value is None:
        return ""
    decimals = (abs(value) < 100) + (abs(value) < 10)
    if is_ratio:
        return f"{value:.{decimals}f}×"
    if spread is not None:
        return f"{value:.{decimals}f} ±{spread:.0%}"
    return f"{value:.{0 if value == int(value) else decimals}f}"


def markdown(rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    lines.insert(1, "|---|" + "--:|" * (len(rows[0]) - 1))
    return "\n".join(lines)


def summary(main: Json, large: Sequence[Json]) -> str:
    others = {short(levels_of(run)[0]): {r.headline: r.mean for r in ratios_of(run)}
              for run in large if ratios_of(run)}
    rows = [["Ratio", "Geometric mean", "Lowest", "Highest", *others, "Target"]]
    for ratio in ratios_of(main):
        values = [ratio.mean, min(ratio.levels.values()), max(ratio.levels.values()),
                  *(other.get(ratio.headline) for other in others.values())]
        rows.append([ratio.headline, *(number(v, is_ratio=True) for v in values), ratio.target])
    return markdown(rows)


def where_recast_wins(runs: Sequence[Json]) -> str:
    merged: dict[str, Ratio] = {}
    for ratio in (ratio for run in runs for ratio in ratios_of(run)):
        merged.setdefault(ratio.headline, ratio).levels.update(ratio.levels)
    rows = [["Ratio", "Levels lost", "Worst"]]
    for ratio in merged.values():
        if ratio.losses and "against one" not in ratio.headline:
            level, value = next(iter(ratio.losses.items()))
            rows.append([ratio.headline, f"{len(ratio.losses)} of {len(ratio.levels)}",
                         f"{number(value, is_ratio=True)} on {short(level)}"])
    return markdown(rows) if len(rows) > 1 else "On no level of these runs."


def table_rows(table: Json, names: Sequence[str], with_mean: bool) -> list[list[str]]:
    columns = [table.get(name, {"levels": {}, "geometric_mean": None}) for name in names]
    nothing = {"value": None, "spread": None}
    rows = []
    for level in next(iter(table.values()))["levels"]:
        cells = [number(**column["levels"].get(level, nothing), is_ratio="headline" in column)
                 for column in columns]
        if any(cells):
            rows.append([short(level), *cells])
    if with_mean and len(rows) > 1:
        means = [number(c["geometric_mean"], is_ratio="headline" in c) for c in columns]
        rows.append(["*Geometric mean*", *means])
    return rows


def tables(runs: Sequence[Json]) -> list[str]:
    """Each table once: the first run's levels and their mean, then the large levels."""
    parts = []
    for title in dict.fromkeys(title for run in runs for title in run["tables"]):
        found = [(run is runs[0], run["tables"][title]) for run in runs if run["tables"].get(title)]
        names = list(dict.fromkeys(name for _, table in found for name in table))
        rows = [row for is_main, table in found for row in table_rows(table, names, is_main)]
        if rows:
            parts += [f"### {title}", markdown([["Level", *names], *rows])]
    return parts


def conditions(runs: Sequence[Json]) -> str:
    return "\n".join(
        f"- {short(levels[0]) if len(levels) == 1 else f'{len(levels)} levels'}: "
        f"{run['conditions']}"
        for run in runs for levels in [levels_of(run)])


def figures(runs: Sequence[Json], chart_name: str) -> str:
    return "\n\n".join([
        "## Summary", f"![Qinggong's speed over Recast's and Detour's]({chart_name})",
        summary(runs[0], runs[1:]),
        "## Where Recast and Detour win", where_recast_wins(runs),
        "## Runs and hardware", conditions(runs),
        "## Figures", *tables(runs),
    ])


# ---- The chart ----

LABELS, PLOT, ROW, TOP = 450, 430, 26, 44  # pixels
BAR, DOT, LARGE = "#9cc3e6", "#1f4e79", "#d9730d"


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> str:
    words = words.replace("&", "&amp;").replace("<", "&lt;")
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def chart(runs: Sequence[Json]) -> str:
    """A bar from 1× to each geometric mean, on a scale of doublings, and a mark for each level."""
    rows = [r for r in ratios_of(runs[0]) if r.is_speed and r.target]
    large = [r for run in runs[1:] for r in ratios_of(run)
             if r.headline in [row.headline for row in rows]]
    values = [1.0, 2.0, *(value for r in rows + large for value in r.levels.values())]
    low, high = math.floor(math.log2(min(values))), math.ceil(math.log2(max(values)))
    bottom = TOP + ROW * len(rows)

    def x_of(value: float) -> float:
        return LABELS + PLOT * (math.log2(value) - low) / (high - low)

    marks = [text(LABELS, 20, "Bar: geometric mean. Dot: one level.")]
    if large:
        marks.append(text(LABELS + PLOT, 20, "Square: a large town.", "end", LARGE))
    for power in range(low, high + 1):
        x, colour = x_of(2.0 ** power), "#ddd" if power else "#222"
        marks += [f'<path d="M{x:.0f} {TOP - 10}V{bottom}" stroke="{colour}"/>',
                  text(x, bottom + 16, f"{2.0 ** power:g}×", "middle")]
    for i, ratio in enumerate(rows):
        y = TOP + ROW * i + ROW // 2 - 4
        left, right = sorted([x_of(1), x_of(ratio.mean)])
        marks += [text(LABELS - 12, y + 4, ratio.headline, "end"),
                  f'<rect x="{left:.0f}" y="{y - 8}" width="{right - left:.0f}" height="16" '
                  f'fill="{BAR}"/>']
        marks += [f'<circle cx="{x_of(value):.0f}" cy="{y}" r="2.5" fill="{DOT}"/>'
                  for value in ratio.levels.values()]
        marks += [f'<rect x="{x_of(r.mean) - 4:.0f}" y="{y - 4}" width="8" height="8" '
                  f'fill="{LARGE}"/>' for r in large if r.headline == ratio.headline]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABELS + PLOT + 24}" '
        f'height="{bottom + 28}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="#fff"/>', *marks, "</svg>\n"])


# ---- The command ----


def read_run(path: Path) -> Json:
    try:
        run: Json = json.loads(path.read_text(encoding="utf-8"))
        conditions([run])
        ratios_of(run)
        return run
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        sys.exit(f"{path}: not the JSON of a benchmark run ({error!r})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN.json")
    parser.add_argument("--page", type=Path, default=PAGE, help="default: docs/benchmarks.md")
    arguments = parser.parse_args()
    runs = [read_run(path) for path in arguments.runs]
    if not ratios_of(runs[0]):
        sys.exit(f"{arguments.runs[0]}: it has no ratios; the first run needs Recast beside it")
    page: Path = arguments.page
    before, _, rest = (page.read_text(encoding="utf-8") if page.exists() else "").partition(BEGIN)
    _, marker, after = rest.partition(END)
    if not marker:
        sys.exit(f"{page}: need the markers {BEGIN} and {END}")
    picture = page.with_suffix(".svg")
    drawn, written = chart(runs), figures(runs, picture.name)
    picture.write_text(drawn, encoding="utf-8")
    page.write_text(f"{before}{BEGIN}\n\n{written}\n\n{END}{after}", encoding="utf-8")


if __name__ == "__main__":
    main()
