#!/usr/bin/env python3
"""Compiles every ```c block of README.md and docs/, as C99 with warnings as errors.

A block may mix includes, types, functions and statements. Its statements go in a function that
returns int, where `mesh`, `world`, `query`, `follower` and `err` exist. Whatever else it takes for
granted is declared in a comment just above it, which readers do not see:

    <!-- given: qg_vec3 start, goal; void draw(qg_vec3 feet); -->
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import c_source as c
import public_api as api

BLOCK = re.compile(r"(?:<!--\s*given:(?P<given>(?:(?!-->).)*)-->\s*?)?"
                   r"^[ \t]*```[cC][ \t]*\n(?P<code>.*?)^[ \t]*```", re.MULTILINE | re.DOTALL)
HEADERS = ["qinggong/qinggong.h", "math.h", "stdio.h", "stdlib.h", "string.h"]
ALWAYS_GIVEN = {"mesh": "qg_mesh *", "world": "qg_world *", "query": "qg_query *",
                "follower": "qg_follower *", "err": "qg_error "}
FLAGS = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wno-unused",
         "-Wno-unused-parameter", "-fsyntax-only"]
STATEMENT_KEYWORDS = ("if", "else", "for", "while", "do", "switch", "return")


def file_scope_spans(code: str) -> Iterator[tuple[int, int]]:
    """Where the functions, types and directives are."""
    for directive in re.finditer(r"^[ \t]*#(?:\\\n|[^\n])*", code, re.MULTILINE):
        yield directive.span()
    for part in c.declarations(c.tokenize(code)):
        if not part or part[0].text in STATEMENT_KEYWORDS:
            continue
        if c.is_function(part):
            yield part[0].start, part[-1].start + 1
        elif part[0].text in ("typedef", "static", "enum") or (
                part[0].text == "struct" and part[-1].text == "}" and part[2].text == "{"):
            yield part[0].start, code.index(";", part[-1].start) + 1


def masked(code: str, shown: set[int]) -> str:
    """Blanks all other offsets, so that lines and columns stay as in the page."""
    return "".join(letter if at in shown or letter == "\n" else " "
                   for at, letter in enumerate(code))


def program(page: Path, text: str, block: re.Match[str]) -> str:
    def place(group: str) -> str:
        line = text.count("\n", 0, max(block.start(group), 0)) + 1
        return f'#line {line} "{page.as_posix()}"'

    code, given = block["code"], block["given"] or ""
    outside = {at for span in file_scope_spans(code) for at in range(*span)}
    outer, inner = masked(code, outside), masked(code, set(range(len(code))) - outside)
    taken = {name.text for part in c.declarations(c.tokenize(given + outer))
             for name in c.declared_names(part)}
    return "\n".join([
        *(f"#include <{header}>" for header in HEADERS),
        *(f"extern {kind}{name};" for name, kind in ALWAYS_GIVEN.items() if name not in taken),
        place("given"), given, place("code"), outer,
        "int the_statements(void) {", place("code"), inner, "return 0; }\n"])


def check(root: Path, compiler: list[str]) -> int:
    """Returns the compiler's exit status."""
    with tempfile.TemporaryDirectory() as scratch:
        sources: list[Path] = []
        for page in [root / "README.md", *sorted((root / "docs").rglob("*.md"))]:
            text = page.read_text(encoding="utf-8")
            for block in BLOCK.finditer(text):
                sources.append(Path(scratch) / f"{len(sources)}.c")
                try:
                    sources[-1].write_text(program(page, text, block), encoding="utf-8")
                except ValueError as cause:
                    raise SystemExit(f"{page}: {cause}, in\n{block[0]}") from cause
        print(f"{len(sources)} blocks")
        return subprocess.run([*compiler, *FLAGS, "-I", root / "include", *sources]).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path, help="the project's folder")
    raise SystemExit(check(parser.parse_args().root, api.compiler()))


if __name__ == "__main__":
    main()
