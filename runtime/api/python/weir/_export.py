"""Writes a model as another file, through the `weir` command."""

import os
import subprocess
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._error import Error
from ._programs import FilePath, path_of

Shapes: TypeAlias = Mapping[str, str | Sequence[int | None]]
Arrays: TypeAlias = FilePath | Mapping[str, ArrayLike]
FlagValue: TypeAlias = bool | int | float | Arrays | None

_PREFIX = "weir: "


class Variant(TypedDict, total=False):
    """Another signature, or another set of shapes, in the same library."""

    signature: str
    fetches: Sequence[str]
    shapes: Shapes


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _shape_text(shape: str | Sequence[int | None]) -> str:
    if isinstance(shape, str):
        return shape
    return "x".join("?" if size in (None, -1) else str(size) for size in shape)


def _selection(
    signature: str | None = None, fetches: Sequence[str] = (), shapes: Shapes | None = None
) -> Iterator[str]:
    if signature:
        yield f"--signature={signature}"
    for fetch in _listed(fetches):
        yield f"--fetch={fetch}"
    for name, shape in (shapes or {}).items():
        yield f"--shape={name}={_shape_text(shape)}"


def _flags(values: Mapping[str, FlagValue], scratch: Path) -> Iterator[str]:
    for keyword, value in values.items():
        flag = "--" + keyword.replace("_", "-")
        if isinstance(value, Mapping):
            archive = scratch / f"{keyword}.npz"
            _save(archive, value)
            yield f"{flag}={archive}"
        elif value is True:
            yield flag
        elif value is not None and value is not False:
            yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def _save(path: Path, arrays: Mapping[str, ArrayLike]) -> None:
    # numpy.savez would take an input called "file" for its own argument.
    with zipfile.ZipFile(path, "w") as archive:
        for name, value in arrays.items():
            array = np.asarray(value)
            with archive.open(name + ".npy", "w", force_zip64=True) as member:
                np.save(member, np.asarray(array.tolist()) if array.dtype == object else array)


def _write(
    command: str,
    model: FilePath,
    output: FilePath,
    flags: Mapping[str, FlagValue],
    words: Sequence[str],
) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [command, Path(model).absolute(), "-o", Path(output).absolute()]
        result = subprocess.run(
            [path_of("weir"), *map(str, arguments), *_flags(flags, Path(scratch)), *words],
            capture_output=True,
            errors="backslashreplace",
            check=False,
        )
    messages = [line.removeprefix(_PREFIX) for line in result.stderr.splitlines()]
    if result.returncode != 0:
        raise Error("\n".join(messages) or f"weir {command} ended with status {result.returncode}")
    for message in messages:
        warnings.warn(message, stacklevel=3)
    return Path(output)


def convert(
    model: FilePath,
    output: FilePath,
    *,
    to: Literal["tflite", "stablehlo", "graphdef"] | None = None,
    signature: str | None = None,
    tags: Sequence[str] = (),
    fetches: Sequence[str] = (),
    shapes: Shapes | None = None,
    quantize: Literal["dynamic", "float16", "int8"] | None = None,
    calibration: Arrays | None = None,
    **flags: FlagValue,
) -> Path:
    """Writes a model in another format, as `weir convert` does. Returns the path of `output`.

    Args:
      model: the model's file or folder.
      output: the file to write.
      to: its format; by default, the one that its name's suffix stands for.
      signature: a SavedModel's signature.
      tags: one of a SavedModel's graphs.
      fetches: tensors to compute, in place of a signature's outputs.
      shapes: narrows the inputs' shapes. None leaves a dimension open.
      quantize: how to quantise a TensorFlow Lite model.
      calibration: samples for "int8": arrays keyed by the inputs' names, or a .npz file of them.
      flags: any other flag of the command, such as `verify=True` or `inputs={"x": example}`.
    """
    suffixes = {".tflite": "tflite", ".mlir": "stablehlo", ".pb": "graphdef", ".pbtxt": "graphdef"}
    flags["to"] = to or suffixes.get(Path(output).suffix)
    flags["tags"] = ",".join(_listed(tags)) or None
    flags["quantize"] = quantize
    flags["calibration"] = calibration
    return _write("convert", model, output, flags, [*_selection(signature, fetches, shapes)])


def compile(
    model: FilePath,
    output: FilePath,
    *,
    signature: str | None = None,
    tags: Sequence[str] = (),
    fetches: Sequence[str] = (),
    shapes: Shapes | None = None,
    variants: Sequence[Variant] = (),
    target: str | None = None,
    cpu: str | None = None,
    **flags: FlagValue,
) -> Path:
    """Writes a library and its C header, as `weir compile` does. Returns the path of `output`.

    Args:
      model: the model's file or folder.
      output: the library to write, whose name ends in .so or .a.
      signature: a SavedModel's signature.
      tags: one of a SavedModel's graphs.
      fetches: tensors to compute, in place of a signature's outputs.
      shapes: narrows the inputs' shapes. None leaves a dimension open.
      variants: further signatures or shapes, which share the weights.
      target: the triple of another architecture.
      cpu: the LLVM name of the only CPU to compile for.
      flags: any other flag of the command, such as `no_winograd=True`.
    """
    flags["tags"] = ",".join(_listed(tags)) or None
    flags["target"] = target
    flags["cpu"] = cpu
    words = [*_selection(signature, fetches, shapes)]
    for variant in variants:
        words += ["--variant", *_selection(**variant)]
    return _write("compile", model, output, flags, words)
