"""The installed description of the API agrees with the compiler, for both widths of pointer."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

root, api = Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
sys.path.insert(0, str(root / "tools/scripts"))
import public_api  # noqa: E402


def check_layouts(compiler: list[str], bits: int) -> None:
    claims = [f"{name} == {value}" for name, value in api["constants"].items()
              if isinstance(value, int)]
    for tag, struct in api["structs"].items():
        claims.append(f"sizeof({tag}) == {struct[f'size{bits}']}")
        claims += [f"offsetof({tag}, {field['name']}) == {field[f'offset{bits}']}"
                   for field in struct["fields"]]
    source = public_api.includes(root) + "".join(f'_Static_assert({c}, "");\n' for c in claims)
    subprocess.run([*compiler, "-fsyntax-only", "-x", "c", "-"], input=source.encode(), check=True)


check_layouts(public_api.compiler(), 64 if sys.maxsize > 1 << 32 else 32)
if shutil.which("clang"):
    check_layouts(["clang", "--target=wasm32", "-ffreestanding"], 32)
declared = public_api.declared_facts(public_api.header_text(root))
functions = {name.split()[1] for name in declared if name.startswith("function ")}
assert functions == set(api["functions"])
assert "cheapest path" in api["functions"]["qg_find_path"]["doc"]
