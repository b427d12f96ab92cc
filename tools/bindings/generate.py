#!/usr/bin/env python3
"""Prints one language's raw layer, from the description of the API that describe_api.py makes.

A raw layer declares every constant, struct and function under its C name, and adds nothing. Lua and
C# ship as one file each, so their raw layers replace a marked line of the idiomatic layer's source.
"""

import argparse
import json
import keyword
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
NOTICE = "generated from Qinggong's headers by tools/bindings/generate.py"
MARK = "The raw layer goes here"


def resolved(api: Json, variable: Json) -> str:
    """The variable's type, with an alias such as qg_status replaced by its integer type."""
    return str(api["aliases"].get(variable["type"], variable["type"]))


def is_text(variable: Json) -> bool:
    return bool(variable["type"] == "char" and variable["pointers"] == 1)


# Python, with ctypes.

def ctypes_type(api: Json, variable: Json, is_field: bool = False) -> str:
    name, pointers = resolved(api, variable), variable["pointers"]
    if is_text(variable):
        return "ct.c_char_p"
    # Pointers to bulk data are untyped, so that they take any buffer's address.
    if pointers and name in api["structs"] and not is_field:
        return f"ct.POINTER({name})"
    if pointers:
        return "ct.c_void_p"
    if name == "void":
        return "None"
    scalar = f"ct.c_{name if name == 'size_t' else name.removesuffix('_t')}"
    element = name if name in api["structs"] else scalar
    return f"{element} * {variable['length']}" if "length" in variable else element


def python_field(field: Json) -> str:
    return str(field["name"] + "_" * keyword.iskeyword(field["name"]))


def python_layer(api: Json, library_folder: str) -> Iterator[str]:
    yield f'"""The C API, {NOTICE}."""\n\nimport ctypes as ct\n\nfrom ._library import load\n'
    yield f"library = load({library_folder!r})\n"
    yield from (f"{name} = {value}" for name, value in api["constants"].items())
    for name, struct in api["structs"].items():
        yield f"\n\nclass {name}(ct.Structure):\n    _fields_ = ["
        for field in struct["fields"]:
            yield f'        ("{python_field(field)}", {ctypes_type(api, field, True)}),'
        yield "    ]"
    yield "\n"
    for name, callback in api["callbacks"].items():
        types = [ctypes_type(api, each) for each in [callback["result"], *callback["parameters"]]]
        yield f"{name} = ct.CFUNCTYPE({', '.join(types)})"
    for name, function in api["functions"].items():
        types = [ctypes_type(api, each) for each in function["parameters"]]
        yield f"\n{name} = library.{name}\n{name}.argtypes = [{', '.join(types)}]"
        yield f"{name}.restype = {ctypes_type(api, function['result'])}"


# LuaJIT, whose FFI reads C declarations.

def c_variable(api: Json, variable: Json) -> str:
    tag = "struct " * (variable["type"] in api["structs"])
    length = f"[{variable['length']}]" if "length" in variable else ""
    return (f"{'const ' * variable['const']}{tag}{variable['type']} {'*' * variable['pointers']}"
            f"{variable.get('name', '')}{length}")


def c_function(api: Json, name: str, function: Json) -> str:
    parameters = ", ".join(c_variable(api, each) for each in function["parameters"])
    return f"{c_variable(api, function['result'])}{name}({parameters or 'void'});"


def lua_layer(api: Json) -> Iterator[str]:
    yield f"-- The C API, {NOTICE}.\nffi.cdef([["
    yield from (f"typedef {kind} {name};" for name, kind in api["aliases"].items())
    yield from (f"typedef struct {name} {name};" for name in [*api["opaque"], *api["structs"]])
    yield from (f"typedef {c_function(api, *item)}" for item in api["callbacks"].items())
    for name, struct in api["structs"].items():
        fields = "".join(f"    {c_variable(api, field)};\n" for field in struct["fields"])
        yield f"struct {name} {{\n{fields}}};"
    yield from (c_function(api, *item) for item in api["functions"].items())
    yield "]])"
    yield from (f"constants.{name} = {value}" for name, value in api["constants"].items())


# C#, with P/Invoke and no unsafe code.

CSHARP_SCALARS = {
    "void": "void", "bool": "bool", "char": "byte", "float": "float", "double": "double",
    "size_t": "UIntPtr", "uint8_t": "byte", "int8_t": "sbyte", "uint16_t": "ushort",
    "int16_t": "short", "uint32_t": "uint", "int32_t": "int", "uint64_t": "ulong",
    "int64_t": "long"}
ONE_BYTE = "MarshalAs(UnmanagedType.U1)"


def csharp_type(api: Json, variable: Json) -> str:
    name = resolved(api, variable)
    return "IntPtr" if variable["pointers"] else CSHARP_SCALARS.get(name, name)


def csharp_parameter(api: Json, parameter: Json, is_callback: bool) -> str:
    """What the library writes is passed by reference. What it reads may be NULL or an array, and so
    is an IntPtr; so is a qg_error, which would otherwise be copied twice in every call."""
    name, pointers = resolved(api, parameter), parameter["pointers"]
    kind = csharp_type(api, parameter)
    is_written = not parameter["const"] and name not in ("void", "qg_error", *api["opaque"],
                                                         *api["callbacks"])
    if not is_callback and is_text(parameter):
        kind = "byte[]"
    elif not is_callback and pointers == 2:
        kind = "out IntPtr"
    elif not is_callback and pointers == 1 and is_written:
        kind = f"ref {CSHARP_SCALARS.get(name, name)}"
    return f"{f'[{ONE_BYTE}] ' * kind.endswith('bool')}{kind} @{parameter['name']}"


def csharp_function(api: Json, opening: str, name: str, function: Json) -> Iterator[str]:
    result = csharp_type(api, function["result"])
    if result == "bool":
        yield f"[return: {ONE_BYTE}]"
    parameters = (csharp_parameter(api, p, "delegate" in opening) for p in function["parameters"])
    yield f"{opening} {result} {name}({', '.join(parameters)});"


def csharp_layer(api: Json) -> Iterator[str]:
    yield f"// The C API, {NOTICE}.\nnamespace Qinggong.Raw {{"
    for name, struct in api["structs"].items():
        yield f"[StructLayout(LayoutKind.Sequential)]\npublic struct {name} {{"
        for field in struct["fields"]:
            kind = csharp_type(api, field)
            if "length" in field:
                yield f"    [MarshalAs(UnmanagedType.ByValArray, SizeConst = {field['length']})]"
            yield f"    public {kind}{'[]' * ('length' in field)} @{field['name']};"
        yield "}"
    for item in api["callbacks"].items():
        yield "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
        yield from csharp_function(api, "public delegate", *item)
    yield "public static class C {"
    yield '#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR'
    yield 'public const string Library = "__Internal";'
    yield '#else\npublic const string Library = "qinggong";\n#endif'
    for name, value in api["constants"].items():
        if isinstance(value, float):
            yield f"public const float {name} = {value}f;"
        else:
            yield f"public const {'u' * (value >= 1 << 31)}int {name} = {value};"
    for item in api["functions"].items():
        yield "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        yield from csharp_function(api, "public static extern", *item)
    yield "}\n}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["python", "lua", "csharp"])
    parser.add_argument("api", type=Path, help="the JSON description")
    parser.add_argument("--into", type=Path, help="the idiomatic layer's source")
    parser.add_argument("--library-folder", default=".",
                        help="Python: where the shared library is, from the package's folder")
    arguments = parser.parse_args()
    api = json.loads(arguments.api.read_text(encoding="utf-8"))
    layer = "\n".join({"python": python_layer(api, arguments.library_folder),
                       "lua": lua_layer(api), "csharp": csharp_layer(api)}[arguments.language])
    source = arguments.into.read_text(encoding="utf-8") if arguments.into else MARK
    print("\n".join(layer if MARK in line else line for line in source.splitlines()))


if __name__ == "__main__":
    main()
