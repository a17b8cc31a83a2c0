"""Compares the error of Weir's int8 models with that of TensorFlow's converter, in LiteRT.

Both calibrate on the same samples, and are measured on others against TensorFlow's float32 answers.
The samples are those of a case's calibration.npz, or else shifted and noisy copies of its inputs.
Cases must be SavedModels with a signature. Needs TensorFlow, and takes LiteRT if it is there.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np

from tools.benchmark import cases, consumers
from tools.benchmark.cases import Arrays, Case


def variations(inputs: Arrays, count: int) -> Arrays:
    random = np.random.default_rng(0)

    def vary(array: np.ndarray) -> np.ndarray:
        shifted = np.roll(array[:1], random.integers(array.shape[1]), axis=1)
        noise = random.normal(0, 0.1 * array.std(), shifted.shape)
        return np.asarray(shifted * random.uniform(0.7, 1.1) + noise, array.dtype)

    return {name: np.concatenate([vary(x) for _ in range(count)]) for name, x in inputs.items()}


def split(case: Case, calibrating: int, measuring: int) -> tuple[Arrays, Arrays]:
    path = case.folder / "calibration.npz"
    total = calibrating + measuring
    samples = cases.read(path) if path.exists() else variations(case.inputs(), total)
    held_out = {name: array[calibrating:total] for name, array in samples.items()}
    if not all(len(array) for array in held_out.values()):
        held_out = case.inputs()
    return {name: array[:calibrating] for name, array in samples.items()}, held_out


def one_by_one(samples: Arrays) -> list[Arrays]:
    count = len(next(iter(samples.values())))
    return [{name: array[i : i + 1] for name, array in samples.items()} for i in range(count)]


def answers(run: consumers.Runner, samples: Arrays) -> Arrays:
    results = [run(sample) for sample in one_by_one(samples)]
    return {name: np.concatenate([result[name] for result in results]) for name in results[0]}


def convert_with_tensorflow(case: Case, samples: Arrays) -> bytes | None:
    import tensorflow as tf

    converter = tf.lite.TFLiteConverter.from_saved_model(
        str(case.model), signature_keys=[case.spec["signature"]]
    )
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: iter(one_by_one(samples))
    try:
        return bytes(converter.convert())
    except Exception:  # The converter's own error class is private.
        return None


def error(model: Path, samples: Arrays, exact: Arrays) -> float:
    """The root mean square of the difference over that of the answers, for the worst output."""
    runner = consumers.interpreter(model).get_signature_runner()
    got = answers(lambda sample: dict(runner(**sample)), samples)
    return max(
        float(np.linalg.norm(got[name] - wanted) / np.linalg.norm(wanted))
        for name, wanted in exact.items()
        if wanted.dtype.kind == "f"
    )


def compare(case: Case, args: argparse.Namespace) -> bool:
    stem = args.work / f"{case.name}-{args.calibrate}"
    samples, ours, theirs = (Path(f"{stem}.{end}") for end in ("npz", "weir.tflite", "tflite"))
    exact = Path(f"{stem}-{args.measure}.exact.npz")
    calibration, held_out = split(case, args.calibrate, args.measure)

    np.savez(samples, allow_pickle=False, **calibration)
    if not exact.exists():
        np.savez(exact, allow_pickle=False, **answers(consumers.open_session(case), held_out))
    if not theirs.exists():
        theirs.write_bytes(convert_with_tensorflow(case, calibration) or b"")
    flags = ["--to", "tflite", "--quantize", "int8", "--calibration", samples, "-o", ours]
    command = [args.weir, "convert", case.model, *case.selection(), *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    mine = error(ours, held_out, cases.read(exact))
    if not theirs.stat().st_size:
        print(f"| `{case.name}` | {mine:.2%} | does not convert | |", flush=True)
        return True
    other = error(theirs, held_out, cases.read(exact))
    print(f"| `{case.name}` | {mine:.2%} | {other:.2%} | {mine / other:.2f} |", flush=True)
    return mine <= other


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", metavar="PATH", type=Path, nargs="+", help="is searched for cases")
    add("--work", type=Path, required=True, help="keeps TensorFlow's models and answers")
    add("--weir", default="bazel-bin/tools/weir")
    add("--calibrate", type=int, default=16, help="samples to calibrate on")
    add("--measure", type=int, default=16, help="further samples to measure on")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    print("| model | Weir | TensorFlow | ratio |\n|---|---|---|---|")
    results = [compare(case, args) for case in cases.find(args.paths)]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
