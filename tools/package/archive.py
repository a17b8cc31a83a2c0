"""Builds the archive: the bundle, with the C API's headers and the manual."""

import contextlib
import gzip
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.dev import workspace
from tools.package import bundle, output, project

# Higher levels take several times as long, to save a hundredth.
_COMPRESSION_LEVEL = 6

_FOLDERS = {
    "docs": "docs",
    "include": "runtime/api/c/include",
    "testdata/shapes_cnn": "testdata/shapes_cnn",
}


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Leaves out who made a file and when, so that the same files give the same archive."""
    entry.uid = entry.gid = entry.mtime = 0
    entry.uname = entry.gname = ""
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


@contextlib.contextmanager
def compressed_tar(path: Path) -> Iterator[tarfile.TarFile]:
    with (
        output.whole_file(path) as file,
        gzip.GzipFile("", "wb", _COMPRESSION_LEVEL, file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as tar,
    ):
        yield tar


def build(folder: Path) -> Path:
    path = folder / f"{project.STEM}-linux-x86_64.tar.gz"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, project.STEM)
        bundle.lay_out(root)
        (root / "lib" / "libweir_c.so").symlink_to(bundle.LIBRARY)
        shutil.copyfile(workspace.ROOT / "README.md", root / "README.md")
        for name, source in _FOLDERS.items():
            shutil.copytree(workspace.ROOT / source, root / name)
        with compressed_tar(path) as tar:
            tar.add(root, root.name, filter=anonymous)
    return path


if __name__ == "__main__":
    output.main("archive", build)
