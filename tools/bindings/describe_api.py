#!/usr/bin/env python3
"""Prints the public API as JSON, from its headers. docs/bindings.md gives the format.

Nothing is compiled, so this also works in a cross build. Layouts follow the rule that all our
platforms share: each field is aligned to its own size, and a struct to its widest field.
"""

import argparse
import json
import operator
import re
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import c_source as c  # noqa: E402
import public_api  # noqa: E402

Json = dict[str, Any]

SCALAR_BYTES = {"bool": 1, "char": 1, "float": 4, "double": 8} | {
    f"{sign}int{bits}_t": bits // 8 for sign in ("", "u") for bits in (8, 16, 32, 64)}
QUALIFIERS = ("QG_API", "typedef", "struct", "const")
NUMBER = re.compile(r"\(?(-?(?:0x[0-9a-f]+|\d+)|-?\d+\.\d*)[fU]?\)?")


class Reader:
    """Gathers the declarations of the headers, each after those that it needs."""

    def __init__(self) -> None:
        self.api: Json = {"constants": {}, "aliases": {}, "opaque": [], "callbacks": {},
                          "structs": {}, "functions": {}}

    def number(self, tokens: c.Tokens) -> int:
        """Evaluates literals and constants, with the operators that the headers use."""
        texts = [token.text for token in tokens]
        for mark, apply in (("|", operator.or_), ("<<", operator.lshift), ("*", operator.mul)):
            if mark in texts:
                at = texts.index(mark)
                return int(apply(self.number(tokens[:at]), self.number(tokens[at + 1:])))
        text = "".join(texts)
        known = self.api["constants"]
        return int(known[text]) if text in known else int(text.rstrip("uU"), 0)

    def variable(self, tokens: c.Tokens, owner: str) -> Json:
        """Describes a field or a parameter. An unnamed type of callback is named after it."""
        at = c.declared_name(tokens)
        assert at is not None, f"{owner} has a field or a parameter with no name"
        name, before, after = tokens[at].text, tokens[:at], tokens[at + 1:]
        if after and after[0].text == ")":  # This is `result (*name)(parameters)`.
            self.api["callbacks"][f"{owner}_{name}"] = self.signature(
                before[:-2], c.inside(after, 1), owner)
            return {"name": name, "type": f"{owner}_{name}", "pointers": 1, "const": False}
        length = {"length": self.number(c.inside(after, 0))} if after else {}
        return {"name": name} | type_of(before) | length

    def signature(self, result: c.Tokens, parameters: c.Tokens, owner: str) -> Json:
        listed = [self.variable(part, owner) for part in c.split(parameters, ",") if len(part) > 1]
        for parameter in listed:
            if parameter.pop("length", None):  # An array is passed as a pointer.
                parameter["pointers"] += 1
        return {"result": type_of(result), "parameters": listed}

    def fields(self, body: c.Tokens, tag: str) -> list[Json]:
        found = []
        for member in c.split(body, ";"):
            first, *others = c.split(member, ",")
            base = [token for token in first[:c.declared_name(first)] if token.text != "*"]
            found += [self.variable(part, tag) for part in [first, *([*base, *o] for o in others)]]
        return found

    def measure(self, field: Json, pointer_bits: int) -> tuple[int, int]:
        """The size and the alignment of one element of a field."""
        name = self.api["aliases"].get(field["type"], field["type"])
        if field["pointers"] or name == "size_t":
            return pointer_bits // 8, pointer_bits // 8
        if name in SCALAR_BYTES:
            return SCALAR_BYTES[name], SCALAR_BYTES[name]
        inner = self.api["structs"][name]
        return inner[f"size{pointer_bits}"], max(
            self.measure(each, pointer_bits)[1] for each in inner["fields"])

    def add_struct(self, tag: str, body: c.Tokens) -> None:
        struct: Json = {"fields": self.fields(body, tag)}
        for bits in (32, 64):
            end, widest = 0, 1
            for field in struct["fields"]:
                size, alignment = self.measure(field, bits)
                field[f"offset{bits}"] = end + -end % alignment
                end = field[f"offset{bits}"] + size * field.get("length", 1)
                widest = max(widest, alignment)
            struct[f"size{bits}"] = end + -end % widest
        self.api["structs"][tag] = struct

    def add_declaration(self, tokens: c.Tokens, doc: str) -> None:
        texts = [token.text for token in tokens]
        if texts[0] == "enum":
            for name, _, *value in c.split(c.inside(tokens, 1), ","):
                self.api["constants"][name.text] = self.number(value)
        elif "{" in texts:
            self.add_struct(texts[-1], c.inside(tokens, texts.index("{")))
        elif "(" in texts:
            at = texts.index("(")
            kind = "callbacks" if texts[0] == "typedef" else "functions"
            signature = self.signature(tokens[:at - 1], c.inside(tokens, at), texts[at - 1])
            self.api[kind][texts[at - 1]] = signature | {"doc": doc}
        elif texts[1] == "struct":
            self.api["opaque"].append(texts[-1])
        else:
            self.api["aliases"][texts[-1]] = texts[1]

    def add_header(self, text: str) -> None:
        text = c.without_cplusplus(text)
        for name, body in c.DEFINE.findall(text):
            if number := NUMBER.fullmatch(body.split("/*")[0].strip()):
                self.api["constants"][name] = (
                    float(number[1]) if "." in number[1] else int(number[1], 0))
        for tokens in c.declarations(c.tokenize(text)):
            self.add_declaration(tokens, comment_before(text, tokens[0].start))


def type_of(tokens: c.Tokens) -> Json:
    texts = [token.text for token in tokens]
    return {"type": next(text for text in texts if text not in QUALIFIERS),
            "pointers": texts.count("*"), "const": "const" in texts}


def comment_before(text: str, offset: int) -> str:
    before = text[:offset].rstrip()
    if not before.endswith("*/") or (start := before.rfind("/*")) != before.rfind("/**"):
        return ""
    return " ".join(re.sub(r"\n \*", " ", before[start + 3:-2]).split())


def describe(root: Path) -> Json:
    reader, seen = Reader(), set()

    def visit(header: Path) -> None:
        seen.add(header)
        text = header.read_text(encoding="utf-8")
        for quote, name in c.INCLUDE.findall(text):
            if quote == '"' and header.with_name(name) not in seen:
                visit(header.with_name(name))
        reader.add_header(text)

    visit(root / "include/qinggong/qinggong.h")
    text = public_api.header_text(root)
    macros = dict(c.DEFINE.findall(text))
    for tag, struct in reader.api["structs"].items():
        if f"{tag}_init" in reader.api["functions"]:
            struct["init"] = f"{tag}_init"
        elif f"{tag.upper()}_INIT" in macros:
            raise SystemExit(f"{tag.upper()}_INIT needs a function {tag}_init() in defaults.h")
    return {"version": macros["QG_VERSION"].strip(' "')} | reader.api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's folder")
    print(json.dumps(describe(parser.parse_args().root), indent=1))


if __name__ == "__main__":
    main()
