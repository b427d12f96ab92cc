#!/usr/bin/env python3
"""Packs the page's HTML, style, scripts and WebAssembly into one C array.

Usage: pack.py OUT.c OUT.d PACKAGE_FOLDER LIBRARY.wasm OBJ_READER.wasm

esbuild bundles two scripts, the page's and its worker's, with three.js and the JavaScript package.
OUT.d tells the build system which files were read.
"""
import base64
import pathlib
import re
import subprocess
import sys
import zlib

HERE = pathlib.Path(__file__).resolve().parent
PAGE, MODULES = HERE / "page", HERE / "node_modules"


def bundle(entry: str, package: pathlib.Path) -> str:
    # The page gives init() the library's bytes, so the package never needs its own address.
    return subprocess.run(
        [MODULES / ".bin/esbuild", PAGE / entry, "--bundle", "--minify", "--target=es2022",
         "--legal-comments=none", "--log-level=warning", '--define:import.meta.url=""',
         f"--alias:qinggong={package / 'index.js'}"],
        check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 9)).decode()


def shell(package: pathlib.Path, library: pathlib.Path, reader: pathlib.Path) -> str:
    parts = {
        "STYLE": (PAGE / "style.css").read_text("utf-8"),
        "NOTICE": "/* three.js\n" + (MODULES / "three/LICENSE").read_text("utf-8") + "*/",
        "SCRIPT": bundle("main.js", package),
        "WORKER": packed(bundle("worker.js", package).encode()),
        "LIBRARY": packed(library.read_bytes()),
        "READER": packed(reader.read_bytes()),
    }
    html = (PAGE / "shell.html").read_text("utf-8")
    return re.sub(r"/\*([A-Z]+)\*/", lambda slot: parts[slot[1]], html[: html.index("</body>")])


def c_array(data: bytes) -> str:
    rows = (",".join(map(str, data[at:at + 32])) for at in range(0, len(data), 32))
    return (
        "#include <stddef.h>\nconst unsigned char page_shell[] = {\n"
        + ",\n".join(rows)
        + "};\nconst size_t page_shell_size = sizeof page_shell;\n"
    )


def main() -> None:
    out, depfile, package, library, reader = map(pathlib.Path, sys.argv[1:])
    out.write_text(c_array(shell(package, library, reader).encode()))
    read = [*PAGE.iterdir(), HERE / "package-lock.json"]
    depfile.write_text(f"{out}: " + " ".join(str(path).replace(" ", "\\ ") for path in read) + "\n")


if __name__ == "__main__":
    main()
