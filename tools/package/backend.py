"""The hooks of PEP 517, through which `pip install` builds Weir."""

import io
import tarfile
from pathlib import Path

from tools.dev import workspace
from tools.package import archive, project, wheel


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    return wheel.write_dist_info(Path(metadata_directory)).name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip deletes the checkout that it made, which would orphan Bazel's server and its outputs.
    was_in_use = (workspace.ROOT / "bazel-bin").exists()
    try:
        return wheel.build(Path(wheel_directory)).name
    finally:
        if not was_in_use:
            workspace.bazel("clean", "--expunge")


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{project.STEM}.tar.gz"
    with archive.compressed_tar(Path(sdist_directory, name)) as tar:
        for file in workspace.files():
            tar.add(workspace.ROOT / file, f"{project.STEM}/{file}", filter=archive.anonymous)
        metadata = wheel.metadata().encode()
        entry = tarfile.TarInfo(f"{project.STEM}/PKG-INFO")
        entry.size = len(metadata)
        tar.addfile(entry, io.BytesIO(metadata))
    return name
