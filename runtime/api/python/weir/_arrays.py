"""Passes NumPy's arrays to the library and back, without copying their numbers."""

import ctypes
import functools
import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _binding
from ._error import Error

_STRING = b"string"
# NumPy's kinds for bytes, text of fixed and of any length, and objects.
_STRING_KINDS = "SUTO"


@functools.cache
def _name_of(dtype: np.dtype[Any]) -> bytes:
    return dtype.name.encode()


@functools.cache
def _dtype_named(name: bytes) -> np.dtype[Any]:
    return np.dtype(name.decode())


def _to_array(value: ArrayLike, wanted: str) -> NDArray[Any]:
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value)

    # A list or a number has no dtype to keep. NumPy's own strings would lose trailing nulls.
    array = np.asarray(value, dtype=object if wanted == "string" else None)
    if array.dtype.kind in "iu" and "float" in wanted:
        return array.astype(np.float64)
    if array.size == 0 and "int" in wanted:
        return array.astype(np.int64)
    return array


def _bytes_of(element: object, name: str) -> bytes:
    if isinstance(element, str):
        return element.encode()
    if isinstance(element, bytes):
        return element
    raise Error(f"input '{name}' holds a {type(element).__name__}; expected bytes or str")


def lend(value: ArrayLike, name: str, wanted: str, slot: _binding.Array) -> NDArray[Any]:
    """Makes `slot` refer to `value`. Returns what must live for as long as `slot` is in use."""
    array = _to_array(value, wanted)
    slot.name = _binding.encode(name)
    slot.rank = array.ndim
    slot.shape = (ctypes.c_int64 * array.ndim)(*array.shape)
    if array.dtype.kind in _STRING_KINDS:
        strings = [_bytes_of(element, name) for element in array.ravel()]
        slot.dtype = _STRING
        slot.lengths = (ctypes.c_int64 * len(strings))(*map(len, strings))
        array = np.frombuffer(b"".join(strings), np.uint8)
    else:
        if not (array.flags.c_contiguous and array.dtype.isnative):
            array = array.astype(array.dtype.newbyteorder("="), order="C")
        slot.dtype = _name_of(array.dtype)
    slot.data = array.ctypes.data
    return array


class _Storage:
    """The base of an output, which frees its elements once no array uses them."""

    __array_interface__: dict[str, object]

    def __init__(self, handle: int) -> None:
        self._handle = handle
        # The module may be gone by the time that the last array is.
        self._free = _binding.free_storage

    def __del__(self) -> None:
        self._free(self._handle)


def _copy_strings(slot: _binding.Array, shape: tuple[int, ...]) -> NDArray[Any]:
    strings = np.empty(shape, object)
    bounds = list(itertools.accumulate(slot.lengths[: strings.size], initial=0))
    characters = ctypes.string_at(slot.data, bounds[-1])
    strings.reshape(-1)[:] = [characters[begin:end] for begin, end in itertools.pairwise(bounds)]
    return strings


def take(slot: _binding.Array) -> NDArray[Any]:
    """The array that takes over an output."""
    storage = _Storage(slot.storage)
    shape = tuple(slot.shape[: slot.rank])
    if slot.dtype == _STRING:
        return _copy_strings(slot, shape)

    dtype = _dtype_named(slot.dtype)
    if 0 in shape:
        return np.empty(shape, dtype)
    storage.__array_interface__ = {
        "version": 3,
        "shape": shape,
        "typestr": dtype.str,
        "data": (slot.data, False),
    }
    return np.asarray(storage)
