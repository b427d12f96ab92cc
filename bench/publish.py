#!/usr/bin/env python3
"""Publishes benchmark runs in README.md, docs/benchmarks.md and its chart.

The published figures are kept in bench/figures.json. A run replaces the sections that it measured
and leaves the others, so one section can be published alone. The pages are then written again from
that file, between their markers. With no run, they are only written again.
"""

import argparse
import json
import math
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

ROOT = Path(__file__).resolve().parents[1]
BEGIN = "<!-- figures: written by bench/publish.py -->"
END = "<!-- end of figures -->"

# The README has the ratios whose names start with one of these, and every ratio that Qinggong loses
# on average, whether it is listed or not.
README_RATIOS = (
    "Bake with", "Peak memory", "Loaded mesh with no links", "Polygons: over Recast's best",
    "Walking path", "Path with links", "Nearest point", "A whole crate",
)

# The record, bench/figures.json, is {section: {group: {"conditions": ..., "tables": ...}}}. A group
# is either the ordinary levels, which are averaged, or one large level, which has a row of its own.
# Tables are as qinggong-bench writes them: {title: {column: {"levels": {level: cell}, ...}}}.
Json = dict[str, Any]
LEVELS = "levels"


# ---- The record ----


def merge(record: Json, run: Json, is_large: bool) -> None:
    """Replaces, in the record, each section that the run has figures for."""
    tables = {title: table for title, table in run["tables"].items() if table}
    levels = level_names(tables)
    if is_large and len(levels) != 1:
        raise ValueError("--large takes a run on one level")
    for section in dict.fromkeys(run["sections"][title] for title in tables):
        record.setdefault(section, {})[short(levels[0]) if is_large else LEVELS] = {
            "conditions": run["conditions"],
            "tables": {title: table for title, table in tables.items()
                       if run["sections"][title] == section}}


def record_text(value: Any, depth: int = 0) -> str:
    """JSON with a line for each column, so that changes to different sections merge cleanly."""
    if not isinstance(value, dict) or "geometric_mean" in value:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    lines = [f"{' ' * (depth + 1)}{record_text(key)}: {record_text(inner, depth + 1)}"
             for key, inner in value.items()]
    return "{\n" + ",\n".join(lines) + "\n" + " " * depth + "}"


def groups_of(section: Json) -> list[tuple[str, Json]]:
    """The ordinary levels come first, and then the large ones by name."""
    return sorted(section.items(), key=lambda group: (group[0] != LEVELS, group[0]))


def columns_of(tables: Json) -> Iterator[Json]:
    return (column for table in tables.values() for column in table.values())


def level_names(tables: Json) -> list[str]:
    return list(dict.fromkeys(name for column in columns_of(tables) for name in column["levels"]))


@dataclass
class Ratio:
    """One comparison, such as our speed against Detour's, on every level that has it."""

    headline: str
    target: str
    mean: Optional[float] = None
    levels: dict[str, float] = field(default_factory=dict)
    large: dict[str, float] = field(default_factory=dict)

    @property
    def is_speed(self) -> bool:
        """More is better. The other ratios are of costs."""
        return "speed against" in self.headline

    def is_loss(self, value: Optional[float]) -> bool:
        """A value that prints as 1.00 is a tie. A comparison with ourselves is never lost."""
        if value is None or self.headline.endswith("against one"):
            return False
        return value < 0.995 if self.is_speed else value > 1.005

    def cell(self, value: Optional[float]) -> str:
        """Losses are in bold."""
        words = number(value, is_ratio=True)
        return f"**{words}**" if self.is_loss(value) else words

    def worst_and_best(self) -> list[Optional[float]]:
        values = sorted(self.levels.values(), reverse=not self.is_speed)
        return [values[0], values[-1]] if values else [None, None]

    def levels_lost(self) -> str:
        lost = sum(self.is_loss(value) for value in self.levels.values())
        return f"{lost} of {len(self.levels)}" if lost else ""


def ratios_of(record: Json) -> list[Ratio]:
    ratios: dict[str, Ratio] = {}
    for group, run in (pair for section in record.values() for pair in groups_of(section)):
        for column in (column for column in columns_of(run["tables"]) if "headline" in column):
            headline = column["headline"]
            ratio = ratios.setdefault(headline, Ratio(headline, column["target"]))
            values = {short(level): cell["value"] for level, cell in column["levels"].items()
                      if cell["value"] is not None}
            if group == LEVELS:
                ratio.mean, ratio.levels = column["geometric_mean"], values
            else:
                ratio.large.update(values)
    return list(ratios.values())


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


def ratio_table(ratios: Sequence[Ratio], in_full: bool) -> str:
    large = sorted({name for ratio in ratios for name in ratio.large})
    rows = [["Qinggong's ratio", "Geometric mean", "Worst level", *["Best level"] * in_full,
             "Levels lost", *large, *["Target"] * in_full]]
    for ratio in ratios:
        worst, best = map(ratio.cell, ratio.worst_and_best())
        rows.append([ratio.headline, ratio.cell(ratio.mean), worst, *[best] * in_full,
                     ratio.levels_lost(), *(ratio.cell(ratio.large.get(name)) for name in large),
                     *[ratio.target] * in_full])
    return markdown(rows)


def cell_text(column: Json, level: str) -> str:
    cell = column.get("levels", {}).get(level, {})
    return str(cell.get("text") or
               number(cell.get("value"), cell.get("spread"), "headline" in column))


def table_rows(table: Json, names: Sequence[str]) -> list[list[str]]:
    columns = [table.get(name, {}) for name in names]
    rows = [[short(level), *(cell_text(column, level) for column in columns)]
            for level in level_names({"": table})]
    rows = [row for row in rows if any(row[1:])]
    if len(rows) > 1:
        means = [number(c.get("geometric_mean"), is_ratio="headline" in c) for c in columns]
        rows.append(["*Geometric mean*", *means])
    return rows


def section_tables(section: Json) -> Iterator[str]:
    """Each table stands once: the ordinary levels and their mean, then the large levels."""
    runs = [run["tables"] for _, run in groups_of(section)]
    for title in dict.fromkeys(title for tables in runs for title in tables):
        found = [tables[title] for tables in runs if title in tables]
        names = list(dict.fromkeys(name for table in found for name in table))
        yield f"### {title}"
        yield markdown([["Level", *names], *(row for t in found for row in table_rows(t, names))])


def conditions(record: Json) -> str:
    """One line for each run, which names the sections that still come from it."""
    sections: dict[tuple[str, str], list[str]] = {}
    for name, section in record.items():
        for group, run in groups_of(section):
            levels = f"{len(level_names(run['tables']))} levels" if group == LEVELS else group
            sections.setdefault((levels, run["conditions"]), []).append(name)
    return "\n".join(f"- {levels} ({', '.join(names)}): {words}"
                     for (levels, words), names in sections.items())


def page_figures(record: Json) -> str:
    return "\n\n".join([
        "## Summary", "![Qinggong's speed over Recast's and Detour's](benchmarks.svg)",
        ratio_table(ratios_of(record), in_full=True),
        "## Runs and hardware", conditions(record),
        "## Figures", *(part for section in record.values() for part in section_tables(section)),
    ])


def readme_figures(record: Json) -> str:
    return ratio_table([ratio for ratio in ratios_of(record)
                        if ratio.headline.startswith(README_RATIOS) or ratio.is_loss(ratio.mean)],
                       in_full=False)


# ---- The chart ----

LABEL_WIDTH, PLOT_WIDTH, ROW_HEIGHT, TOP = 540, 430, 26, 44  # pixels
BAR, DOT, LARGE = "#9cc3e6", "#1f4e79", "#d9730d"


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> str:
    words = words.replace("&", "&amp;").replace("<", "&lt;")
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def chart(record: Json) -> str:
    """A bar from 1× to each geometric mean, on a scale of doublings, and a mark for each level."""
    rows = [ratio for ratio in ratios_of(record) if ratio.is_speed and ratio.mean]
    large = [value for ratio in rows for value in ratio.large.values()]
    values = [1.0, 2.0, *large, *(value for ratio in rows for value in ratio.levels.values())]
    low, high = math.floor(math.log2(min(values))), math.ceil(math.log2(max(values)))
    bottom = TOP + ROW_HEIGHT * len(rows)

    def x_of(value: float) -> float:
        return LABEL_WIDTH + PLOT_WIDTH * (math.log2(value) - low) / (high - low)

    marks = [text(LABEL_WIDTH, 20, "Bar: geometric mean. Dot: one level.")]
    if large:
        marks.append(text(LABEL_WIDTH + PLOT_WIDTH, 20, "Square: a large level.", "end", LARGE))
    for power in range(low, high + 1):
        x, colour = x_of(2.0 ** power), "#ddd" if power else "#222"
        label = f"{2 ** power}×" if power >= 0 else f"1/{2 ** -power}×"
        marks += [f'<path d="M{x:.0f} {TOP - 10}V{bottom}" stroke="{colour}"/>',
                  text(x, bottom + 16, label, "middle")]
    for i, ratio in enumerate(rows):
        y = TOP + ROW_HEIGHT * i + ROW_HEIGHT // 2 - 4
        left, right = sorted([x_of(1), x_of(ratio.mean or 1)])
        marks += [text(LABEL_WIDTH - 12, y + 4, ratio.headline, "end"),
                  f'<rect x="{left:.0f}" y="{y - 8}" width="{right - left:.0f}" height="16" '
                  f'fill="{BAR}"/>']
        marks += [f'<circle cx="{x_of(value):.0f}" cy="{y}" r="2.5" fill="{DOT}"/>'
                  for value in ratio.levels.values()]
        marks += [f'<rect x="{x_of(value) - 4:.0f}" y="{y - 4}" width="8" height="8" '
                  f'fill="{LARGE}"/>' for value in ratio.large.values()]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABEL_WIDTH + PLOT_WIDTH + 24}" '
        f'height="{bottom + 28}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="#fff"/>', *marks, "</svg>\n"])


# ---- The command ----


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}")


def parse(text: str) -> Json:
    """Six significant digits are as many as any page shows, and keep the record small."""
    parsed: Json = json.loads(text, parse_float=lambda digits: float(f"{float(digits):.6g}"))
    return parsed


def with_figures(page: Path, figures: str) -> str:
    before, _, rest = read_text(page).partition(BEGIN)
    _, marker, after = rest.partition(END)
    if not marker:
        sys.exit(f"{page}: need the markers {BEGIN} and {END}")
    return f"{before}{BEGIN}\n\n{figures}\n\n{END}{after}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", type=Path, metavar="RUN.json",
                        help="a run on the ordinary levels, from qinggong-bench --json")
    parser.add_argument("--large", nargs="+", type=Path, default=[], metavar="RUN.json",
                        help="a run on one large level, which stays out of the means")
    parser.add_argument("--note", default="",
                        help="a sentence about these runs, such as what else the machine was doing")
    parser.add_argument("--root", type=Path, default=ROOT, help="default: this repository")
    args = parser.parse_args()
    record_path, readme = args.root / "bench" / "figures.json", args.root / "README.md"
    page = args.root / "docs" / "benchmarks.md"

    path = record_path
    try:
        record = parse(read_text(path)) if path.exists() else {}
        page_figures(record)
        for path in [*args.runs, *args.large]:
            run = parse(read_text(path))
            run["conditions"] = f"{run['conditions']} {args.note}".strip()
            merge(record, run, path in args.large)
            page_figures(record)  # A malformed table fails here, while its file can still be named.
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        sys.exit(f"{path}: not the figures of a benchmark run ({error!r})")
    if not ratios_of(record):
        sys.exit("there is nothing to compare: publish a run that has Recast beside it")

    # Everything is made before anything is written, so that an error leaves every file as it was.
    files = {record_path: record_text(record) + "\n", page.with_suffix(".svg"): chart(record),
             page: with_figures(page, page_figures(record)),
             readme: with_figures(readme, readme_figures(record))}
    for path, contents in files.items():
        path.write_text(contents, encoding="utf-8")


if __name__ == "__main__":
    main()
