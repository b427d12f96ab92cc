"""Writes JavaScript's raw layer from the description of the API, with types as JSDoc comments.

It follows WebAssembly's C calling convention. Pointers and size_t have 32 bits, a struct that is
passed by value is passed as the address of a copy, and one that is returned is written to an
address that comes before the other arguments. src/memory.js has the helpers that it calls.
"""

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

# Each C scalar's name in DataView's methods and among the typed arrays.
SCALARS = {"bool": "Uint8", "float": "Float32", "double": "Float64", "size_t": "Uint32",
           "uint64_t": "BigUint64", "int64_t": "BigInt64"} | {
    f"{sign}int{bits}_t": f"{sign}int{bits}".capitalize()
    for sign in ("", "u") for bits in (8, 16, 32)}
WASM_TYPES = {"Float32": "f32", "Float64": "f64", "BigUint64": "i64", "BigInt64": "i64"}


def scalar_of(api: Json, variable: Json) -> str:
    """The variable's entry in SCALARS, or "" for a struct, a char or void."""
    if variable["pointers"]:
        return "Uint32"
    return SCALARS.get(api["aliases"].get(variable["type"], variable["type"]), "")


def is_text(variable: Json) -> bool:
    return bool(variable["type"] == "char" and variable["pointers"] == 1)


def is_struct(api: Json, variable: Json) -> bool:
    return not variable["pointers"] and variable["type"] in api["structs"]


def accessors(api: Json, field: Json) -> Iterator[str]:
    name, kind, length = field["name"], field["type"], field.get("length")
    at, scalar = f"this.address + {field['offset32']}", scalar_of(api, field)
    if is_struct(api, field):
        value = f"m.structsAt({kind}, {at}, {length})" if length else f"new {kind}({at})"
        yield f"get {name}() {{ return {value}; }}"
    elif not scalar:
        yield f"get {name}() {{ return m.readText({at}, {length}); }}"
        yield f"set {name}(text) {{ m.writeText({at}, {length}, text); }}"
    elif length:
        yield f"get {name}() {{ return new {scalar}Array(m.heap().buffer, {at}, {length}); }}"
    else:
        order = "" if scalar.endswith("8") else ", true"
        yield f"get {name}() {{ return m.heap().get{scalar}({at}{order}); }}"
        yield f"set {name}(value) {{ m.heap().set{scalar}({at}, value{order}); }}"


def struct_class(api: Json, name: str, struct: Json) -> Iterator[str]:
    numbers = [field["name"] for field in struct["fields"]
               if scalar_of(api, field) and not field["pointers"] and "length" not in field]
    yield f"\nexport class {name} extends m.Struct {{\n  static size = {struct['size32']};"
    yield f"  /** @type {{string[]}} */\n  static numbers = {numbers};"
    if "init" in struct:
        yield f"  init() {{ {struct['init']}(this.address, {struct['size32']}); }}"
    for field in struct["fields"]:
        yield from (f"  {line}" for line in accessors(api, field))
    yield "}"


def annotation(api: Json, variable: Json) -> str:
    if is_struct(api, variable):
        return str(variable["type"])
    if variable["pointers"]:
        return "string | null" if is_text(variable) else "m.Pointer"
    if variable["type"] in ("bool", "void"):
        return "boolean" if variable["type"] == "bool" else "void"
    return "bigint" if scalar_of(api, variable).startswith("Big") else "number"


def argument(api: Json, parameter: Json) -> str:
    name = f"{parameter['name']}_"
    if is_struct(api, parameter):
        return f"m.copyOf({name}, {api['structs'][parameter['type']]['size32']})"
    return f"m.textOf({name})" if is_text(parameter) else name


def converted_result(api: Json, result: Json, call: str) -> str:
    """WebAssembly's integers have no sign of their own, and JavaScript reads them all as signed."""
    if is_text(result):
        return f"m.textAt({call} >>> 0)"
    if is_struct(api, result):
        return f"({call}, result_)"
    return {"Uint32": f"{call} >>> 0", "BigUint64": f"BigInt.asUintN(64, {call})"}.get(
        scalar_of(api, result), f"{call} !== 0" if result["type"] == "bool" else call)


def function(api: Json, name: str, described: Json) -> Iterator[str]:
    result, parameters = described["result"], described["parameters"]
    arguments = [argument(api, each) for each in parameters]
    needs_scope = any(each.startswith("m.") for each in arguments)
    if is_struct(api, result):
        parameters, arguments = [result | {"name": "result"}, *parameters], ["result_", *arguments]
    body = converted_result(api, result, f"m.wasm.{name}({', '.join(arguments)})")
    # The underscore keeps names such as `new` and `default` apart from JavaScript's keywords.
    names = [f"{each['name']}_" for each in parameters]
    yield f"\n/** {described['doc']}"
    yield from (f" * @param {{{annotation(api, p)}}} {n}" for p, n in zip(parameters, names))
    yield f" * @returns {{{annotation(api, result)}}} */"
    yield f"export function {name}({', '.join(names)}) {{"
    yield f"  return m.scoped(() => {body});\n}}" if needs_scope else f"  return {body};\n}}"


def callback(api: Json, name: str, described: Json) -> Iterator[str]:
    def types(variables: list[Json]) -> list[str]:
        return [WASM_TYPES.get(scalar_of(api, each), "i32") for each in variables
                if each["pointers"] or each["type"] != "void"]

    yield "\n/** A callback's signature, for addCallback(). */"
    yield (f"export const {name} = {{ parameters: {types(described['parameters'])}, "
           f"results: {types([described['result']])} }};")


def javascript_layer(api: Json) -> Iterator[str]:
    yield "// The C API, generated from Qinggong's headers by raw_layer.py."
    yield 'import * as m from "./memory.js";\n'
    yield from (f"export const {name} = {value};" for name, value in api["constants"].items())
    for kind, write in (("structs", struct_class), ("callbacks", callback),
                        ("functions", function)):
        for name, described in api[kind].items():
            yield from write(api, name, described)
