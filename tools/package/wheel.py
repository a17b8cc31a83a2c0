"""Builds the wheel: the Python package, with the bundle inside it."""

import base64
import hashlib
import shutil
import tempfile
import zipfile
from pathlib import Path

from tools.dev import workspace
from tools.package import bundle, output, project

# The package calls its library through ctypes, and the SDK's sysroot has glibc 2.28.
_TAG = "py3-none-manylinux_2_28_x86_64"
_SOURCES = workspace.ROOT / "runtime" / "api" / "python" / "weir"
_DIST_INFO = f"{project.STEM}.dist-info"


def metadata() -> str:
    fields = project.FIELDS
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {fields['name']}",
        f"Version: {fields['version']}",
        f"Summary: {fields['description']}",
        f"License: {fields['license']}",
        f"Requires-Python: {fields['requires-python']}",
        *(f"Requires-Dist: {dependency}" for dependency in fields["dependencies"]),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*lines, "", (workspace.ROOT / fields["readme"]).read_text(encoding="utf-8")])


def write_dist_info(parent: Path) -> Path:
    folder = parent / _DIST_INFO
    folder.mkdir()
    scripts = "".join(f"{name} = {entry}\n" for name, entry in project.FIELDS["scripts"].items())
    (folder / "METADATA").write_text(metadata(), encoding="utf-8")
    (folder / "entry_points.txt").write_text("[console_scripts]\n" + scripts)
    (folder / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: weir\nRoot-Is-Purelib: false\nTag: {_TAG}\n"
    )
    return folder


def _add(wheel: zipfile.ZipFile, name: str, contents: bytes, *, executable: bool = False) -> None:
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (0o100755 if executable else 0o100644) << 16
    wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)


def _pack(root: Path, wheel: zipfile.ZipFile) -> None:
    record = []
    for file in sorted(filter(Path.is_file, root.rglob("*"))):
        name = str(file.relative_to(root))
        contents = file.read_bytes()
        _add(wheel, name, contents, executable=file.parent.name in ("bin", "lib"))
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
        record.append(f"{name},sha256={digest.decode()},{len(contents)}\n")
    name = f"{_DIST_INFO}/RECORD"
    _add(wheel, name, "".join([*record, f"{name},,\n"]).encode())


def build(folder: Path) -> Path:
    path = folder / f"{project.STEM}-{_TAG}.whl"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        shutil.copytree(_SOURCES, root / "weir", ignore=shutil.ignore_patterns("__pycache__"))
        bundle.lay_out(root / "weir")
        write_dist_info(root)
        with output.whole_file(path) as file, zipfile.ZipFile(file, "w") as wheel:
            _pack(root, wheel)
    return path


if __name__ == "__main__":
    output.main("wheel", build)
