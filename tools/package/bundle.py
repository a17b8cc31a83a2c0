"""Lays out Weir's programs with every library that they need, in a folder that can be moved."""

import json
import shutil
import subprocess
from pathlib import Path

from tools.dev import workspace
from tools.package import elf, project

LIBRARY = "libweir.so"

# What every Linux system has. A process can hold only one unwinder, so libgcc_s is among them.
_SYSTEM_LIBRARIES = {
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
}

# The process may have loaded an older one already, as NumPy does, and the loader goes by the name.
_PRIVATE_NAMES = {"libstdc++.so.6": "libweir_stdc++.so.6"}

# The SDK's packages whose code is linked statically.
_STATIC_PACKAGES = {"flatbuffers", "lld", "llvmdev", "mlir"}


def _copy(source: Path, destination: Path) -> Path:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
    destination.chmod(0o755)
    return destination


def _link_within(file: Path, search_path: str) -> None:
    """Makes `file` look for its libraries nowhere but in the bundle."""
    renames = [word for pair in _PRIVATE_NAMES.items() for word in ("--replace-needed", *pair)]
    elf.patchelf(file, *renames)
    elf.patchelf(file, "--force-rpath", "--set-rpath", search_path)


def _sdk_libraries_of(library: Path) -> set[str]:
    names: set[str] = set()
    pending = [library]
    while pending:
        for name in set(elf.needed(pending.pop())) - names - _SYSTEM_LIBRARIES:
            if name.startswith(("libLLVM", "libMLIR")):
                raise RuntimeError(f"{LIBRARY} needs {name}, and not only its static archives")
            names.add(name)
            pending.append(workspace.installed("sdk") / "lib" / name)
    return names


def _add_sdk_library(name: str, folder: Path) -> None:
    sdk = workspace.installed("sdk")
    copy = _copy(sdk / "lib" / name, folder / _PRIVATE_NAMES.get(name, name))
    subprocess.run([sdk / "bin" / "llvm-strip", "--strip-all", copy], check=True)
    if copy.name != name:
        elf.patchelf(copy, "--set-soname", copy.name)
    elf.demote_unique_symbols(copy)
    _link_within(copy, "$ORIGIN")


def _notices(libraries: set[str]) -> str:
    """Names the packages whose code is in the bundle, each with the licence that it came with."""
    files = {f"lib/{name}" for name in libraries}
    parts = ["Weir's programs and libraries hold code of the following projects.\n"]
    for record in sorted((workspace.installed("sdk") / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] in _STATIC_PACKAGES or files.intersection(package["files"]):
            parts.append(f"== {package['name']} {package['version']}: {package['license']}\n")
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            parts += [text.read_text(errors="replace") for text in sorted(texts) if text.is_file()]
    return "\n".join(parts)


def lay_out(folder: Path) -> None:
    """Builds Weir, and fills `folder` with bin/, lib/ and the licences."""
    # Bazel takes from its disk cache only the files that are asked for.
    workspace.bazel("build", "//tools/package:programs", f"//tools/package:{LIBRARY}")
    built = workspace.ROOT / "bazel-bin" / "tools" / "package"
    for name in project.FIELDS["scripts"]:
        _link_within(_copy(built / name, folder / "bin" / name), "$ORIGIN/../lib")

    libraries = _sdk_libraries_of(built / LIBRARY)
    _link_within(_copy(built / LIBRARY, folder / "lib" / LIBRARY), "$ORIGIN")
    for name in libraries:
        _add_sdk_library(name, folder / "lib")

    shutil.copyfile(workspace.ROOT / "LICENSE", folder / "LICENSE")
    (folder / "NOTICE").write_text(_notices(libraries), encoding="utf-8")
