"""The README and the page of figures say what the runs measured, and nothing else changes."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

PUBLISH = Path(__file__).resolve().parents[2] / "bench" / "publish.py"
PAGE = "Top\n<!-- figures: written by bench/publish.py -->\nstale\n<!-- end of figures -->\nEnd\n"


def column(mean: float, values: dict[str, float], **more: str) -> dict[str, Any]:
    levels = {f"{name}.obj": {"value": value, "spread": None} for name, value in values.items()}
    return {"geometric_mean": mean, "levels": levels, **more}


def speed(mean: float, **values: float) -> dict[str, Any]:
    return column(mean, values, headline="Ray: speed against Detour", target="1×")


def cost(headline: str, mean: float, **values: float) -> dict[str, Any]:
    return column(mean, values, headline=headline, target="")


def run(section: str, conditions: str, **columns: Any) -> dict[str, Any]:
    title = section.title()
    return {"conditions": conditions, "sections": {title: section}, "tables": {title: columns}}


RAYS = run("rays", "Quiet.", Speed=speed(2, a=8, b=0.5))
TOWN = run("rays", "Loud.", Speed=speed(12, town=12))
SIZES = run("sizes", "Quiet.",
            Listed=cost("Peak memory: over Recast's", 0.5, a=0.5, b=0.5),
            Won=cost("Bytes: over Recast's", 0.25, a=0.25, b=0.25),
            Lost=cost("Nodes: over Recast's", 2, a=8, b=0.5))


class Publish(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        for name in ("bench", "docs"):
            (self.root / name).mkdir()
        self.page, self.readme = self.root / "docs" / "benchmarks.md", self.root / "README.md"
        self.page.write_text(PAGE)
        self.readme.write_text(PAGE)

    def publish(self, *arguments: Any) -> "subprocess.CompletedProcess[str]":
        """A string is passed as it is. Anything else is a run, and is written to a file first."""
        words = list(arguments)
        for i, argument in enumerate(arguments):
            if not isinstance(argument, str):
                words[i] = self.root / f"{i}.json"
                words[i].write_text(json.dumps(argument))
        return subprocess.run([sys.executable, "-B", PUBLISH, "--root", self.root, *words],
                              capture_output=True, text=True, check=False)

    def test_figures_replace_what_is_between_the_markers(self) -> None:
        self.assertEqual(self.publish(RAYS, "--large", TOWN, "--note", "Shared.").returncode, 0)
        for path in (self.page, self.readme):
            text = path.read_text(encoding="utf-8")
            self.assertTrue(text.startswith("Top\n") and text.endswith("\nEnd\n"))
            self.assertNotIn("stale", text)
        page = self.page.read_text(encoding="utf-8")
        self.assertIn("Detour | 2.00× | **0.50×** | 8.00× | 1 of 2 | 12.0× | 1× |", page)
        self.assertIn("| *Geometric mean* | 2.00× |\n| town | 12.0× |", page)
        self.assertIn("- town (rays): Loud. Shared.", page)

    def test_the_pages_can_be_written_again_with_no_run(self) -> None:
        self.publish(RAYS, SIZES, "--large", TOWN)
        page = self.page.read_text(encoding="utf-8")
        self.page.write_text(PAGE)
        self.assertEqual(self.publish().returncode, 0)
        self.assertEqual(self.page.read_text(encoding="utf-8"), page)

    def test_the_readme_has_the_listed_ratios_and_every_loss(self) -> None:
        self.publish(SIZES)
        readme = self.readme.read_text(encoding="utf-8")
        self.assertIn("| Peak memory: over Recast's | 0.50× | 0.50× |  |", readme)
        self.assertIn("| Nodes: over Recast's | **2.00×** | **8.00×** | 1 of 2 |", readme)
        self.assertNotIn("Bytes", readme)

    def test_a_run_replaces_its_own_section_and_no_other(self) -> None:
        self.publish(RAYS, SIZES, "--large", TOWN)
        self.publish(run("rays", "Later.", Speed=speed(3, a=3, b=3)))
        page = self.page.read_text(encoding="utf-8")
        self.assertIn("Detour | 3.00× | 3.00× | 3.00× |  | 12.0× | 1× |", page)
        self.assertIn("| Bytes: over Recast's | 0.25× |", page)
        self.assertIn("- 2 levels (rays): Later.", page)
        self.assertIn("- 2 levels (sizes): Quiet.", page)

    def test_the_chart_has_a_dot_for_each_level(self) -> None:
        self.publish(RAYS)
        picture = ElementTree.parse(self.page.with_suffix(".svg"))
        dots = [int(dot.attrib["cx"]) for dot in picture.findall("{*}circle")]
        self.assertEqual(len(dots), 2)
        self.assertGreater(dots[0], dots[1])

    def test_a_file_that_is_no_run_is_named_and_changes_nothing(self) -> None:
        result = self.publish(RAYS, {"tables": 3})
        self.assertEqual(result.returncode, 1)
        self.assertIn("1.json: not the figures of a benchmark run", result.stderr)
        self.assertEqual(self.page.read_text(), PAGE)

    def test_a_readme_without_markers_is_named_and_changes_nothing(self) -> None:
        self.readme.write_text("Nothing here.\n")
        self.assertIn("README.md: need the markers", self.publish(RAYS).stderr)
        self.assertEqual(self.page.read_text(), PAGE)
        self.assertFalse((self.root / "bench" / "figures.json").exists())


if __name__ == "__main__":
    unittest.main()
