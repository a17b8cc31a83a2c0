"""Compares libweir_c.so with a real libtensorflow.

Builds the program in this folder once, against TensorFlow's headers and library, and runs it with
each library. Prints the differences, and exits with 1 if there are any. It also rewrites the
recorded output, and the page that lists the functions that only TensorFlow exports.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[3]
PAGE = ROOT / "docs" / "c-api-missing.md"
SONAME = "libtensorflow.so.2"
HEADERS = ["c_api.h", "c_api_experimental.h", "eager/c_api.h", "eager/c_api_experimental.h"]


def output_of(*command: str | Path, libraries: Path | None = None) -> str:
    environment = os.environ | ({"LD_LIBRARY_PATH": str(libraries)} if libraries else {})
    return subprocess.check_output(command, env=environment, text=True)


def exports(library: Path) -> set[str]:
    return set(re.findall(r" T (TFE?_\w+)", output_of("nm", "-D", "--defined-only", library)))


def section(title: str, names: set[str]) -> str:
    listing = textwrap.fill(", ".join(f"`{name}`" for name in sorted(names)), 110)
    return f"\n## {title}\n\n{listing or 'None.'}\n"


def missing_page(tensorflow: Path, weir: Path) -> str:
    theirs = exports(tensorflow / "lib" / SONAME)
    missing = theirs - exports(weir)
    page = (
        "# Missing C functions\n\n"
        f"`libtensorflow` 2.19.1 exports {len(theirs)} functions whose names start with `TF_` or "
        f"`TFE_`. `libweir_c.so` lacks these {len(missing)}.\n"
        "`runtime/api/c/drop_in/compare.py` writes this page from the two libraries' symbols. "
        "[C API](c-api.md) covers the rest.\n"
    )
    for header in HEADERS:
        text = (tensorflow / "include" / "tensorflow" / "c" / header).read_text()
        declared = set(re.findall(r"(TFE?_\w+)\(", re.sub(r"//.*", "", text)))
        page += section(f"In {header}", missing & declared)
        missing -= declared
    return page + section("In no header that comes with the library", missing)


def run_with_both(tensorflow: Path, weir: Path, scratch: Path) -> tuple[str, str]:
    program = scratch / "drop_in"
    flags = [f"-I{ROOT}", f"-I{tensorflow}/include", f"-L{tensorflow}/lib", "-ltensorflow"]
    output_of(
        "cc", *sorted(FOLDER.glob("*.c")), *flags, "-Wl,--allow-shlib-undefined", "-o", program
    )
    (scratch / SONAME).symlink_to(weir)

    arguments = [ROOT / "testdata", scratch / "checkpoint"]
    theirs = output_of(program, *arguments, libraries=tensorflow / "lib")
    return theirs, output_of(program, *arguments, libraries=scratch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tensorflow", type=Path, help="the prefix that has lib/ and include/")
    parser.add_argument("--weir", type=Path, default=ROOT / "bazel-bin/runtime/api/c/libweir_c.so")
    arguments = parser.parse_args()
    tensorflow, weir = arguments.tensorflow.resolve(), arguments.weir.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours = run_with_both(tensorflow, weir, Path(scratch))
    (FOLDER / "libtensorflow_output.txt").write_text(theirs)
    PAGE.write_text(missing_page(tensorflow, weir))

    lines = theirs.splitlines(keepends=True)
    sys.stdout.writelines(
        difflib.unified_diff(lines, ours.splitlines(keepends=True), "TensorFlow", "Weir")
    )
    print(f"{len(lines)} lines, {'the same' if theirs == ours else 'different'}")
    return int(theirs != ours)


if __name__ == "__main__":
    sys.exit(main())
