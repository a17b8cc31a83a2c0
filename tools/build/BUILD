load(":precompiled_header.bzl", "precompiled_header")

package(default_visibility = ["//visibility:public"])

exports_files(["run_filecheck_test.sh"])

precompiled_header(
    name = "standard",
    srcs = ["standard_headers.inc"],
)

precompiled_header(
    name = "test",
    srcs = [
        "standard_headers.inc",
        "test_headers.inc",
    ],
    copts = ["-O0"],
)

[
    precompiled_header(
        name = name,
        srcs = ["standard_headers.inc"] + [part + "_headers.inc" for part in parts],
    )
    for name, parts in {
        "emitter": [
            "mlir",
            "emitter",
        ],
        "mlir": ["mlir"],
        "protobuf": [
            "mlir",
            "protobuf",
        ],
    }.items()
]
