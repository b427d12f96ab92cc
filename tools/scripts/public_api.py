"""Describes the public headers as facts that a program built against them relies on.

A fact is a name, such as "member qg_path.cost", and a value, such as "float at 36". Types are read
from the headers; sizes, offsets and enumerators are what the compiler says they are.
"""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import c_source as c

Facts = dict[str, str]
Measure = tuple[str, str, str]  # a fact's name, how its value opens, and the C that ends it

NOT_PROMISED = re.compile(r"QINGGONG_\w*H|QG_API|QG_VERSION\w*")
TYPE_WORDS = {"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned",
              "const"}


def headers_in(root: Path) -> list[Path]:
    return sorted((root / "include/qinggong").glob("*.h"))


def header_text(root: Path) -> str:
    text = "".join(path.read_text(encoding="utf-8") for path in headers_in(root))
    return c.without_cplusplus(text)


def spelled(tokens: c.Tokens) -> str:
    return re.sub(r"(?<=[(\[*]) | (?=[)\[\],])", "", " ".join(token.text for token in tokens))


def parameter_names(tokens: c.Tokens) -> Iterator[c.Token]:
    for at in c.outermost(tokens):
        if tokens[at].text != "(" or tokens[at + 1].text == "*":
            continue
        for parameter in c.split(c.inside(tokens, at), ","):
            name = c.declared_name(parameter)
            if name and parameter[name].text not in TYPE_WORDS:
                yield parameter[name]
            yield from parameter_names(parameter)


def typed_names(declaration: c.Tokens) -> Iterator[tuple[str, str]]:
    """Each declared name with its type. The names of parameters are no part of a type."""
    first, *others = c.split([t for t in declaration if t.text not in ("QG_API", "typedef")], ",")
    stars = (at for at, token in enumerate(first) if token.text in ("*", "("))
    shared = first[:min(next(stars, len(first)), c.declared_name(first) or 0)]
    for whole in [first, *([*shared, *other] for other in others)]:
        for name in c.declared_names(whole):
            dropped = {name, *parameter_names(whole)}
            yield name.text, spelled([token for token in whole if token not in dropped])


def structs_of(text: str) -> dict[str, dict[str, str]]:
    """Each struct's members, in order, with their types."""
    code = [token for token in c.tokenize(text) if not token.directive]
    return {tag: dict(pair for member in c.split(body, ";") for pair in typed_names(member))
            for tag, body in c.bodies(code, "struct") if tag}


def declared_facts(text: str) -> Facts:
    facts = {}
    for declaration in c.declarations(c.tokenize(text)):
        if all(token.text != "{" for token in declaration):
            kind = "typedef" if declaration[0].text == "typedef" else "function"
            facts.update({f"{kind} {name}": value for name, value in typed_names(declaration)})
    for name, body in c.DEFINE.findall(text):
        if not NOT_PROMISED.fullmatch(name):
            facts[f"macro {name}"] = spelled(c.tokenize(body))
    return facts


def measures(text: str) -> Iterator[Measure]:
    for name in c.enumerators([token for token in c.tokenize(text) if not token.directive]):
        yield f"constant {name}", "", name
    for tag, members in structs_of(text).items():
        yield f"size {tag}", "", f"sizeof({tag})"
        for member, kind in members.items():
            yield f"member {tag}.{member}", f"{kind} at ", f"offsetof({tag}, {member})"


def compiler() -> list[str]:
    return shlex.split(os.environ.get("CC", "cc"))


def includes(root: Path) -> str:
    return "".join(f'#include "{path}"\n' for path in headers_in(root))


def evaluate(root: Path, expressions: list[str]) -> list[str]:
    lines = "".join(f'printf("%lld\\n", (long long)({value}));\n' for value in expressions)
    with tempfile.TemporaryDirectory() as scratch:
        probe = Path(scratch) / "probe"
        subprocess.run([*compiler(), "-x", "c", "-", "-o", probe], check=True, text=True,
                       input=f"{includes(root)}#include <stdio.h>\nint main(void) {{\n{lines}}}\n")
        return subprocess.check_output([probe], text=True).split()


def describe(root: Path) -> Facts:
    text = header_text(root)
    measured = list(measures(text))
    numbers = evaluate(root, [expression for _, _, expression in measured])
    return declared_facts(text) | {
        name: opening + number for (name, opening, _), number in zip(measured, numbers)}
