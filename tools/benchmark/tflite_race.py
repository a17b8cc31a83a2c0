"""Compares Weir's TensorFlow Lite files with those of TensorFlow's own converter.

For each case it prints the sizes of both files, the CPU seconds of both conversions, and the
milliseconds of a run of each in LiteRT on one thread. TensorFlow's seconds leave out its start.
Needs TensorFlow and LiteRT.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tools.benchmark import cases, consumers
from tools.benchmark.cases import Case


def convert_with_weir(weir: str, case: Case, out: Path) -> float:
    shapes = ["--inputs", str(case.folder / "inputs.npz")]
    command = [weir, "convert", str(case.model), *case.selection(), *shapes]
    start = os.times()
    subprocess.run([*command, "--to", "tflite", "-o", str(out)], check=True)
    end = os.times()
    return end.children_user + end.children_system - start.children_user - start.children_system


def convert_with_tensorflow(case: Case, out: Path) -> float:
    """With the same fixed shapes."""
    import tensorflow as tf

    start = time.process_time()
    function, _model = consumers.trace(case)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function])
    out.write_bytes(converter.convert())
    return time.process_time() - start


def prepare(path: Path, case: Case) -> Callable[[], None]:
    interpreter = consumers.interpreter(path)
    interpreter.allocate_tensors()
    inputs = case.inputs()

    def run() -> None:
        for item in interpreter.get_input_details():
            interpreter.set_tensor(item["index"], inputs[item["name"]])
        interpreter.invoke()

    return run


def fastest_runs(paths: list[Path], case: Case, rounds: int) -> list[float]:
    """The files take turns, so that a busy moment slows them alike."""
    runs = [prepare(path, case) for path in paths]
    best = [float("inf")] * len(runs)
    for _ in range(rounds):
        for index, run in enumerate(runs):
            start = time.process_time()
            run()
            best[index] = min(best[index], time.process_time() - start)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="folders of cases")
    parser.add_argument("--weir", default="bazel-bin/tools/weir")
    parser.add_argument("--rounds", type=int, default=20)
    args = parser.parse_args()

    print(
        "| model | bytes | TensorFlow's | converting, s | TensorFlow's | run, ms | TensorFlow's |"
    )
    print("|---|---|---|---|---|---|---|")
    for case in cases.find(args.paths):
        with tempfile.TemporaryDirectory() as scratch:
            paths = [Path(scratch, name) for name in ("weir.tflite", "tensorflow.tflite")]
            seconds = [convert_with_weir(args.weir, case, paths[0])]
            try:
                seconds.append(convert_with_tensorflow(case, paths[1]))
            except Exception:  # The converter raises every kind.
                paths.pop()
            columns = [
                [f"{path.stat().st_size:,}" for path in paths],
                [f"{x:.2f}" for x in seconds],
                [f"{1000 * x:.1f}" for x in fastest_runs(paths, case, args.rounds)],
            ]
        cells = [cell for column in columns for cell in [*column, "refused"][:2]]
        print(f"| `{case.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
