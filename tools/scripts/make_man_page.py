#!/usr/bin/env python3
"""Prints the man page of the qinggong command, which it makes from the command's own help."""

import argparse
import re
import subprocess

FLAG = re.compile(r"  (-\S+(?: \S+)*)(?: {2,}(.*))?")


def ask(program: str, *words: str) -> str:
    return subprocess.run([program, *words], check=True, capture_output=True,
                          encoding="utf-8").stdout.strip()


def escaped(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    text = re.sub(r"[^\x00-\x7f]", lambda letter: f"\\[u{ord(letter[0]):04X}]", text)
    return "\\&" + text if text.startswith(".") else text


def verbatim(lines: list[str]) -> list[str]:
    return [".PP", ".RS 4", ".nf", *(escaped(line.removeprefix("  ")) for line in lines),
            ".fi", ".RE"]


def flag_list(lines: list[str]) -> list[str]:
    page = []
    for line in lines:
        if flag := FLAG.fullmatch(line):
            name, _, values = flag[1].partition(" ")
            page += [".TP", f"\\fB{escaped(name)}\\fR \\fI{escaped(values)}\\fR"]
            page += [escaped(flag[2])] if flag[2] else []
        else:
            page += [".br", escaped(line.strip())]
    return page


def paragraph(text: str) -> list[str]:
    """A usage, prose, or a title over flags or over lines to keep as they are."""
    first, *rest = lines = text.splitlines()
    if first.startswith("Usage: "):
        return [".PP", ".nf", *(f"\\fB{escaped(line.removeprefix('Usage:').strip())}\\fR"
                                for line in lines), ".fi"]
    if not rest or not rest[0].startswith("  "):
        return [".PP", *(escaped(line.strip()) for line in lines)]
    return [".PP", escaped(first), *(flag_list if FLAG.fullmatch(rest[0]) else verbatim)(rest)]


def man_page(program: str) -> list[str]:
    overview = ask(program, "--help")
    usage = next(part for part in overview.split("\n\n") if part.startswith("Usage:"))
    page = [f'.TH QINGGONG 1 "" "{ask(program, "--version")}" "User Commands"', ".SH NAME",
            "qinggong \\- bake navigation meshes with jumps, drops, leaps and climbs",
            ".SH SYNOPSIS"]
    for line in usage.splitlines()[1:]:
        words, _, meaning = line.strip().partition("  ")
        page += [".TP", f"\\fB{escaped(words)}\\fR", escaped(meaning.strip()) or "\\&"]
    page.append(".SH DESCRIPTION")
    for part in overview.split("\n\n"):
        page += paragraph(part) if part != usage else []
    for command in dict.fromkeys(re.findall(r"^  qinggong ([a-z]+)", usage, re.MULTILINE)):
        page.append(f".SH {command.upper()}")
        for part in ask(program, command, "--help").split("\n\n"):
            page += paragraph(part)
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built command")
    print("\n".join(man_page(parser.parse_args().program)))


if __name__ == "__main__":
    main()
