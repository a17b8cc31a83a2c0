"""Runs the commands that the README and the manual show, and follows their links.

A shell block that mentions testdata/ runs whole, and must succeed. The files of any other block are
made up, so its calls of the tools need only be free of misuse. Bazel is asked only whether the
targets exist.
"""

import dataclasses
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.dev import workspace

_TOOLS = ("weir", "weir-opt", "weir-translate")
_LONGEST_BLOCK_SECONDS = 300

# The line before a block that needs what CI may lack, with the reason.
_NOT_RUN = "<!-- not run: "

# Stands in for ./bazelw, whose own commands CI has run already.
_BAZEL = """#!/usr/bin/env bash
[[ "$1" == run && "$2" == //tools:* ]] && exec "${2#//tools:}" "${@:4}"
exit 0
"""

# Status 1 only says that a made-up file is missing. MLIR's tools report misuse in words.
_FREE_OF_MISUSE = """status=0
{{ {}
}} 2>errors || status=$?
cat errors
((status <= 1)) && ! grep -q 'Unknown command line argument' errors
"""


@dataclasses.dataclass(frozen=True)
class Block:
    place: str
    script: str
    runs_whole: bool


def shell_blocks(page: str, text: str) -> Iterator[Block]:
    """The ```sh blocks, and the lines of other blocks that start with a prompt."""
    for match in re.finditer(r"^(.*)\n```(\w*)\n((?s:.*?))^```$", text, re.MULTILINE):
        before, language, script = match.groups()
        script = script.replace("\\\n", "")
        if language != "sh":
            script = "\n".join(re.findall(r"^\$ (.*)", script, re.MULTILINE))
        if script:
            line = text.count("\n", 0, match.start()) + 2
            runs_whole = "testdata/" in script and not before.startswith(_NOT_RUN)
            yield Block(f"{page}:{line}", script, runs_whole)


def _scripts_of(block: Block) -> list[str]:
    if block.runs_whole:
        return [block.script]
    call = r"^(?:bazel-bin/tools/)?weir(?:-opt|-translate)? [^|>&\n]*"
    return [_FREE_OF_MISUSE.format(line) for line in re.findall(call, block.script, re.MULTILINE)]


def _furnish(folder: Path) -> dict[str, str]:
    """Makes `folder` look like a checkout that has been built. Returns the environment for it."""
    for name in ("bazel-bin", "compiler", "examples", "runtime", "testdata", "tools"):
        (folder / name).symlink_to(workspace.ROOT / name)
    (folder / "bazelw").write_text(_BAZEL)
    (folder / "bazelw").chmod(0o755)
    path = f"{folder}/bazel-bin/tools:{os.environ['PATH']}"
    return os.environ | {"PATH": path, "XDG_CACHE_HOME": str(folder / "cache")}


def _run_page(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    """Gives each script's place and fault. A block may use the files that earlier ones wrote."""
    with tempfile.TemporaryDirectory() as folder:
        environment = _furnish(Path(folder))
        for block in blocks:
            for script in _scripts_of(block):
                result = subprocess.run(
                    [
                        "timeout",
                        str(_LONGEST_BLOCK_SECONDS),
                        "bash",
                        "-eo",
                        "pipefail",
                        "-c",
                        script,
                    ],
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    errors="replace",
                    check=False,
                )
                yield block.place, f"{result.stdout}in: {script}" if result.returncode else ""


def _missing_targets(blocks: list[Block], targets: set[str]) -> Iterator[str]:
    for block in blocks:
        for command in re.findall(r"^\./bazelw .*", block.script, re.MULTILINE):
            for label in re.findall(r" (//[a-z_/]+(?::[a-z0-9_.-]+)?)(?=\s|$)", command):
                full = label if ":" in label else f"{label}:{label.rsplit('/', 1)[1]}"
                if full not in targets and not full.endswith(":all"):
                    yield f"no target {label}"


def _broken_links(page: Path, text: str) -> Iterator[str]:
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", text, flags=re.MULTILINE | re.DOTALL)
    for link in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", prose):
        if not (page.parent / link).exists():
            yield f"no file {link}"


def main() -> int:
    workspace.bazel("build", *(f"//tools:{tool}" for tool in _TOOLS))
    targets = set(workspace.bazel("query", "//...:all").split())
    faults = []
    for name in sys.argv[1:] or [name for name in workspace.files() if name.endswith(".md")]:
        page = workspace.ROOT / name
        text = page.read_text()
        blocks = list(shell_blocks(name, text))
        dangling = "; ".join([*_missing_targets(blocks, targets), *_broken_links(page, text)])
        for place, fault in [(name, dangling), *_run_page(blocks)]:
            faults.append(bool(fault))
            if fault:
                print(f"{place}: {fault}")
    print(f"{faults.count(False)} passed, {faults.count(True)} failed")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
