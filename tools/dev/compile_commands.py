"""Asks Bazel how each C++ source is compiled, and writes that as compile_commands.json."""

import json

from tools.dev import workspace

# The flags that name an output or the source, each with one argument.
_FILE_FLAGS = ("-MF", "-o", "-c")


def without(arguments: list[str], flag: str) -> list[str]:
    """`arguments` less `flag` and the argument after it."""
    if flag not in arguments:
        return arguments
    place = arguments.index(flag)
    return arguments[:place] + arguments[place + 2 :]


def build_generated_headers(*other_targets: str) -> None:
    generators = workspace.bazel("query", "kind(genrule, //...)").split()
    workspace.bazel("build", *generators, *other_targets)


def commands() -> dict[str, list[str]]:
    """For each source that is not generated, its compiler and flags, to be run in the root."""
    graph = workspace.bazel("aquery", "mnemonic(CppCompile, //...)", "--output=jsonproto")
    found: dict[str, list[str]] = {}
    for action in json.loads(graph)["actions"]:
        arguments = [word for word in action["arguments"] if word != "-MD"]
        source = arguments[arguments.index("-c") + 1]
        for flag in _FILE_FLAGS:
            arguments = without(arguments, flag)
        if not source.startswith("bazel-out/"):
            found.setdefault(source, arguments)
    return found


def main() -> None:
    build_generated_headers()
    # An editor's clang may be of another version, and so unable to read a precompiled header.
    entries = [
        {
            "directory": str(workspace.ROOT),
            "file": source,
            "arguments": [*without(command, "-include-pch"), "-c", source],
        }
        for source, command in sorted(commands().items())
    ]
    path = workspace.ROOT / "compile_commands.json"
    path.write_text(json.dumps(entries, indent=1) + "\n")
    print(f"wrote {len(entries)} commands to {path}")


if __name__ == "__main__":
    main()
