exports_files([
    "LICENSE",
    "docs/ops.md",
])
