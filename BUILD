exports_files([
    "LICENSE",
    "docs/ops.md",
    "docs/pass-reference.md",
])
