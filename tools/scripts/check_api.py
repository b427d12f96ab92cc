#!/usr/bin/env python3
"""Checks that the public API keeps all that tools/package/api.txt records of it.

Anything may be added, and a struct that opens with `struct_size` may grow at its end. Such a struct
must have no tail padding, or two editions of it could have one size.
"""

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path

import public_api as api

RECORD = "tools/package/api.txt"
RECORD_OPENING = """\
# The public API, which later releases may add to and never change. Sizes and offsets are bytes,
# with 64-bit pointers. `tools/run lint` checks it, and `tools/run record-api` adds what is new.
"""
THIRTY_TWO_BITS = ["clang", "--target=wasm32", "-ffreestanding"]


def read_record(path: Path) -> api.Facts:
    lines = (line.partition(":") for line in path.read_text(encoding="utf-8").splitlines())
    return {name: value.strip() for name, _, value in lines if name and name[0] != "#"}


def write_record(path: Path, facts: api.Facts) -> None:
    lines = "".join(f"{name}: {value}".rstrip() + "\n" for name, value in facts.items())
    path.write_text(RECORD_OPENING + lines, encoding="utf-8")


# A call that takes one of these is given its size beside it, which serves as `struct_size` does.
SIZED_BY_CALLER = {"qg_hand_link": "QG_HAND_LINK_INIT"}


def can_grow(tag: str, facts: api.Facts) -> bool:
    return tag in SIZED_BY_CALLER or facts.get(f"member {tag}.struct_size", "").endswith(" at 0")


def has_only_grown(name: str, old: api.Facts, new: api.Facts) -> bool:
    kind, subject = name.split()
    if kind == "size":
        return can_grow(subject, old) and int(new[name]) > int(old[name])
    is_initializer = kind == "macro" and (old[name].startswith("{ sizeof")
                                          or subject in SIZED_BY_CALLER.values())
    return is_initializer and new[name].startswith(old[name].removesuffix(" }") + ",")


def breaks(old: api.Facts, new: api.Facts) -> Iterator[str]:
    for name, value in old.items():
        if name not in new:
            yield f"{name} was removed"
        elif new[name] != value and not has_only_grown(name, old, new):
            yield f"{name} was '{value}', and is now '{new[name]}'"
    for name in sorted(new.keys() - old.keys()):
        tag = name.removeprefix("member ").partition(".")[0]
        if f"size {tag}" not in old:
            continue
        if not can_grow(tag, old):
            yield f"{name} was added to a struct that has no struct_size"
        elif int(new[name].split()[-1]) < int(old[f"size {tag}"]):
            yield f"{name} was added before the struct's old end"


def tail_padding(root: Path, compiler: list[str], where: str) -> Iterator[str]:
    claims = {}
    for tag, members in api.structs_of(api.header_text(root)).items():
        first, last = list(members)[0], list(members)[-1]
        if first == "struct_size" or tag in SIZED_BY_CALLER:
            claims[f"{tag} has tail padding {where}"] = (
                f"sizeof({tag}) == offsetof({tag}, {last}) + sizeof((({tag} *)0)->{last})")
    source = "".join(f'_Static_assert({claim}, "{fault}");\n' for fault, claim in claims.items())
    run = subprocess.run([*compiler, "-fsyntax-only", "-x", "c", "-"], text=True,
                         capture_output=True, input=api.includes(root) + source)
    if run.returncode != 0:
        yield from [fault for fault in claims if f'"{fault}"' in run.stderr] or [run.stderr]


def wrong_exports(library: Path, facts: api.Facts) -> Iterator[str]:
    table = "--extern-only" if library.suffix in (".a", ".o") else "--dynamic"
    listing = subprocess.check_output(["nm", table, "--defined-only", library], text=True)
    exported = {words[2] for words in map(str.split, listing.splitlines()) if len(words) == 3}
    declared = {name.split()[1] for name in facts if name.startswith("function ")}
    yield from (f"{library} lacks {name}" for name in sorted(declared - exported))
    yield from (f"{library} exports {name}, which is not public"
                for name in sorted(exported - declared))


def faults(root: Path, facts: api.Facts, recording: bool) -> Iterator[str]:
    yield from tail_padding(root, api.compiler(), "on this machine")
    yield from tail_padding(root, THIRTY_TWO_BITS, "with 32-bit pointers")
    if (root / RECORD).exists():
        yield from breaks(read_record(root / RECORD), facts)
    elif not recording and '#define QG_VERSION "0.' not in api.header_text(root):
        yield f"{RECORD} is missing, and from version 1.0 the API is settled"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's folder")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--record", action="store_true", help="if nothing broke, update the record")
    task.add_argument("--exports", type=Path, nargs="+", metavar="LIBRARY",
                      help="check only that each exports the public functions and nothing else")
    arguments = parser.parse_args()
    root = arguments.root.resolve()
    facts = api.describe(root)
    if arguments.exports:
        found = [fault for path in arguments.exports for fault in wrong_exports(path, facts)]
    else:
        found = list(faults(root, facts, arguments.record))
    if arguments.record and not found:
        write_record(root / RECORD, facts)
    raise SystemExit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
