"""The repository's place on disk, and the pinned programs that work on it."""

import functools
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command: str | Path) -> str:
    """Runs a command in the root, and raises CalledProcessError if it fails."""
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def bazel(command: str, *arguments: str) -> str:
    quiet = ["--ui_event_filters=-info", "--noshow_progress"]
    return output_of(ROOT / "bazelw", command, *quiet, *arguments)


@functools.cache
def installed(pins: str) -> Path:
    """The prefix, in the per-user cache, of the packages in third_party/sdk/PINS.txt."""
    sdk = ROOT / "third_party" / "sdk"
    return Path(output_of(sdk / "install.sh", sdk / f"{pins}.txt").strip())


def files() -> list[str]:
    """Every file that Git does not ignore, relative to the root."""
    listing = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted({name for name in listing.split("\0") if (ROOT / name).is_file()})
