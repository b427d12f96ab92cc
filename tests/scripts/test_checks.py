#!/usr/bin/env python3
"""The checks in tools/scripts find the faults that they are for, each in a tiny project."""

import tempfile
import unittest
from pathlib import Path

import check_api
import check_docs
import check_includes
import public_api

HEADER = """\
#include <stddef.h>
#include <stdint.h>
#define QG_API
typedef struct qg_mesh qg_mesh;
typedef struct qg_world qg_world;
typedef struct qg_query qg_query;
typedef struct qg_follower qg_follower;
typedef struct qg_error { int32_t status, item; } qg_error;
typedef struct qg_body { uint32_t struct_size; float radius; } qg_body;
#define QG_BODY_INIT { sizeof(qg_body), 0.4f }
enum { QG_OK, QG_FAILED };
QG_API int qg_walk(const qg_body *body, float metres);
"""


class Project(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.write("include/qinggong/qinggong.h", HEADER)

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")


class Api(Project):
    def breaks(self, *changes: tuple[str, str]) -> str:
        self.write("include/qinggong/qinggong.h", HEADER)
        check_api.write_record(self.root / "record", public_api.describe(self.root))
        text = HEADER
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.write("include/qinggong/qinggong.h", text)
        return "\n".join(check_api.breaks(check_api.read_record(self.root / "record"),
                                          public_api.describe(self.root)))

    def test_it_may_grow_and_rename_parameters(self) -> None:
        self.assertEqual("", self.breaks(
            ("radius;", "radius, height;"), ("0.4f", "0.4f, 1.8f"), ("metres", "length"),
            ("QG_FAILED }", "QG_FAILED, QG_LATE }; QG_API void qg_run(void)")))

    def test_each_break_is_named(self) -> None:
        for old, new, fault in [
            ("qg_walk", "qg_stroll", "function qg_walk was removed"),
            ("float metres", "double metres", "function qg_walk was '"),
            ("status, item", "item, status", "member qg_error.item was 'int32_t at 4'"),
            ("status, item", "status, item, line", "has no struct_size"),
            ("float radius", "float height, radius", "before the struct's old end"),
            ("float radius", "int32_t radius", "member qg_body.radius was 'float at 4'"),
            ("QG_OK, ", "QG_OK, QG_LATE, ", "constant QG_FAILED was '1'"),
            ("0.4f", "0.5f", "macro QG_BODY_INIT was"),
        ]:
            with self.subTest(fault):
                self.assertIn(fault, self.breaks((old, new)))

    def test_tail_padding_is_found(self) -> None:
        self.write("include/qinggong/qinggong.h", HEADER.replace("float radius", "char radius"))
        self.assertEqual(["qg_body has tail padding here"],
                         list(check_api.tail_padding(self.root, public_api.compiler(), "here")))


class Includes(Project):
    def faults(self, name: str, included: str) -> str:
        self.write("src/base/arena.h", "")
        self.write("src/baker/voxel/spans.h", '#include "base/arena.h"\n')
        self.write("src/runtime/world/world.h", "")
        self.write(name, f"#include {included}\n")
        found = "\n".join(check_includes.faults(self.root))
        (self.root / name).unlink()
        return found

    def test_a_later_stage_may_include_an_earlier(self) -> None:
        self.assertEqual("", self.faults("src/baker/link/sweep.c", '"baker/voxel/spans.h"'))

    def test_each_wrong_way_is_named(self) -> None:
        for name, included, fault in [
            ("src/runtime/query/ray.c", '"baker/voxel/spans.h"', "may include only base, "),
            ("src/baker/voxel/kernel/row.c", '"base/arena.h"', "has no place in the order"),
            ("src/base/arena.h", '"baker/voxel/spans.h"', "a circle of includes"),
            ("src/baker/link/sweep.c", "<unistd.h>", "not every platform has it"),
            ("src/runtime/mesh/map.c", '"runtime/world/world.h"', "base/simd, runtime/mesh"),
            ("tools/cli/main.c", '"base/arena.h"', "only the public API"),
        ]:
            with self.subTest(fault):
                self.assertIn(fault, self.faults(name, included))


class Docs(Project):
    def compiles(self, page: str) -> bool:
        self.write("README.md", page)
        return check_docs.check(self.root, public_api.compiler()) == 0

    def test_a_block_compiles_only_with_all_that_it_takes_for_granted(self) -> None:
        block = "```c\nqg_body body = QG_BODY_INIT;\nqg_walk(&body, far);\n```\n"
        self.assertTrue(self.compiles("<!-- given: float far; -->\n" + block))
        self.assertFalse(self.compiles(block))


if __name__ == "__main__":
    unittest.main()
