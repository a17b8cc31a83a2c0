"""Reads and edits what the dynamic loader sees of an x86-64 ELF file."""

import struct
from pathlib import Path

from tools.dev import workspace

_SECTION_TABLE = struct.Struct("<40xQ10xHH")  # The table's offset, an entry's size, their number.
_SECTION = struct.Struct("<4xI16xQQ16xQ")  # The type, offset and size, and an entry's size.
_DYNAMIC_SYMBOLS = 11
_INFO_OFFSET = 4  # Of the byte of a symbol whose upper half is its binding.
_GLOBAL = 1
_UNIQUE = 10


def patchelf(file: Path, *flags: str) -> str:
    return workspace.output_of(workspace.installed("package") / "bin" / "patchelf", *flags, file)


def needed(file: Path) -> list[str]:
    return patchelf(file, "--print-needed").split()


def demote_unique_symbols(file: Path) -> None:
    """Makes GNU's unique symbols ordinary ones.

    The loader gives a unique symbol one definition in the whole process, even among libraries that
    cannot see one another. Two copies of libstdc++ would then share half of their locales' tables.
    """
    image = bytearray(file.read_bytes())
    table, stride, count = _SECTION_TABLE.unpack_from(image)
    for index in range(count):
        kind, start, size, symbol_size = _SECTION.unpack_from(image, table + index * stride)
        if kind != _DYNAMIC_SYMBOLS:
            continue
        for info in range(start + _INFO_OFFSET, start + size, symbol_size):
            if image[info] >> 4 == _UNIQUE:
                image[info] = _GLOBAL << 4 | image[info] & 0xF
    file.write_bytes(image)
