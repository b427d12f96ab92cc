#!/usr/bin/env python3
"""Packs the page's HTML, style, scripts, three.js and WebAssembly into one C array.

Usage: pack.py OUT.c THREE_DIR RUNTIME.wasm PAGE_FILE...

A page opened from a disk cannot import files, so each module becomes a data URL in an import map.
"""
import base64
import json
import pathlib
import re
import sys

THREE_NOTICE = """/* three.js: Copyright 2010-2019 three.js authors. Under the MIT licence:
Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
associated documentation files (the "Software"), to deal in the Software without restriction,
including without limitation the rights to use, copy, modify, merge, publish, distribute,
sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions: The above copyright notice and this
permission notice shall be included in all copies or substantial portions of the Software.
THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES
OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN
CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE. */
"""
THREE_FILES = ("build/three.min.js", "examples/js/controls/OrbitControls.js")


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def module_url(path: pathlib.Path) -> str:
    source = re.sub(r'from "\./', 'from "', path.read_text("utf-8"))
    source += f"//# sourceURL={path.name}\n"
    return "data:text/javascript;base64," + encoded(source.encode())


def shell(three: pathlib.Path, wasm: pathlib.Path, files: list[pathlib.Path]) -> str:
    named = {path.name: path for path in files}
    library = "\n".join((three / name).read_text("utf-8") for name in THREE_FILES)
    parts = {
        "STYLE": named["style.css"].read_text("utf-8"),
        "THREE": THREE_NOTICE + library.replace("</script", "<\\/script"),
        "MODULES": json.dumps(
            {"imports": {path.name: module_url(path) for path in files if path.suffix == ".js"}}
        ),
        "RUNTIME": encoded(wasm.read_bytes()),
    }
    html = named["shell.html"].read_text("utf-8")
    return re.sub(r"/\*([A-Z]+)\*/", lambda slot: parts[slot[1]], html[: html.index("</body>")])


def c_array(data: bytes) -> str:
    rows = (",".join(map(str, data[at:at + 32])) for at in range(0, len(data), 32))
    return (
        "#include <stddef.h>\nconst unsigned char page_shell[] = {\n"
        + ",\n".join(rows)
        + "};\nconst size_t page_shell_size = sizeof page_shell;\n"
    )


def main() -> None:
    out, three, wasm, *files = map(pathlib.Path, sys.argv[1:])
    out.write_text(c_array(shell(three, wasm, files).encode()))


if __name__ == "__main__":
    main()
