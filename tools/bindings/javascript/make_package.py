#!/usr/bin/env python3
"""Gathers the npm package in a folder: the sources, the generated raw layer and the WebAssembly.

The .d.ts files are not made here. TypeScript's compiler writes them from the sources' annotations.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
sys.path.insert(0, str(HERE.parent))
from describe_api import describe  # noqa: E402
from raw_layer import javascript_layer  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--wasm", type=Path, help="the library; checking types needs none")
    parser.add_argument("--stamp", type=Path, help="a file to touch, for the build system")
    arguments = parser.parse_args()
    folder, api = arguments.folder, describe(ROOT)
    shutil.copytree(HERE / "src", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copy(ROOT / "docs/javascript.md", folder / "README.md")
    manifest = json.loads((HERE / "package.json").read_text("utf-8")) | {"version": api["version"]}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    (folder / "raw.js").write_text("\n".join(javascript_layer(api)) + "\n", "utf-8")
    if arguments.wasm:
        shutil.copy(arguments.wasm, folder)
    if arguments.stamp:
        arguments.stamp.touch()


if __name__ == "__main__":
    main()
