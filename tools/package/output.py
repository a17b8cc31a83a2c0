"""Where a package goes, and how it gets there whole."""

import argparse
import contextlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from tools.dev import workspace


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that gets its name only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".part")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def main(name: str, build: Callable[[Path], Path]) -> None:
    """The command that builds one kind of package, and prints its path."""
    parser = argparse.ArgumentParser(f"tools/package/{name}", description=f"Builds the {name}.")
    parser.add_argument("folder", type=Path, nargs="?", default=workspace.ROOT / "dist")
    try:
        print(build(parser.parse_args().folder))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{name}: {error.cmd[0]} ended with status {error.returncode}")
