"""Converts each case to StableHLO, compiles that in XLA, and judges what XLA computes.

It needs jaxlib. A module for several replicas or partitions runs on as many of XLA's CPU devices.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("JAX_NUM_CPU_DEVICES", "8")
os.environ.setdefault("JAX_ENABLE_X64", "1")

import jax
import numpy as np
from jax.extend import backend

from tools.benchmark import cases
from tools.benchmark.cases import Arrays, Case


def convert(weir: str, case: Case) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "model.mlir"
        command = [weir, "convert", str(case.model), *case.selection(), "--to", "stablehlo"]
        command += ["--inputs", str(case.folder / "inputs.npz"), "-o", str(path)]
        subprocess.run(command, check=True, capture_output=True, text=True)
        return path.read_text()


def attribute(module: str, name: str, default: str) -> str:
    found = re.search(rf'\b{name} = "?([^" ]*)', module)
    return found[1] if found else default


def run_in_xla(module: str, inputs: Arrays) -> Arrays:
    """Every device gets all the inputs, and the first one's results are returned."""
    replicas = int(attribute(module, "num_replicas", "1"))
    partitions = int(attribute(module, "num_partitions", "1"))
    devices = jax.devices()[: replicas * partitions]
    options = backend.get_compile_options(replicas, partitions)
    options.executable_build_options.use_spmd_partitioning = partitions > 1
    options.executable_build_options.use_shardy_partitioner = False
    executable = backend.get_backend().compile_and_load(module, devices, options)

    everywhere = jax.NamedSharding(jax.sharding.Mesh(devices, "all"), jax.P())
    given = {name.removesuffix(":0"): value for name, value in inputs.items()}
    names = filter(None, attribute(module, "inputs", "").split(","))
    arguments = [jax.device_put(given[name.removesuffix(":0")], everywhere) for name in names]
    results = executable.execute_sharded(arguments).disassemble_into_single_device_arrays()
    outputs = attribute(module, "outputs", "").split(",")
    return {name: np.asarray(copies[0]) for name, copies in zip(outputs, results, strict=True)}


def fault_of(weir: str, case: Case) -> str | None:
    try:
        return case.judge(run_in_xla(convert(weir, case), case.inputs()))
    except subprocess.CalledProcessError as error:
        return f"not converted: {error.stderr.strip()}"
    except jax.errors.JaxRuntimeError as error:
        return f"XLA refused it: {str(error)[:500]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", metavar="CASES", type=Path, nargs="+")
    parser.add_argument("--weir", default="bazel-bin/tools/weir")
    args = parser.parse_args()

    found = cases.find(args.roots)
    failed = 0
    for case in found:
        fault = fault_of(args.weir, case)
        failed += fault is not None
        print(f"{case.name}: {fault or 'ok'}", flush=True)
    print(f"{len(found) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
