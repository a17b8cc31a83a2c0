"""Runs every linter on some files, or on all of the repository's."""

import argparse
import dataclasses
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from tools.dev import clang_tidy, workspace


@dataclasses.dataclass(frozen=True)
class Linter:
    name: str
    accepts: Callable[[str], object]
    run: Callable[[list[str]], bool]  # Prints its findings, and says whether there were none.


def _program(pins: str, name: str, *flags: str) -> Callable[[list[str]], bool]:
    def run(files: list[str]) -> bool:
        command = [str(workspace.installed(pins) / "bin" / name), *flags, *files]
        return subprocess.run(command, cwd=workspace.ROOT, check=False).returncode == 0

    return run


def _matching(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).search


def _is_shell_script(name: str) -> bool:
    with (workspace.ROOT / name).open("rb") as file:
        return file.readline(100) == b"#!/usr/bin/env bash\n"


LINTERS = (
    Linter(
        "clang-format",
        _matching(r"\.(cc|c|h|proto)$"),
        _program("sdk", "clang-format", "--dry-run", "--Werror"),
    ),
    Linter(
        "buildifier",
        _matching(r"(BUILD|WORKSPACE|MODULE\.bazel|\.bzl)$"),
        # Weir uses Bazel's built-in rules, since their Starlark twins would have to be downloaded.
        _program(
            "bazel",
            "buildifier",
            "--mode=check",
            "--lint=warn",
            "--warnings="
            + ",".join(
                f"-native-{rule}"
                for rule in (
                    "cc-binary",
                    "cc-common",
                    "cc-library",
                    "cc-test",
                    "cc-toolchain",
                    "sh-binary",
                    "sh-test",
                )
            ),
        ),
    ),
    Linter("shellcheck", _is_shell_script, _program("lint", "shellcheck")),
    Linter("ruff format", _matching(r"\.py$"), _program("python", "ruff", "format", "--check")),
    Linter("ruff", _matching(r"\.py$"), _program("python", "ruff", "check")),
    Linter("mypy", _matching(r"(?<!_test)\.py$"), _program("python", "mypy", "--strict")),
    # The examples are other workspaces, of whose targets this one knows nothing.
    Linter("clang-tidy", _matching(r"^(?!examples/).*\.(cc|c|h)$"), clang_tidy.run),
)


def _select(paths: list[Path]) -> list[str]:
    """The repository's files that are among `paths`, or in a folder that is."""
    files = workspace.files()
    selected: set[str] = set()
    for path in paths:
        inside = {name for name in files if (workspace.ROOT / name).is_relative_to(path.resolve())}
        if not inside:
            sys.exit(f"lint: {path} holds none of the repository's files")
        selected |= inside
    return sorted(selected)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/lint", description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="*", help="a file or a folder")
    files = _select(parser.parse_args().paths or [workspace.ROOT])

    verdicts = []
    for linter in LINTERS:
        if accepted := [name for name in files if linter.accepts(name)]:
            verdicts.append(linter.run(accepted))
            verdict = "clean" if verdicts[-1] else "FAILED"
            print(f"{linter.name}: {verdict} ({len(accepted)} files)", flush=True)
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"lint: {error.cmd[0]} ended with status {error.returncode}")
