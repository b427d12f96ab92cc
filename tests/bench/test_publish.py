"""The page of figures says what the runs measured, and nothing else on it changes."""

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


LEVELS = {"conditions": "Quiet.", "tables": {"Rays": {
    "Speed-up": speed(2, a=8, b=0.5),
    "Share": column(1, {"a": 4, "b": 0.25}, headline="Bytes: ours over Recast's", target="")}}}
TOWN = {"conditions": "Loud.", "tables": {"Rays": {"Speed-up": speed(12, town=12)}}}


class Publish(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.page = self.folder / "page.md"
        self.page.write_text(PAGE)

    def publish(self, *runs: Any) -> "subprocess.CompletedProcess[str]":
        paths = [self.folder / f"{i}.json" for i in range(len(runs))]
        for path, run in zip(paths, runs):
            path.write_text(json.dumps(run))
        return subprocess.run([sys.executable, "-B", PUBLISH, "--page", self.page, *paths],
                              capture_output=True, text=True, check=False)

    def test_figures_replace_what_is_between_the_markers(self) -> None:
        self.assertEqual(self.publish(LEVELS, TOWN).returncode, 0)
        page = self.page.read_text(encoding="utf-8")
        self.assertTrue(page.startswith("Top\n") and page.endswith("\nEnd\n"))
        self.assertNotIn("stale", page)
        self.assertIn("| Ray: speed against Detour | 2.00× | 0.50× | 8.00× | 12.0× | 1× |", page)
        self.assertIn("| *Geometric mean* | 2.00× | 1.00× |\n| town | 12.0× |  |", page)
        self.assertIn("- town: Loud.", page)
        self.publish(LEVELS, TOWN)
        self.assertEqual(self.page.read_text(encoding="utf-8"), page)

    def test_a_loss_is_a_low_speed_or_a_high_cost(self) -> None:
        self.publish(LEVELS, TOWN)
        page = self.page.read_text(encoding="utf-8")
        self.assertIn("| Ray: speed against Detour | 1 of 3 | 0.50× on b |", page)
        self.assertIn("| Bytes: ours over Recast's | 1 of 2 | 4.00× on a |", page)

    def test_the_chart_has_a_dot_for_each_level(self) -> None:
        self.publish(LEVELS)
        picture = ElementTree.parse(self.page.with_suffix(".svg"))
        dots = [int(dot.attrib["cx"]) for dot in picture.findall("{*}circle")]
        self.assertEqual(len(dots), 2)
        self.assertGreater(dots[0], dots[1])

    def test_a_file_that_is_no_run_is_named_and_changes_nothing(self) -> None:
        result = self.publish(LEVELS, {"tables": 3})
        self.assertEqual(result.returncode, 1)
        self.assertIn("1.json: not the JSON of a benchmark run", result.stderr)
        self.assertEqual(self.page.read_text(), PAGE)


if __name__ == "__main__":
    unittest.main()
