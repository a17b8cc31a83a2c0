"""The programs that users run."""

# Each one's name, the namespace of its Main, and the library that defines that.
TOOLS = [
    ("weir", "cli", "//tools/cli:main"),
    ("weir-opt", "opt", "//tools/weir_opt:main"),
    ("weir-translate", "translate", "//tools/weir_translate:main"),
]
