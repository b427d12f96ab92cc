"""What every part of the package needs to call C: errors, ownership, structs and buffers."""

import array
import ctypes
import struct
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, overload

from . import raw

Point = tuple[float, float, float]
PointLike = Any  # Three numbers: a tuple, a list, a row of an array.
Owned = TypeVar("Owned", bound="Owner")
pack_point = struct.Struct("3f").pack_into


class Error(Exception):
    """A call failed. `status` is one of raw.QG_ERR_*, and `item` the entry at fault or -1."""

    def __init__(self, message: str, status: int = raw.QG_ERR_ARGUMENT, item: int = -1) -> None:
        super().__init__(message)
        self.status, self.item = status, item


def failure(error: Any) -> Error:
    return Error(error.message.decode(errors="replace"), error.status, error.item)


def call(function: Callable[..., int], *arguments: Any) -> None:
    """Calls a function whose last parameter is a qg_error."""
    error = raw.qg_error()
    if function(*arguments, error):
        raise failure(error)


class Handle:
    """Owns one C object. Its finalizer holds `parent`, which is therefore freed after it."""

    def __init__(self, create: Callable[..., int], destroy: Callable[[int], None],
                 parent: object, *arguments: Any) -> None:
        pointer = ctypes.c_void_p()
        call(create, *arguments, ctypes.byref(pointer))
        self._as_parameter_ = pointer
        # At exit, another thread may still be using the object, and the process frees it anyway.
        finalizer: Any = weakref.finalize(self, lambda address, _: destroy(address),
                                          pointer.value or 0, parent)
        finalizer.atexit = False


class Owner:
    """Frees itself once it, and all that was made from it, is closed or collected."""

    _handle: Handle | None = None

    def _open(self) -> Handle:
        if (handle := self._handle) is None:
            raise Error(f"the {type(self).__name__.lower()} is closed")
        return handle

    def close(self) -> None:
        self._handle = None

    def __enter__(self: Owned) -> Owned:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def new(kind: Any, fields: Mapping[str, Any] | None = None) -> Any:
    """A struct with its defaults, and then `fields`."""
    made = kind()
    getattr(raw, f"{kind.__name__}_init")(made, ctypes.sizeof(kind))
    types = dict(kind._fields_)
    for name, value in (fields or {}).items():
        if name not in types or name == "struct_size" or types[name] is ctypes.c_void_p:
            raise Error(f"{kind.__name__} has no setting named {name!r}")
        setattr(made, name, value)
        if isinstance(value, int) and isinstance(kept := getattr(made, name), int):
            if kept != value:
                raise Error(f"{name} is {value}, which is out of range")
    return made


def uint32(value: int, name: str) -> int:
    """ctypes would wrap a number that does not fit, and so name something else."""
    if not 0 <= value < 1 << 32:
        raise Error(f"{name} is {value}; need 0 to 2**32 - 1")
    return value


def triples(data: Any, code: str, name: str) -> Any:
    """Triples of float ("f") or uint32 ("I"), flat or in rows, as a ctypes array. A writable buffer
    of that type is used in place."""
    element: Any = ctypes.c_float if code == "f" else ctypes.c_uint32
    if hasattr(data, "astype"):  # NumPy converts its own arrays fastest.
        given, data = data, data.astype(code, order="C", copy=False)
        if code == "I" and data is not given and (data != given).any():
            raise Error(f"{name} holds a number that is no index")
    try:
        view = memoryview(data)
    except TypeError:
        view = flattened(list(data), code, name)
    if view.format == "B" and view.ndim == 1:  # Plain bytes are taken to be of the right type.
        if view.nbytes % 12:
            raise Error(f"{name} has {view.nbytes} bytes; need 12 for each triple")
    elif view.format.lstrip("@=<") not in (code, code.lower()) or not view.c_contiguous:
        view = flattened(view.tolist(), code, name)
    if view.nbytes % 12 or (view.ndim > 1 and (view.shape or ())[-1] != 3):
        raise Error(f"{name} must hold triples")
    kind = element * (view.nbytes // 4)
    return kind.from_buffer_copy(view) if view.readonly else kind.from_buffer(view)


def flattened(items: list[Any], code: str, name: str) -> memoryview:
    if items and hasattr(items[0], "__len__"):
        if any(len(row) != 3 for row in items):
            raise Error(f"{name} must hold triples")
        items = [number for row in items for number in row]
    return memoryview(array.array(code, items))


class Points(Sequence[Point]):
    """Points, packed as floats in `data`. numpy.asarray() views them as an (n, 3) array."""

    __slots__ = ("data",)

    def __init__(self, data: bytes) -> None:
        self.data = data

    def __len__(self) -> int:
        return len(self.data) // 12

    @overload
    def __getitem__(self, index: int) -> Point: ...

    @overload
    def __getitem__(self, index: slice) -> list[Point]: ...

    def __getitem__(self, index: int | slice) -> Point | list[Point]:
        if isinstance(index, slice):
            return list(self)[index]
        first = 3 * range(len(self))[index]
        x, y, z = memoryview(self.data).cast("f")[first:first + 3]
        return x, y, z

    def __iter__(self) -> Iterator[Point]:
        numbers = iter(memoryview(self.data).cast("f"))
        return zip(numbers, numbers, numbers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    @property
    def __array_interface__(self) -> dict[str, Any]:
        typestr = "<f4" if sys.byteorder == "little" else ">f4"
        return {"shape": (len(self), 3), "typestr": typestr, "data": self.data, "version": 3}


def write_point(vector: Any, point: PointLike) -> None:
    try:
        pack_point(vector, 0, *point)
    except (struct.error, TypeError, OverflowError):
        raise Error(f"a point is three finite numbers, not {point!r}") from None


class Frame:
    """Converts points between the caller's coordinates and the mesh's."""

    def __init__(self, name: str) -> None:
        self.struct = None
        if name != "mesh":
            self.struct = raw.qg_frame()
            call(raw.qg_frame_named, name.encode(), self.struct)

    def to_mesh(self, point: PointLike) -> Any:
        vector = raw.qg_vec3()
        write_point(vector, point)
        return vector if self.struct is None else raw.qg_to_mesh(self.struct, vector)

    def from_mesh(self, vector: Any) -> Point:
        vector = raw.qg_from_mesh(self.struct, vector)
        return vector.x, vector.y, vector.z

    def points_from_mesh(self, address: int, count: int) -> Points:
        if self.struct is None or count == 0:
            return Points(ctypes.string_at(address or 0, 12 * count))
        converted = (raw.qg_vec3 * count)()
        raw.qg_points_from_mesh(self.struct, raw.qg_vec3.from_address(address), count, converted)
        return Points(bytes(converted))
