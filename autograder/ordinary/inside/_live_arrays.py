"""NumPy arrays of numbers or text are kept in step like lists, as their raw bytes."""

import math
from importlib import import_module
from typing import Any

PLAIN = "biufcU"  # an array of any other kind may hold pointers
MOST_BYTES = 10_000_000


def is_array(item: Any) -> bool:
    kind = type(item)
    # A stand-in may call itself anything, but only a real class has `type` for its own class.
    is_real = type(kind) is type and (kind.__module__, kind.__name__) == ("numpy", "ndarray")
    return is_real and item.dtype.kind in PLAIN and item.nbytes <= MOST_BYTES


def blank(code: str, shape: tuple[int, ...]) -> Any:
    numpy = import_module("numpy")
    dtype = numpy.dtype(str.__str__(code))
    if (
        dtype.kind not in PLAIN
        or math.prod(map(int.__index__, shape)) * dtype.itemsize > MOST_BYTES
    ):
        raise ValueError(code)
    return numpy.zeros(shape, dtype)


def fill(array: Any, data: bytes) -> None:
    array[...] = import_module("numpy").frombuffer(bytes(data), array.dtype).reshape(array.shape)
