#!/usr/bin/env python3
"""Checks that includes run one way, so that the code can be read, and linked, from the bottom up.

A folder of src/ includes only the folders before it, and only standard C unless it calls the
system. No headers include each other. The tools and the examples see the public API alone.
"""

import argparse
import graphlib
from collections.abc import Iterator
from pathlib import Path

import c_source as c

# The folders of src/, in order. A shipped game links only the runtime, so that never includes the
# baker. A subfolder has a place of its own.
RUNTIME = ["base", "base/simd", "runtime/mesh", "runtime/moves", "runtime/format", "runtime/graph",
           "runtime/world", "runtime/query", "runtime/path", "runtime/agent", "debug/draw"]
BAKER = [*RUNTIME[:-1], "baker/voxel", "baker/terrain", "baker/region", "baker/contour",
         "baker/polygon", "baker/link", "baker/pipeline", "baker/pipeline/rebuild", "debug/draw",
         "debug/stages", "debug/explain", "api"]
RUNTIME_API = {"base.h", "mesh.h", "file.h", "world.h", "query.h", "follow.h", "moves.h",
               "tactics.h", "stream.h", "draw.h", "crowd.h", "changes.h",
               "frame.h"}
OUTSIDERS = ["tools", "examples"]
SEARCHED = ["include", "tools", "src"]
SUFFIXES = (".c", ".h", ".inc", ".cpp", ".hpp")

# Files of src/ may include these under an #if; those that open with base/prelude.h, anything.
COMPILER_HEADERS = {"immintrin.h", "emmintrin.h", "arm_neon.h", "wasm_simd128.h", "intrin.h",
                    "sanitizer/asan_interface.h"}
ATOMICS = ("src", "base", "atomic.h")


def code_in(root: Path, folders: list[str]) -> list[Path]:
    return sorted(path for folder in folders for path in (root / folder).rglob("*")
                  if path.suffix in SUFFIXES and "node_modules" not in path.parts)


def includes_of(root: Path, path: Path) -> Iterator[tuple[int, str, Path | None]]:
    """The line, the name as written, and the project's file of that name if there is one."""
    text = path.read_text(encoding="utf-8")
    for line in c.INCLUDE.finditer(text):
        folders = [path.parent] * (line[1] == '"') + [root / name for name in SEARCHED]
        found = ((folder / line[2]).resolve() for folder in folders if (folder / line[2]).is_file())
        yield text.count("\n", 0, line.start()) + 1, line[2], next(found, None)


def fault_in_library(folder: str, target: tuple[str, ...]) -> str | None:
    order = RUNTIME if folder in RUNTIME else BAKER
    if folder not in order:
        return f"src/{folder} has no place in the order in {Path(__file__).name}"
    if target[0] == "include":
        return None if order is BAKER or target[-1] in RUNTIME_API else "that is the baker's API"
    allowed = order[:order.index(folder) + 1]
    if target[0] == "src" and "/".join(target[1:-1]) in allowed:
        return None
    return f"src/{folder} may include only {', '.join(allowed)}"


def fault(source: tuple[str, ...], name: str, target: tuple[str, ...], system: bool) -> str | None:
    """`source` and `target` are paths from the root; `target` is empty if it is not ours."""
    if source[0] in OUTSIDERS:
        return "only the public API may be used here" if target[:1] == ("src",) else None
    if not target:
        allowed = c.STANDARD_HEADERS | (COMPILER_HEADERS if source[0] == "src" else set())
        is_guarded = system or source == ATOMICS
        return None if is_guarded or name in allowed else "not every platform has it"
    if source[0] == "include":
        return None if target[0] == "include" else "a public header needs only public headers"
    return fault_in_library("/".join(source[1:-1]), target)


def faults(root: Path) -> Iterator[str]:
    graph: dict[Path, list[Path]] = {}
    for path in code_in(root, ["include", "src", *OUTSIDERS]):
        includes = list(includes_of(root, path))
        graph[path] = [target for _, _, target in includes if target]
        system = root / "src/base/prelude.h" in graph[path]
        for line, name, target in includes:
            parts = target.relative_to(root).parts if target else ()
            if why := fault(path.relative_to(root).parts, name, parts, system):
                yield f"{path.relative_to(root)}:{line}: includes {name}, but {why}"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as cycle:
        yield "a circle of includes: " + ", ".join(str(p.relative_to(root)) for p in cycle.args[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's folder")
    raise SystemExit("\n".join(faults(parser.parse_args().root.resolve())) or 0)


if __name__ == "__main__":
    main()
