"""Tests the installed package. tools/package/package_test.py installs it and runs this file."""

import gc
import os
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import weir

TESTDATA = Path(__file__).resolve().parents[3] / "testdata"
CNN = TESTDATA / "shapes_cnn"
MLP = TESTDATA / "frozen_mlp"

# Counts up from 1 until it meets its argument, which for 0 takes for ever.
COUNT = """
!n = tensor<i64>
func.func @main(%end: !n) -> !n {
  %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
  %0:2 = "tf.While"(%one, %end) {cond = @differ, body = @step, is_stateless = true}
      : (!n, !n) -> (!n, !n)
  return %0#0 : !n
}
func.func private @differ(%i: !n, %end: !n) -> tensor<i1> {
  %0 = "tf.NotEqual"(%i, %end) : (!n, !n) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @step(%i: !n, %end: !n) -> (!n, !n) {
  %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
  %0 = "tf.AddV2"(%i, %one) : (!n, !n) -> !n
  return %0, %end : !n, !n
}"""


def arrays_in(path):
    with np.load(path) as archive:
        return dict(archive)


class WeirTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def load_text(self, text):
        (self.folder / "model.mlir").write_text(text)
        return weir.load(self.folder / "model.mlir", cache=False)

    def identity(self, element, shape="*x"):
        tensor = f"tensor<{shape}{element}>"
        return self.load_text(f"func.func @main(%x: {tensor}) -> {tensor} {{return %x: {tensor}}}")

    def assert_answers(self, model, case):
        outputs = model(**arrays_in(case / "inputs.npz"))
        for name, expected in arrays_in(case / "expected.npz").items():
            if expected.dtype.kind == "S":
                self.assertEqual(outputs[name].tolist(), expected.tolist())
            else:
                np.testing.assert_allclose(outputs[name], expected, atol=1e-5, rtol=1e-5)

    def test_every_engine_gives_tensorflows_answers(self):
        for engine in ("auto", "compiled", "reference"):
            self.assert_answers(weir.load(CNN / "model", engine=engine, cache=False), CNN)

    def test_describes_inputs_and_outputs(self):
        model = weir.load(CNN / "model")
        self.assertEqual(model.inputs, {"image": ("float32", (None, 16, 16, 1))})
        self.assertEqual(model.outputs["shape"], weir.TensorSpec("string", (None,)))

    def test_any_tensor_may_be_fed_and_fetched(self):
        model = weir.load(MLP / "model.pb", feeds=["hidden"], fetches=["hidden:0"])
        self.assertEqual(model.run({"hidden:0": [[1, 2]]})["hidden:0"].tolist(), [[1, 2]])

    def test_arrays_of_any_layout_keep_their_values(self):
        model = self.identity("f32")
        values = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
        unaligned = np.frombuffer(b"x" + values.tobytes(), np.float32, offset=1)
        for array in (values.T, values[:, ::2], values.astype(">f4"), values.astype(float)):
            np.testing.assert_array_equal(model(array)["result0"], array)
        for array in (unaligned, values[:0], np.float32(2)):
            np.testing.assert_array_equal(model(array)["result0"], array, strict=True)

    def test_dtypes_make_the_round_trip(self):
        pairs = {"i1": bool, "ui64": np.uint64, "f16": np.float16, "complex<f32>": np.complex64}
        for element, dtype in pairs.items():
            array = np.array([1, 0, 1], dtype)
            result = self.identity(element)(array)["result0"]
            np.testing.assert_array_equal(result, array, strict=True)
        self.assertEqual(self.identity("bf16")([1.5])["result0"].tolist(), [1.5])

    def test_strings_keep_their_bytes(self):
        model = self.identity("!tf_type.string")
        self.assertEqual(
            model([[b"a\0"], ["é"], [""]])["result0"].tolist(), [[b"a\0"], [b"\xc3\xa9"], [b""]]
        )
        self.assertEqual(model(np.array("word"))["result0"].item(), b"word")
        self.assertEqual(model([])["result0"].shape, (0,))

    def test_neither_inputs_nor_outputs_are_copied(self):
        (self.folder / "negate.mlir").write_text("""
            func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
              %y = "tf.Neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>
              return %y : tensor<?xf32>
            }""")
        script = """if True:
            import re, numpy, weir
            peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
            model = weir.load("negate.mlir", engine="compiled", generic_shapes=True, cache=False)
            model([1, 2, 3])
            x = numpy.ones(1 << 25, numpy.float32)
            before = peak()
            assert model(x)["result0"][-1] == -1
            print((peak() - before) * 1024 / x.nbytes)"""
        growth = subprocess.check_output([sys.executable, "-c", script], cwd=self.folder)
        self.assertLess(float(growth), 1.5)

    def test_outputs_are_the_callers_own_and_outlive_the_model(self):
        given = np.ones(3, np.float32)
        with self.identity("f32") as model:
            result = model(given)["result0"]
        with self.assertRaisesRegex(weir.Error, "closed"):
            model(given)
        del model
        gc.collect()
        result += 1
        self.assertEqual((given.tolist(), result.tolist()), ([1, 1, 1], [2, 2, 2]))

    def test_errors_say_what_was_expected(self):
        model = weir.load(CNN / "model")
        faults = {
            "did you mean 'image'": lambda: model(imag=[1.0]),
            r"should be float32\[\?,16,16,1\]": lambda: model(np.zeros(3, np.uint8)),
            "is missing": model,
            "got 2 inputs": lambda: model(1, 2),
            "no tensor has": lambda: model(np.zeros(1, "datetime64[s]")),
            "does not fit": lambda: self.identity("i8")([300]),
            "no such file": lambda: weir.load(self.folder / "absent"),
            "absent: no such file": lambda: weir.convert(self.folder / "absent", "out.pb"),
        }
        for message, fault in faults.items():
            with self.subTest(message), self.assertRaisesRegex(weir.Error, message):
                fault()

    def test_threads_share_a_model(self):
        model = weir.load(CNN / "model", cache=False)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.assert_answers(model, CNN), range(40)))

    def test_python_goes_on_during_a_run_and_can_stop_it(self):
        model = self.load_text(COUNT)
        closer = threading.Timer(0.2, model.close)
        closer.start()
        with self.assertRaisesRegex(weir.Error, "cancelled|closed"):
            model.run({"arg0": 0}, timeout=60)
        closer.join()

    def test_a_timeout_ends_an_endless_loop(self):
        model = self.load_text(COUNT)
        with self.assertRaisesRegex(weir.Error, "deadline"):
            model.run({"arg0": 0}, timeout=0.1)
        self.assertEqual(model(5)["result0"], 5)

    def test_a_forked_process_is_told_to_load_again(self):
        model = self.identity("f32")
        if (child := os.fork()) == 0:
            try:
                model(1)
            except weir.Error:
                model.close()
                os._exit(self.identity("f32")(7)["result0"].astype(int).item())
            finally:
                os._exit(1)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 7)

    def test_converts(self):
        graph = weir.convert(CNN / "model", self.folder / "frozen graph.pb")
        self.assert_answers(weir.load(graph, fetches=["scores", "shape"]), CNN)
        example = arrays_in(MLP / "inputs.npz")
        for name in ("model.mlir", "model.tflite"):
            path = weir.convert(MLP / "model.pb", self.folder / name, inputs=example)
            result = weir.load(path)(*example.values())
            expected = weir.load(MLP / "model.pb")(**example)
            np.testing.assert_allclose(*result.values(), *expected.values(), atol=1e-5)

    def test_compiles(self):
        shapes = {"image": [None, 16, 16, 1]}
        library = weir.compile(CNN / "model", self.folder / "cnn.so", shapes=shapes)
        self.assertTrue(library.with_suffix(".h").exists())
        self.assert_answers(weir.load(library), CNN)


if __name__ == "__main__":
    unittest.main()
