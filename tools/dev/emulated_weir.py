"""Stands in for `weir compile` and `weir run OUT.so`, for a machine that QEMU emulates.

`compile` makes the library for that machine, and fails unless its products use vector instructions.
`run` links a C program with the library and runs that. Both need Debian's qemu-user, and its
libgcc-12-dev and libc6-dev for cross compilers.
"""

import argparse
import dataclasses
import re
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from tools.dev import workspace

Array = npt.NDArray[Any]
WEIR = workspace.ROOT / "bazel-bin" / "tools" / "weir"
STRING = 7
# NumPy's type for each weir_dtype.
DTYPES = {1: "f4", 2: "f8", 3: "i4", 4: "u1", 5: "i2", 6: "i1", 8: "c8", 9: "i8", 10: "?"} | {
    17: "u2", 18: "c16", 19: "f2", 22: "u4", 23: "u8"
}  # fmt: skip


@dataclasses.dataclass(frozen=True)
class Machine:
    triple: str
    emulator: str
    # The CPU whose code the library must choose.
    cpu: str
    # An instruction that multiplies vectors.
    product: str


MACHINES = {
    "aarch64": Machine(
        "aarch64-linux-gnu", "qemu-aarch64 -cpu cortex-a53", "generic", r"(fmla|smlal2?)\s+v\d"
    ),
    "cortex-a76": Machine(
        "aarch64-linux-gnu", "qemu-aarch64 -cpu cortex-a76", "cortex-a76", r"(fmla|sdot)\s+v\d"
    ),
    "riscv64": Machine(
        "riscv64-linux-gnu",
        "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0",
        "generic-rv64",
        r"v(f|w)?macc\.v",
    ),
    # Debian's libm has an instruction that a real POWER8 accepts, but that of QEMU 7 does not.
    "ppc64le": Machine(
        "powerpc64le-linux-gnu", "qemu-ppc64le -cpu power9", "pwr8", r"xvmadd[am]sp|vmuluwm"
    ),
    "sse2": Machine(
        "x86_64-linux-gnu", "qemu-x86_64 -cpu core2duo", "x86-64", r"\smulps|\spmaddwd"
    ),
    "avx2": Machine(
        "x86_64-linux-gnu", "qemu-x86_64 -cpu Haswell", "x86-64-v3", r"(vfmadd\d+ps|vpmaddwd).*ymm"
    ),
}


def tool(name: str) -> Path:
    return workspace.installed("sdk") / "bin" / name


def compile_library(name: str, arguments: list[str], is_static: bool) -> None:
    machine = MACHINES[name]
    *flags, output = arguments
    library = Path(output).with_suffix(".a" if is_static else ".so")
    cpu = ["--cpu", name] if name == machine.cpu else []
    subprocess.run([WEIR, *flags, library, "--target", machine.triple, *cpu], check=True)

    features = ["--mattr=+m,+a,+f,+d,+c,+v"] if name == "riscv64" else []
    code = workspace.output_of(tool("llvm-objdump"), "--disassemble", *features, library)
    if not re.search(machine.product, code):
        sys.exit(f"the library for {name} multiplies no vectors")


def encode(array: Array) -> bytes:
    if array.dtype.kind != "S":
        return array.tobytes()
    return b"".join(struct.pack("<Q", len(text)) + text for text in array.flat)


def decode(data: bytes, dtype: int, shape: list[int]) -> Array:
    if dtype != STRING:
        return np.frombuffer(data, DTYPES[dtype]).reshape(shape)
    texts = []
    while data:
        end = 8 + struct.unpack_from("<Q", data)[0]
        texts.append(data[8:end])
        data = data[end:]
    return np.array(texts, "S").reshape(shape)


def run_library(machine: Machine, library: Path, inputs: Path, output: Path) -> None:
    folder = library.parent
    names = re.findall(r'^ \*   input  "(.*)":', (folder / "model.h").read_text(), re.MULTILINE)
    with np.load(inputs) as arrays:
        for position, name in enumerate(names):
            (folder / f"{position}.in").write_bytes(encode(arrays[name]))

    source = workspace.ROOT / "compiler" / "aot" / "emulated_run.c"
    flags = [
        "--no-default-config",
        f"--target={machine.triple}",
        "--gcc-toolchain=/usr",
        "-fuse-ld=lld",
    ]
    link: list[str | Path] = [library, "-lm", "-pthread", "-o", folder / "program"]
    subprocess.run(
        [
            tool("clang"),
            *flags,
            "-std=c99",
            "-Wall",
            "-Wpedantic",
            "-Werror",
            f"-I{folder}",
            source,
            *link,
        ],
        check=True,
    )

    command = [*machine.emulator.split(), "-L", f"/usr/{machine.triple}", "./program"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode or f"ran the code for {machine.cpu}\n" not in result.stderr:
        sys.exit(f"status {result.returncode}: {result.stderr.strip().splitlines()[-1:]}")

    answers: dict[str, Any] = {}
    for position, line in enumerate(result.stdout.splitlines()):
        name, dtype, *shape = line.split("\t")
        data = (folder / f"{position}.out").read_bytes()
        answers[name] = decode(data, int(dtype), [int(size) for size in shape])
    np.savez(output, **answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--static", action="store_true", help="use model.a in place of model.so")
    parser.add_argument("machine", choices=MACHINES)
    parser.add_argument(
        "command",
        nargs=argparse.REMAINDER,
        help="'compile ... -o DIR/model.so', or 'run DIR/model.so --inputs IN --output OUT'",
    )
    args = parser.parse_args()
    if args.command[0] == "compile":
        compile_library(args.machine, args.command, args.static)
        return
    _, library, _, inputs, _, output = args.command
    path = Path(library).with_suffix(".a" if args.static else ".so")
    run_library(MACHINES[args.machine], path, Path(inputs), Path(output))


if __name__ == "__main__":
    main()
