"""Converts cases to int8 with TensorFlow's converter, and writes them as cases for the race.

The shapes are fixed, so that XNNPACK can take all of a model. A case expects XNNPACK's answers,
within the spread of LiteRT's own kernels. Needs TensorFlow and LiteRT.
"""

from __future__ import annotations

import argparse
import itertools
from pathlib import Path

import numpy as np
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from tools.benchmark import cases, consumers
from tools.benchmark.cases import Arrays, Case

SAMPLES = 4
KERNELS = (
    OpResolverType.AUTO,
    OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    OpResolverType.BUILTIN_REF,
)


def convert(case: Case) -> bytes:
    inputs, samples = case.inputs(), cases.read(case.folder / "calibration.npz")

    def batch(start: int) -> Arrays:
        return {name: np.resize(samples[name][start:], x.shape) for name, x in inputs.items()}

    function, loaded = consumers.trace(case)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function], loaded)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: map(batch, range(SAMPLES))
    return bytes(converter.convert())


def answers(model: bytes, inputs: Arrays, kernels: OpResolverType) -> Arrays:
    interpreter = Interpreter(model_content=model, experimental_op_resolver_type=kernels)
    return dict(interpreter.get_signature_runner()(**inputs))


def spread(results: list[Arrays]) -> float:
    """The largest difference over the largest value, for the worst output."""
    return max(
        float(np.abs(a[name] - b[name]).max() / np.abs(results[0][name]).max())
        for a, b in itertools.combinations(results, 2)
        for name in a
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zoo", metavar="ZOO", type=Path)
    parser.add_argument("out", metavar="OUT", type=Path)
    args = parser.parse_args()

    for case in cases.find([args.zoo]):
        try:
            model = convert(case)
        except Exception as error:  # The converter's own error class is private.
            print(f"{case.name}: does not convert: {str(error)[:80]!r}", flush=True)
            continue
        results = [answers(model, case.inputs(), kernels) for kernels in KERNELS]
        spec = {"model": "model.tflite", "rtol": spread(results), "atol": 0}
        cases.write(args.out / case.name, spec, case.inputs(), results[0])
        (args.out / case.name / "model.tflite").write_bytes(model)
        print(f"{case.name}: spread {spec['rtol']:.3f}", flush=True)


if __name__ == "__main__":
    main()
