"""Opens models, and runs them on NumPy's arrays."""

import atexit
import ctypes
import math
import os
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self

from numpy.typing import ArrayLike, NDArray

from . import _arrays, _binding
from ._error import Error
from ._programs import FilePath


class TensorSpec(NamedTuple):
    """What an input or an output is. None stands for an open dimension, or for an open rank."""

    dtype: str
    shape: tuple[int | None, ...] | None


def _describe(handle: ctypes.c_void_p, *, outputs: bool) -> list[tuple[str, TensorSpec]]:
    arrays = (_binding.Array * _binding.describe(handle, outputs, None))()
    _binding.describe(handle, outputs, arrays)
    specs = []
    for array in arrays:
        sizes = tuple(None if size < 0 else size for size in array.shape[: max(array.rank, 0)])
        name = array.name.decode(errors="surrogateescape")
        specs.append((name, TensorSpec(array.dtype.decode(), None if array.rank < 0 else sizes)))
    return specs


class Model:
    """A model that `load` has opened. Its variables and tables keep their state between calls.

    Any number of threads may call it at once, and none holds the GIL while the model runs.
    """

    # Held here, since the modules may be gone by the time that the last model is.
    _free = staticmethod(_binding.free_model)
    _current_process = staticmethod(os.getpid)

    def __init__(self, handle: ctypes.c_void_p) -> None:
        self._handle = handle
        self._process = os.getpid()
        self._inputs = dict(_describe(handle, outputs=False))
        # A list, since two outputs may have one name.
        self._outputs = _describe(handle, outputs=True)
        _OPEN_MODELS.add(self)

    def __del__(self) -> None:
        # A forked process would wait for threads that it does not have.
        if self._process == self._current_process():
            self._free(self._handle)

    @property
    def inputs(self) -> Mapping[str, TensorSpec]:
        return self._inputs

    @property
    def outputs(self) -> Mapping[str, TensorSpec]:
        return dict(self._outputs)

    def __call__(self, /, *arrays: ArrayLike, **named: ArrayLike) -> dict[str, NDArray[Any]]:
        """Runs the model. Arrays without names are taken in the order of `inputs`."""
        if len(arrays) > len(self._inputs):
            raise Error(f"got {len(arrays)} inputs, but the model takes {list(self._inputs)}")
        return self._run([*zip(self._inputs, arrays, strict=False), *named.items()], math.inf)

    def run(
        self, inputs: Mapping[str, ArrayLike], *, timeout: float | None = None
    ) -> dict[str, NDArray[Any]]:
        """The same with a mapping. A run that takes more than `timeout` seconds is an Error."""
        return self._run(list(inputs.items()), math.inf if timeout is None else max(timeout, 0))

    def close(self) -> None:
        """Stops the calls under way, and frees the model. The arrays that it gave stay valid."""
        if self._process == os.getpid():
            _binding.close(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<weir.Model {list(self._inputs)} -> {list(self.outputs)}>"

    def __reduce__(self) -> str:
        raise TypeError("a weir.Model cannot be copied or pickled; load the model again")

    def _dtype_of(self, name: str) -> str:
        spellings = (name, name + ":0", name.removesuffix(":0"))
        return next((self._inputs[key].dtype for key in spellings if key in self._inputs), "")

    def _run(self, inputs: list[tuple[str, ArrayLike]], timeout: float) -> dict[str, NDArray[Any]]:
        if self._process != os.getpid():
            raise Error("a model's threads do not survive a fork; load it again in this process")
        slots = (_binding.Array * len(inputs))()
        lent = [
            _arrays.lend(value, name, self._dtype_of(name), slot)
            for (name, value), slot in zip(inputs, slots, strict=True)
        ]
        outputs = (_binding.Array * len(self._outputs))()
        _binding.check(_binding.run(self._handle, slots, len(lent), timeout, outputs))
        return {
            name: _arrays.take(slot) for (name, _), slot in zip(self._outputs, outputs, strict=True)
        }


_OPEN_MODELS: weakref.WeakSet[Model] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """Lets each model finish its cache entry, and stop its threads before the library goes."""
    for model in list(_OPEN_MODELS):
        model.close()


def _list_of(names: FilePath | Sequence[FilePath]) -> "ctypes.Array[ctypes.c_char_p]":
    items = [names] if isinstance(names, str | os.PathLike) else names
    return (ctypes.c_char_p * (len(items) + 1))(*map(_binding.encode, items))


def load(
    path: FilePath,
    *,
    signature: str | None = None,
    tags: Sequence[str] = (),
    feeds: Sequence[str] = (),
    fetches: Sequence[str] = (),
    target_nodes: Sequence[str] = (),
    checkpoint: FilePath | None = None,
    engine: Literal["auto", "compiled", "reference"] = "auto",
    threads: int | None = None,
    cpu: str | None = None,
    cache: bool | FilePath = True,
    fold: bool = True,
    winograd: bool = True,
    generic_shapes: bool = False,
    readable_folders: Sequence[FilePath] = (),
    writable_folders: Sequence[FilePath] = (),
) -> Model:
    """Opens any model that the `weir` command takes.

    Args:
      path: the model's file or folder.
      signature: a SavedModel's signature; by default, the only one or `serving_default`.
      tags: one of a SavedModel's graphs.
      feeds: tensors to feed, which cuts off the nodes that compute them.
      fetches: tensors to compute, in place of a signature's outputs.
      target_nodes: nodes to run for their effects.
      checkpoint: a checkpoint that gives the variables their values.
      engine: "compiled" never interprets, and "reference" never compiles.
      threads: the threads of one run; by default, the cores that the process may use.
      cpu: the LLVM name of a CPU to compile for; by default, this one.
      cache: whether compiled code is kept between processes, or the folder to keep it in.
      fold: whether to fold the constants that need not be folded.
      winograd: whether convolutions may use Winograd's algorithm.
      generic_shapes: whether to compile at once for every size of the open dimensions.
      readable_folders: where the model's own ops may read files, beyond its assets.
      writable_folders: where they may write checkpoints too.
    """
    if engine not in _binding.ENGINES:
        raise ValueError(f"unknown engine {engine!r}; expected one of {_binding.ENGINES}")
    options = _binding.Options(
        signature=_binding.encode(signature or ""),
        tags=_list_of(tags),
        feeds=_list_of(feeds),
        fetches=_list_of(fetches),
        target_nodes=_list_of(target_nodes),
        checkpoint=_binding.encode(checkpoint or ""),
        readable_folders=_list_of(readable_folders),
        writable_folders=_list_of(writable_folders),
        cpu=_binding.encode(cpu or ""),
        cache_dir=None if cache is True else _binding.encode(cache or ""),
        engine=_binding.ENGINES.index(engine),
        threads=threads or 0,
        fold=fold,
        winograd=winograd,
        generic_shapes=generic_shapes,
    )
    handle = ctypes.c_void_p()
    _binding.check(_binding.open_model(_binding.encode(path), options, handle))
    return Model(handle)
