load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_test")

weir_cc_library(
    name = "translations",
    pch = "protobuf",
    deps = [
        "//compiler/formats:mlir_text",
        "//compiler/formats/files:foreign_files",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/graphdef:export",
        "//compiler/formats/saved_model:import",
        "//compiler/formats/saved_model:select",
        "//compiler/formats/tflite:reader",
        "//compiler/ops:builtin_ops",
    ],
)

weir_cc_library(
    name = "main",
    pch = "mlir",
    visibility = ["//tools:__subpackages__"],
    deps = [
        ":translations",
        "//compiler/dialect:registration",
        "//compiler/formats/files:output_file",
    ],
    alwayslink = True,
)

[
    weir_filecheck_test(
        name = src.removeprefix("tests/").split(".")[0] + "_test",
        src = src,
        data = ["//testdata"],
        tools = ["//tools:weir-translate"],
    )
    for src in glob(["tests/*"])
]
