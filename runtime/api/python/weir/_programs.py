"""Starts the programs that come with the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

PACKAGE = Path(__file__).parent


def path_of(program: str) -> Path:
    return PACKAGE / "bin" / program


def become(program: str) -> NoReturn:
    """Replaces this process with the program, which gets its arguments."""
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(path_of(program), [program, *sys.argv[1:]])


def weir() -> NoReturn:
    become("weir")


def weir_opt() -> NoReturn:
    become("weir-opt")


def weir_translate() -> NoReturn:
    become("weir-translate")
