"""Reads as much C as the project's scripts need: tokens, includes, and what a file declares.

Nothing is preprocessed, so both sides of an #if are seen, and each must balance its own brackets.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<comment>/\*.*?\*/|//[^\n]*)
      | (?P<space>\\\n|[ \t\r\f]+)
      | (?P<newline>\n)
      | (?P<literal>L?"(?:\\.|[^"\\\n])*"|L?'(?:\\.|[^'\\\n])*'|\.?\d(?:[eEpP][+-]|[\w.])*)
      | (?P<word>[A-Za-z_]\w*)
      | (?P<mark>->|\.\.\.|[=!<>]=|<<|>>|.)""",
    re.VERBOSE | re.DOTALL,
)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">]+)[">][^\n]*\n', re.MULTILINE)
DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\n|[^\n])*)", re.MULTILINE)
TAG_KEYWORDS = ("struct", "union", "enum")
STANDARD_HEADERS = {
    f"{name}.h"
    for name in "assert ctype errno float inttypes limits math stdalign stdarg stdbool stddef "
    "stdint stdio stdlib string".split()
}


@dataclass(frozen=True)
class Token:
    kind: str  # word, literal or mark
    text: str
    start: int  # its offset in the source
    directive: str  # "define", "include" and so on; "" outside the preprocessor's lines


Tokens = Sequence[Token]


def tokenize(source: str) -> list[Token]:
    """All but comments and white space."""
    tokens = []
    directive = ""
    for match in TOKEN.finditer(source):
        kind, text = str(match.lastgroup), match.group()
        if kind == "newline":
            directive = ""
        elif kind not in ("comment", "space"):
            if directive == "#" or (text == "#" and not directive):
                directive = text
            tokens.append(Token(kind, text, match.start(), directive))
    return tokens


def without_cplusplus(source: str) -> str:
    """Drops the `extern "C" {` of a public header, and its end."""
    return re.sub(r"#ifdef __cplusplus\n.*?#endif", "", source, flags=re.DOTALL)


def closer(tokens: Tokens, opening: int) -> int:
    """The index of the bracket that closes the one at `opening`."""
    depth = 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text in ("(", "[", "{")) - (tokens[at].text in (")", "]", "}"))
        if depth == 0:
            return at
    raise ValueError(f"the {tokens[opening].text} at offset {tokens[opening].start} never closes")


def outermost(tokens: Tokens) -> Iterator[int]:
    """The indices of the tokens in no brackets. A bracketed group counts as its opening bracket."""
    at = 0
    while at < len(tokens):
        yield at
        at = closer(tokens, at) + 1 if tokens[at].text in ("(", "[", "{") else at + 1


def split(tokens: Tokens, separator: str) -> list[Tokens]:
    """The parts between the outermost separators, but for empty ones."""
    cuts = [at for at in outermost(tokens) if tokens[at].text == separator]
    parts = (tokens[after + 1:end] for after, end in zip([-1] + cuts, cuts + [len(tokens)]))
    return [part for part in parts if part]


def inside(tokens: Tokens, opening: int) -> Tokens:
    return tokens[opening + 1:closer(tokens, opening)]


def declarations(tokens: Tokens) -> Iterator[Tokens]:
    """Each declaration at file scope without its semicolon, and each function with its body."""
    code = [token for token in tokens if not token.directive]
    first = 0
    initializing = False
    for at in outermost(code):
        initializing |= code[at].text == "="
        if code[at].text == ";":
            yield code[first:at]
            first, initializing = at + 1, False
        elif code[at].text == "{" and code[at - 1].text == ")" and not initializing:
            end = closer(code, at) + 1
            yield code[first:end]
            first = end


def is_macro_call(tokens: Tokens, opening: int) -> bool:
    """Whether a parenthesis belongs to an attribute or to a macro that stands for a type."""
    before = tokens[opening - 1].text if opening else ""
    return before.isupper() or before.startswith("_") or before == "alignas"


def declared_name(declarator: Tokens) -> int | None:
    """Where the name is in `int a[2] = ...`, `*b`, `void c(int)`, `void (*d)(int)` and the like."""
    name = None
    for at in outermost(declarator):
        token = declarator[at]
        if token.text == "(" and is_macro_call(declarator, at):
            name = None
        elif token.text == "(" and declarator[at + 1].text == "*":
            inner = declared_name(inside(declarator, at))
            return None if inner is None else at + 1 + inner
        elif token.text in ("(", "[", "=", ":"):
            break
        elif token.kind == "word" and token.text not in TAG_KEYWORDS:
            name = None if at and declarator[at - 1].text in TAG_KEYWORDS else at
    return name


def declared_names(declaration: Tokens) -> list[Token]:
    """The functions, variables, members or typedefs that one declaration names."""
    found = ((part, declared_name(part)) for part in split(declaration, ","))
    return [part[at] for part, at in found if at is not None]


def bodies(tokens: Tokens, *keywords: str) -> Iterator[tuple[str, Tokens]]:
    """The tag, or "", and the inside of each struct, union or enum that is defined here."""
    for at, token in enumerate(tokens[:-2]):
        if token.text in keywords and tokens[at + 1].text == "{":
            yield "", inside(tokens, at + 1)
        elif token.text in keywords and tokens[at + 2].text == "{":
            yield tokens[at + 1].text, inside(tokens, at + 2)


def enumerators(tokens: Tokens) -> list[str]:
    return [part[0].text for _, body in bodies(tokens, "enum") for part in split(body, ",")]


def is_function(declaration: Tokens) -> bool:
    """Whether it defines a function, body and all."""
    marks = [declaration[at].text for at in outermost(declaration)]
    return marks[-2:] == ["(", "{"] and "=" not in marks
