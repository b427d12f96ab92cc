"""Finds the shared library that was installed with this package."""

import ctypes
import os
import sys
from pathlib import Path

FILE_NAMES = {"win32": "qinggong-1.dll", "darwin": "libqinggong.1.dylib"}


def load(folder: str) -> ctypes.CDLL:
    """`folder` is relative to the package, so an installed prefix can be moved as a whole."""
    installed = Path(__file__).parent / folder / FILE_NAMES.get(sys.platform, "libqinggong.so.1")
    return ctypes.CDLL(os.environ.get("QINGGONG_LIBRARY", str(installed)))
