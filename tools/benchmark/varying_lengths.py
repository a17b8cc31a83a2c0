"""Times a text model over requests of random lengths, in Weir and in ONNX Runtime.

Both times run from opening the model to the last answer, and Weir's cache is empty. Each request
is the start of the case's inputs, which are all [batch, length].
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tools.benchmark.cases import Arrays, Case
from tools.benchmark.peers import PEERS, Job


def time_onnxruntime(case: Case, requests: list[Arrays], threads: int, work: Path) -> float:
    work.mkdir(parents=True, exist_ok=True)
    job = Job(case, case.inputs(), threads, work, open_axis=1)
    job.onnx()
    start = time.perf_counter()
    run = PEERS["onnxruntime"](job)
    for request in requests:
        run(request)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("case", type=Path)
    add("--replay", default="bazel-bin/tools/benchmark/replay")
    add("--work", type=Path, default=Path(tempfile.gettempdir()) / "weir-race")
    add("--requests", type=int, default=200)
    add("--threads", type=int, default=2)
    args = parser.parse_args()

    case = Case.load(args.case)
    inputs = case.inputs()
    longest = next(iter(inputs.values())).shape[1]
    lengths = np.random.default_rng(0).integers(8, longest + 1, args.requests)
    requests = [
        {name: np.ascontiguousarray(x[:, :n]) for name, x in inputs.items()} for n in lengths
    ]

    seconds = time_onnxruntime(case, requests, args.threads, args.work / f"{case.name}-any-length")
    print(f"onnxruntime: {seconds:.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{number}.npz" for number in range(len(requests))]
        for file, request in zip(files, requests, strict=True):
            np.savez(file, allow_pickle=False, **request)
        sys.exit(subprocess.call([args.replay, str(case.model), str(args.threads), *files]))


if __name__ == "__main__":
    main()
