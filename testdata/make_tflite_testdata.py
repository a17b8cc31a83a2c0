"""Writes the TensorFlow Lite models of this folder, with LiteRT's answers beside each.

Needs ai-edge-litert, and TensorFlow, whose converter makes some of them. It no longer writes the
operators of the others, which are put together here.
"""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
import numpy.typing as npt
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter
from flatbuffers import flexbuffers
from tensorflow.lite.python import schema_py_generated as schema

Array = npt.NDArray[Any]
Shape = Sequence[int]

RANDOM = np.random.default_rng(0)
LEFT_OUT = -1
TANH = schema.ActivationFunctionType.TANH


def normal(*shape: int, scale: float = 0.4) -> Array:
    return RANDOM.normal(0, scale, shape).astype(np.float32)


def convert(function: Callable[[Any], Any], shape: Shape, **settings: Any) -> bytes:
    traced = tf.function(function, autograph=False).get_concrete_function(tf.TensorSpec(shape))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced], tf.Module())
    for name, value in settings.items():
        setattr(converter, name, value)
    return bytes(converter.convert())


def layers(**settings: Any) -> bytes:
    def network(x: Any) -> Any:
        x = tf.nn.relu6(tf.nn.conv2d(x, normal(3, 3, 8, 16, scale=0.2), 2, "SAME") + normal(16))
        x += tf.nn.depthwise_conv2d(x, normal(3, 3, 16, 1), [1] * 4, "SAME", dilations=[2, 2])
        wide = tf.nn.conv2d_transpose(x, normal(3, 3, 8, 16, scale=0.1), [2, 8, 6, 8], 2, "SAME")
        pooled = [pool(wide, 2, 2, "VALID") for pool in (tf.nn.max_pool2d, tf.nn.avg_pool2d)]
        rows = tf.reshape(tf.concat(pooled, 3) * tf.sigmoid(x), [2, 12, 16])
        rows = tf.math.squared_difference(rows, tf.reduce_mean(rows, 2, keepdims=True)) - 0.5
        rows = rows * tf.nn.relu6(rows + 3) * (1 / 6)
        mixed = tf.matmul(rows, rows + 1, transpose_b=True)
        return {"y": tf.reshape(mixed, [2, -1]) @ normal(144, 8, scale=0.003)}

    return convert(network, [2, 7, 6, 8], optimizations=[tf.lite.Optimize.DEFAULT], **settings)


def lite_dynamic() -> bytes:
    return layers()


def lite_int8() -> bytes:
    return layers(
        representative_dataset=lambda: ([normal(2, 7, 6, 8, scale=1)] for _ in range(8)),
        inference_input_type=tf.uint8,
        inference_output_type=tf.int8,
    )


def lite_control() -> bytes:
    def grow(x: Any) -> Any:
        _, rows = tf.while_loop(
            lambda i, _: i < 3,
            lambda i, rows: (i + 1, tf.concat([rows, tf.tanh(rows[-1:])], 0)),
            (0, x),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, 3])),
        )
        chosen = tf.cond(tf.reduce_sum(x) > 0, lambda: x * 2, lambda: x - 1)
        return {"rows": rows, "chosen": chosen, "rolled": tf.roll(x, 1, 1)}

    converter_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
    return convert(grow, [2, 3], target_spec=tf.lite.TargetSpec(converter_ops))


def lite_sparse() -> bytes:
    weights = normal(32, 16) * np.repeat(RANDOM.random((8, 16)) > 0.85, 4, axis=0)
    sparsity = [tf.lite.Optimize.EXPERIMENTAL_SPARSITY]
    return convert(lambda x: {"y": x @ weights}, [2, 32], optimizations=sparsity)


class Assembly:
    """A float32 model without a signature, whose operators' results are all outputs."""

    def __init__(self) -> None:
        self.graph = filled(schema.SubGraphT(), tensors=[], inputs=[], outputs=[], operators=[])
        self.model = filled(
            schema.ModelT(),
            version=3,
            subgraphs=[self.graph],
            buffers=[schema.BufferT()],
            operatorCodes=[],
        )

    def tensor(self, shape: Shape, **fields: Any) -> int:
        self.graph.tensors.append(filled(schema.TensorT(), shape=list(shape), **fields))
        return len(self.graph.tensors) - 1

    def input(self, name: str, *shape: int) -> int:
        self.graph.inputs.append(self.tensor(shape, name=name))
        return int(self.graph.inputs[-1])

    def constant(self, value: Array) -> int:
        self.model.buffers.append(filled(schema.BufferT(), data=value.view(np.uint8).ravel()))
        return self.tensor(value.shape, buffer=len(self.model.buffers) - 1)

    def weights(self, count: int, *shape: int) -> list[int]:
        return [self.constant(normal(*shape)) for _ in range(count)]

    def state(self, *shape: int) -> int:
        return self.tensor(shape, isVariable=True)

    def add(self, code: Any, inputs: list[int], outputs: list[str], **fields: Any) -> None:
        results = [self.tensor([], name=name) for name in outputs]
        index = len(self.model.operatorCodes)
        self.model.operatorCodes.append(code)
        self.graph.outputs += results
        self.graph.operators.append(
            filled(schema.OperatorT(), opcodeIndex=index, inputs=inputs, outputs=results, **fields)
        )

    def builtin(self, name: str, table: str, inputs: list[int], **options: Any) -> None:
        number = getattr(schema.BuiltinOperator, name)
        self.add(
            filled(schema.OperatorCodeT(), builtinCode=number, deprecatedBuiltinCode=number),
            inputs,
            [name.lower()],
            builtinOptionsType=getattr(schema.BuiltinOptions, table),
            builtinOptions=filled(
                getattr(schema, table + "T")(), fusedActivationFunction=TANH, **options
            ),
        )

    def finish(self) -> bytes:
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def filled(table: Any, **fields: Any) -> Any:
    vars(table).update(fields)
    return table


def lite_recurrent() -> bytes:
    batch, features, units, projected = 3, 5, 4, 2
    model = Assembly()
    sequence = model.input("sequence", batch, batch, features)
    step = model.input("step", batch, features)

    def lstm(gates: int, peepholes: bool, outputs: int) -> list[int]:
        skipped = [LEFT_OUT] * (4 - gates)
        projection = model.weights(1, outputs, units) + model.weights(1, outputs)
        return [
            *skipped + model.weights(gates, units, features),
            *skipped + model.weights(gates, units, outputs),
            *(skipped + model.weights(gates - 1, units) if peepholes else [LEFT_OUT] * 3),
            *skipped + model.weights(gates, units),
            *(projection if outputs != units else [LEFT_OUT] * 2),
        ]

    def memory(outputs: int) -> list[int]:
        return [model.state(batch, outputs), model.state(batch, units)]

    def rnn() -> list[int]:
        shapes = [(units, features), (units, units), (units,)]
        return [*(model.constant(normal(*shape)) for shape in shapes), model.state(batch, units)]

    model.builtin(
        "UNIDIRECTIONAL_SEQUENCE_LSTM",
        "UnidirectionalSequenceLSTMOptions",
        [sequence, *lstm(4, True, projected), *memory(projected), *model.weights(4, units)],
        cellClip=0.3,
        projClip=0.4,
    )
    model.builtin("LSTM", "LSTMOptions", [step, *lstm(3, True, units), *memory(units)])
    both_ways = [*lstm(4, False, units), *lstm(4, False, units), *memory(units), *memory(units)]
    model.builtin(
        "BIDIRECTIONAL_SEQUENCE_LSTM",
        "BidirectionalSequenceLSTMOptions",
        [sequence, *both_ways, *[LEFT_OUT] * 9],
        mergeOutputs=True,
        timeMajor=True,  # Otherwise LiteRT reads past the state of merged outputs.
    )
    model.builtin("RNN", "RNNOptions", [step, *rnn()])
    model.builtin("UNIDIRECTIONAL_SEQUENCE_RNN", "SequenceRNNOptions", [sequence, *rnn()])
    model.builtin(
        "BIDIRECTIONAL_SEQUENCE_RNN",
        "BidirectionalSequenceRNNOptions",
        [sequence, *rnn(), *rnn(), *[LEFT_OUT] * 3],
        mergeOutputs=True,
    )
    filters = model.weights(1, 2 * units, features) + model.weights(1, 2 * units, 3)
    svdf = [step, *filters, *model.weights(1, units), model.state(batch, 2 * units * 3)]
    model.builtin("SVDF", "SVDFOptions", svdf, rank=2)
    return model.finish()


def lite_detection() -> bytes:
    model = Assembly()
    anchors = model.constant(RANDOM.uniform(0.3, 0.6, (24, 4)).astype(np.float32))
    inputs = [model.input("encodings", 1, 24, 4), model.input("scores", 1, 24, 4), anchors]
    custom = schema.BuiltinOperator.CUSTOM
    for kind in ("fast", "regular"):
        options = {
            "max_detections": 4,
            "max_classes_per_detection": 1,
            "detections_per_class": 2,
            "use_regular_nms": kind == "regular",
            "nms_score_threshold": 0.1,
            "nms_iou_threshold": 0.4,
            "num_classes": 3,
            "y_scale": 10.0,
            "x_scale": 9.0,
            "h_scale": 5.0,
            "w_scale": 4.0,
        }
        code = filled(
            schema.OperatorCodeT(),
            builtinCode=custom,
            deprecatedBuiltinCode=custom,
            customCode="TFLite_Detection_PostProcess",
        )
        outputs = [f"{kind}_{name}" for name in ("boxes", "classes", "scores", "count")]
        model.add(code, inputs, outputs, customOptions=list(flexbuffers.Dumps(options)))
    return model.finish()


def save(folder: Path, model: bytes) -> None:
    """The answers are keyed by the tensors' names, which a signature's user may give too."""
    # Only the copy of LiteRT inside TensorFlow has TensorFlow's own ops.
    interpreter = (tf.lite.Interpreter if b"Flex" in model else Interpreter)(model_content=model)
    interpreter.allocate_tensors()
    inputs = {}
    for port in interpreter.get_input_details():
        shape, dtype = port["shape"], port["dtype"]
        values = normal(*shape, scale=1) if dtype == np.float32 else RANDOM.integers(64, 192, shape)
        inputs[port["name"]] = values.astype(dtype)
        interpreter.set_tensor(port["index"], inputs[port["name"]])
    interpreter.invoke()

    outputs = {port["name"]: port for port in interpreter.get_output_details()}
    if interpreter.get_signature_list():
        outputs = interpreter.get_signature_runner().get_output_details()
    expected = {name: interpreter.get_tensor(port["index"]) for name, port in outputs.items()}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "model.tflite").write_bytes(model)
    np.savez(folder / "inputs.npz", allow_pickle=False, **inputs)
    np.savez(folder / "expected.npz", allow_pickle=False, **expected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent)
    out = parser.parse_args().out
    for make in (
        lite_dynamic,
        lite_int8,
        lite_control,
        lite_sparse,
        lite_recurrent,
        lite_detection,
    ):
        save(out / make.__name__, make())


if __name__ == "__main__":
    main()
