"""Runs `weir` on seeded truncations and byte flips of whole models.

Each must end with status 0 or 1. A case is a folder with `inputs.npz` and a `case.json` that names
its `model` and, if need be, its `signature`, `tags` or `fetch`.
"""

import argparse
import collections
import json
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Counted in CPU time, a hang does not depend on how busy the machine is.
CPU_SECONDS = 60
# For one that waits rather than spins.
WALL_SECONDS = 1800
UNREAD_FILES = {"case.json", "expected.npz", "fingerprint.pb", "keras_metadata.pb"}
GRAPH_SUFFIXES = {".pb", ".pbtxt", ".meta", ".tflite"}


def choose_position(contents: bytes, chance: random.Random) -> int:
    """Mostly near a name, since most bytes are weights, which may have any value."""
    names = [match.end() for match in re.finditer(rb"[A-Za-z_/]{5,}", contents)]
    if names and chance.random() < 0.8:
        return (chance.choice(names) + chance.randint(-8, 40)) % len(contents)
    return chance.randrange(len(contents))


def damage(folder: Path, chance: random.Random) -> str:
    """Changes one of the case's files, and says how."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and path.name not in UNREAD_FILES and path.stat().st_size > 0
    )
    [path] = chance.choices(files, [8 if file.suffix in GRAPH_SUFFIXES else 1 for file in files])
    contents = bytearray(path.read_bytes())
    position = choose_position(bytes(contents), chance)
    if chance.random() < 0.25:
        change = f"cut at {position}"
        del contents[position:]
    else:
        mask = chance.choice([1 << chance.randrange(8), chance.randrange(1, 256)])
        change = f"byte {position} xor {mask}"
        contents[position] ^= mask
    path.chmod(0o600)
    path.write_bytes(contents)
    return f"{path.relative_to(folder)}, {change}"


def command_for(weir: Path, folder: Path) -> list[str]:
    case = json.loads((folder / "case.json").read_text())
    words = [str(weir), "run", str(folder / case["model"]), "--no-cache", "--threads", "1"]
    words += ["--inputs", str(folder / "inputs.npz")]
    if "signature" in case:
        words += ["--signature", case["signature"]]
    if "tags" in case:
        words += ["--tags", ",".join(case["tags"])]
    for fetch in case.get("fetch", []):
        words += ["--fetch", fetch]
    return words


def outcome_of(command: list[str]) -> str:
    try:
        result = subprocess.run(
            command,
            capture_output=True,
            check=False,
            timeout=WALL_SECONDS,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS)),
        )
    except subprocess.TimeoutExpired:
        return "a hang"
    return (
        f"signal {-result.returncode}" if result.returncode < 0 else f"status {result.returncode}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a folder of cases")
    parser.add_argument("--weir", type=Path, default=Path("bazel-bin/tools/weir"))
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first trial")
    options = parser.parse_args()

    cases = sorted(path.parent for path in options.cases.rglob("case.json"))
    outcomes: collections.Counter[str] = collections.Counter()
    for seed in range(options.first, options.first + options.count):
        case = cases[seed % len(cases)]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(case, Path(scratch, case.name)))
            change = damage(folder, random.Random(seed))
            outcome = outcome_of(command_for(options.weir, folder))
        outcomes[outcome] += 1
        if outcome not in ("status 0", "status 1"):
            print(f"seed {seed}: {outcome} on {case.name}/{change}", flush=True)

    print("; ".join(f"{count} gave {outcome}" for outcome, count in sorted(outcomes.items())))
    passed = outcomes["status 0"] + outcomes["status 1"]
    print(f"{passed} passed, {options.count - passed} failed")
    return 0 if passed == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
