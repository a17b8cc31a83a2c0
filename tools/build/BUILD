load(":precompiled_header.bzl", "precompiled_header")

package(default_visibility = ["//visibility:public"])

exports_files(["run_filecheck_test.sh"])

# A header precompiled with optimisation cannot be used without it.
[
    precompiled_header(
        name = name,
        srcs = [part + "_headers.inc" for part in ["standard"] + parts],
        copts = copts,
    )
    for name, parts, copts in [
        (
            "emitter",
            [
                "mlir",
                "emitter",
            ],
            [],
        ),
        (
            "mlir",
            ["mlir"],
            [],
        ),
        (
            "mlir_unoptimized",
            ["mlir"],
            ["-O0"],
        ),
        (
            "protobuf",
            [
                "mlir",
                "protobuf",
            ],
            [],
        ),
        ("standard", [], []),
        (
            "standard_unoptimized",
            [],
            ["-O0"],
        ),
        (
            "test",
            ["test"],
            ["-O0"],
        ),
    ]
]
