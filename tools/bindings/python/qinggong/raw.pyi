# The module itself is generated, with every constant, struct and function under its C name.
from typing import Any

def __getattr__(name: str) -> Any: ...
