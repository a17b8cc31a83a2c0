"""Declares binding.h for ctypes, which releases the GIL during each call."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int32, c_int64, c_void_p
from typing import Any

from ._error import Error
from ._programs import PACKAGE, FilePath

# In the order of weir::Engine.
ENGINES = ("auto", "compiled", "reference")


class Array(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("dtype", c_char_p),
        ("rank", c_int64),
        ("shape", POINTER(c_int64)),
        ("data", c_void_p),
        ("lengths", POINTER(c_int64)),
        ("storage", c_void_p),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("signature", c_char_p),
        ("tags", POINTER(c_char_p)),
        ("feeds", POINTER(c_char_p)),
        ("fetches", POINTER(c_char_p)),
        ("target_nodes", POINTER(c_char_p)),
        ("checkpoint", c_char_p),
        ("readable_folders", POINTER(c_char_p)),
        ("writable_folders", POINTER(c_char_p)),
        ("cpu", c_char_p),
        ("cache_dir", c_char_p),
        ("engine", c_int32),
        ("threads", c_int32),
        ("fold", c_bool),
        ("winograd", c_bool),
        ("generic_shapes", c_bool),
    )


_LIBRARY = ctypes.CDLL(str(PACKAGE / "lib" / "libweir.so"))


def _function(name: str, result: type | None, *arguments: type) -> Any:
    function = _LIBRARY["WeirPython" + name]
    function.restype = result
    function.argtypes = arguments
    return function


open_model = _function("Open", c_void_p, c_char_p, POINTER(Options), POINTER(c_void_p))
describe = _function("Describe", c_int64, c_void_p, c_bool, POINTER(Array))
run = _function("Run", c_void_p, c_void_p, POINTER(Array), c_int64, c_double, POINTER(Array))
close = _function("Close", None, c_void_p)
free_model = _function("FreeModel", None, c_void_p)
free_storage = _function("FreeStorage", None, c_void_p)
_free_message = _function("FreeMessage", None, c_void_p)


def check(message: int | None) -> None:
    """Raises the error that a function returned, if it returned one."""
    if message is not None:
        text = ctypes.string_at(message).decode(errors="backslashreplace")
        _free_message(message)
        raise Error(text)


def encode(text: FilePath) -> bytes:
    """The bytes of a name or a path. Those of a model's names need not be UTF-8."""
    data = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in data:
        raise ValueError(f"{text!r} holds a null character")
    return data
