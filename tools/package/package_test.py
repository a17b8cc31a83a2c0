"""Builds the wheel and the archive, and uses them as someone would who has nothing else."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from tools.dev import workspace
from tools.package import archive, backend

LARGEST_WHEEL_BYTES = 80_000_000
EXAMPLE = "run testdata/shapes_cnn/model --inputs testdata/shapes_cnn/inputs.npz --engine compiled"
ANSWER = '["horizontal" "vertical" "diagonal" "ring"]'

C_PROGRAM = """
#include <stdio.h>
#include <tensorflow/c/c_api.h>
int main(void) {
  const char* tags[] = {"serve"};
  TF_Status* status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();
  TF_LoadSessionFromSavedModel(TF_NewSessionOptions(), NULL, "testdata/shapes_cnn/model", tags, 1,
                               graph, NULL, status);
  puts(TF_OperationOpType(TF_GraphOperationByName(graph, "serving_default_image")));
  return TF_GetCode(status);
}"""


def without_sdk():
    """What runs a command in a private mount namespace, in which the SDK's folder is empty."""
    hide = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', workspace.installed("sdk")]
    prefix = ["unshare", "--map-root-user", "--mount", *hide]
    possible = shutil.which("unshare") and subprocess.call([*prefix, "true"]) == 0
    return prefix if possible else []


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" with space")))
        cls.prefix = without_sdk()
        shutil.copytree(workspace.ROOT / "testdata", cls.folder / "testdata")

    def use(self, *command, folder=None):
        """Returns the command's output, having seen that it loads nothing from the SDK."""
        traces = Path(self.enterContext(tempfile.TemporaryDirectory()))
        environment = {"PATH": os.defpath, "HOME": str(self.folder)}
        environment |= {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(traces / "trace")}
        result = subprocess.run(
            [*self.prefix, *command],
            cwd=folder or self.folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        searched = "".join(trace.read_text() for trace in traces.iterdir())
        self.assertIn("libweir.so", searched)
        self.assertNotIn(str(workspace.installed("sdk")), searched)
        return result.stdout

    def install_wheel(self):
        workspace.bazel("build", "//tools/package:programs")
        wheel = self.folder / backend.build_wheel(str(self.folder))
        self.assertLess(wheel.stat().st_size, LARGEST_WHEEL_BYTES)

        # NumPy comes from the pinned Python, so that no index is needed.
        venv = self.folder / "venv"
        flags = ["--system-site-packages", "--without-pip"]
        subprocess.check_call([sys.executable, "-m", "venv", *flags, venv])
        pip = [venv / "bin" / "python", "-m", "pip", "--quiet", "install", "--no-index"]
        subprocess.check_call([*pip, "--root-user-action=ignore", wheel])
        return venv / "bin"

    def test_wheel(self):
        programs = self.install_wheel()
        python = programs / "python"
        self.assertIn(ANSWER, self.use(programs / "weir", *EXAMPLE.split()))
        self.assertIn("--tf-standard-pipeline", self.use(programs / "weir-opt", "--help"))
        self.use(python, "-P", workspace.ROOT / "runtime" / "api" / "python" / "weir_test.py")
        for page in ("README.md", "docs/python.md"):
            text = (workspace.ROOT / page).read_text()
            script = "".join(re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
            self.use(python, "-c", script)

        misuse = "import weir; weir.load('model', threads='two')"
        mypy = [python, "-m", "mypy", "--strict", "-c", misuse]
        report = subprocess.run(mypy, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertRegex(report.stdout, r'"threads" .* incompatible type.*\nFound 1 error')

    def test_archive(self):
        with tarfile.open(archive.build(self.folder)) as tar:
            tar.extractall(self.folder / "unpacked", filter="data")
        (root,) = (self.folder / "unpacked").iterdir()
        self.assertIn(ANSWER, self.use("bin/weir", *EXAMPLE.split(), folder=root))

        (root / "load.c").write_text(C_PROGRAM)
        link = ["-Iinclude", "-Llib", "-lweir_c", "-Wl,-rpath,$ORIGIN/lib"]
        subprocess.check_call(["cc", "load.c", "-o", "load", *link], cwd=root)
        self.assertEqual(self.use("./load", folder=root), "Placeholder\n")
