"""Runs clang-tidy on C++ sources, and remembers the clean ones in the per-user cache."""

import concurrent.futures
import functools
import hashlib
import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from tools.dev import compile_commands, workspace

_PLUGIN = "tools/dev/tidy_scope_plugin.cc"
_PRECOMPILED_HEADERS = "//tools/build:all"
_INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)
_INCLUDE_ROOTS = (workspace.ROOT, workspace.ROOT / "bazel-bin")
# The C API's headers go by the paths that TensorFlow's have.
_C_API_PREFIX = re.compile(r"^(?=tensorflow/c/)")
_C_API_FOLDER = "runtime/api/c/include/"
_NOISE = re.compile(r"^\d+ warnings? .*generated\.\n", re.MULTILINE)
_START_OF_FINDING = re.compile(r"^(?=\S+: error: )", re.MULTILINE)


def _cache() -> Path:
    """A folder that all of a user's clones share, and that goes when the linters' pins change."""
    folder = workspace.installed("lint") / "weir-cache"
    folder.mkdir(exist_ok=True)
    return folder


@functools.cache
def _contents(name: str) -> bytes:
    """A project file, generated or not. The SDK's headers are pinned, and read as empty."""
    paths = (root / name for root in _INCLUDE_ROOTS)
    return next((path.read_bytes() for path in paths if path.is_file()), b"")


@functools.cache
def _includes(name: str) -> list[str]:
    headers = _INCLUDE.findall(_contents(name))
    return [_C_API_PREFIX.sub(_C_API_FOLDER, header.decode()) for header in headers]


def _inputs(source: str) -> set[str]:
    """`source` and all that it includes."""
    found = {source}
    pending = [source]
    while pending:
        headers = set(_includes(pending.pop())) - found
        found |= headers
        pending += headers
    return found


def _digest(words: Iterable[str], names: Iterable[str]) -> str:
    digest = hashlib.sha256("\0".join(words).encode())
    for name in sorted(names):
        digest.update(hashlib.sha256(name.encode() + b"\0" + _contents(name)).digest())
    return digest.hexdigest()


def _plugin_command() -> list[str]:
    prefix = workspace.installed("lint")
    sysroot = workspace.installed("sdk") / "x86_64-conda-linux-gnu" / "sysroot"
    compiler = workspace.installed("sdk") / "bin" / "clang++"
    hermetic = ["--no-default-config", f"--sysroot={sysroot}", f"-isystem{prefix}/include"]
    return [str(compiler), *hermetic, "-std=c++20", "-DNDEBUG", "-fPIC"]


def _build_plugin() -> Path:
    library = _cache() / f"{_digest(_plugin_command(), [_PLUGIN])}.so"
    if not library.exists():
        partial = library.with_suffix(f".{os.getpid()}")
        workspace.output_of(*_plugin_command(), "-shared", "-fuse-ld=lld", _PLUGIN, "-o", partial)
        partial.rename(library)
    return library


def _check(plugin: Path, source: str, command: list[str]) -> list[str]:
    """The findings in `source` and its headers."""
    stamp = _cache() / _digest(command, {".clang-tidy", _PLUGIN, *_inputs(source)})
    if stamp.exists():
        return []
    tidy = workspace.installed("sdk") / "bin" / "clang-tidy"
    result = subprocess.run(
        [tidy, "--quiet", f"--load={plugin}", source, "--", *command[1:]],
        cwd=workspace.ROOT,
        check=False,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode == 0:
        stamp.touch()
        return []
    report = _NOISE.sub("", result.stdout) or f"{source}: error: clang-tidy failed\n"
    return _START_OF_FINDING.split(report)


def _sources_covering(names: list[str], sources: list[str]) -> tuple[list[str], list[str]]:
    """Sources whose checks cover the files `names`, and those of the files that none covers."""
    chosen = [name for name in names if name in sources]
    covered = {name for source in chosen for name in _inputs(source)}
    for header in names:
        if header not in covered and (
            user := next((s for s in sources if header in _inputs(s)), "")
        ):
            chosen.append(user)
            covered |= _inputs(user)
    return chosen, [name for name in names if name not in covered]


def run(names: list[str]) -> bool:
    """Prints what is wrong with these sources and headers, and says whether all are clean."""
    compile_commands.build_generated_headers(_PRECOMPILED_HEADERS)
    commands = compile_commands.commands() | {_PLUGIN: _plugin_command()}
    sources, orphans = _sources_covering(names, sorted(commands))
    for name in orphans:
        print(f"{name}: error: no Bazel target compiles or includes this file")

    plugin = _build_plugin()
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        reports = pool.map(lambda source: _check(plugin, source, commands[source]), sources)
    # A header's findings come from every source that includes it.
    findings = dict.fromkeys(finding for report in reports for finding in report)
    print("".join(findings), end="")
    return not findings and not orphans
